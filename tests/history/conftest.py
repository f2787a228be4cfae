import os
import shlex
import shutil
import subprocess
from contextlib import ExitStack

import pages
import pytest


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
def driver(serve):
    """Starts `pages.DRIVER` with some settings."""
    return lambda *settings: serve("hibana-python -c", pages.DRIVER, *settings)


@pytest.fixture
def sample(root, tmp_path):
    """A copy, in `logs`, of the log that version 1 of the format is kept by."""
    shutil.copytree(root / "tests" / "history" / "version-1", tmp_path / "logs")
    return next((tmp_path / "logs").iterdir())
