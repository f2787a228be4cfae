import os
import shlex
import shutil
import subprocess
from contextlib import ExitStack

import pages
import pytest

#: A driver that runs each line of its input, and then says so.
DRIVER = """
import sys
from hibana import SparkConf, SparkContext

sc = SparkContext(conf=SparkConf().setAll(word.split("=", 1) for word in sys.argv[1:]))
for line in sys.stdin:
    exec(line)
    print("done", file=sys.stderr)
"""


@pytest.fixture
def where(build, tmp_path):
    """How to run the built programs by name, with all their files in the test's folder."""
    (tmp_path / "tmp").mkdir()
    variables = {k: v for k, v in os.environ.items() if not k.startswith("SPARK_")} | {
        "PATH": f"{build / 'bin'}:{os.environ['PATH']}",
        "TMPDIR": str(tmp_path / "tmp"),
        "XDG_STATE_HOME": str(tmp_path / "state"),
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    return {"cwd": tmp_path, "env": variables}


@pytest.fixture
def run(where):
    def run_line(line, *words, status=0, **options):
        command = [*shlex.split(line), *words]
        done = subprocess.run(
            command, **where, capture_output=True, text=True, timeout=pages.TIMEOUT, **options
        )
        assert done.returncode == status, done.stderr
        return done

    return run_line


@pytest.fixture
def serve(where):
    with ExitStack() as stack:
        yield lambda line, *words: stack.enter_context(
            pages.serving([*shlex.split(line), *words], **where)
        )


@pytest.fixture
def driver(serve, write):
    """Starts `DRIVER` with a page and the settings. Its `do` runs a line of Python there."""

    def start(*settings):
        always = ["spark.master=local[2]", "spark.ui.enabled=true", "spark.ui.port=0"]
        served = serve("hibana-python", write("driver.py", DRIVER), *always, *settings)

        def do(line):
            print(line, file=served.process.stdin, flush=True)
            served.await_line("^done$")

        served.do = do
        return served

    return start


@pytest.fixture
def sample(root, tmp_path):
    """A copy, in `logs`, of the log that version 1 of the format is kept by."""
    shutil.copytree(root / "tests" / "history" / "version-1", tmp_path / "logs")
    return next((tmp_path / "logs").iterdir())
