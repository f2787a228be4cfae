"""Fixtures for the tests that run the built programs.

    def test_a_route_takes_the_cheaper_way(hibana, write):
        write("g.csv", "from,to,cost\\na,b,1\\n")
        assert hibana("route g.csv a b --directed").rows[0]["cost"] == "1"

A test that takes `hibana` or `master` runs twice: on threads and on executor processes.
"""

import csv
import io
import os
import pty
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import termios
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
MASTERS = {"threads": "local[2]", "executors": "local-cluster[2,1,2048]"}
TIMEOUT = 120

# A shell starts a background job with Ctrl-C ignored, which the tested programs would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@dataclass
class Output:
    """What a program wrote. Bytes that are not UTF-8 are kept as surrogates."""

    stdout: str
    stderr: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.stdout, newline="")))

    def column(self, name):
        return [row[name] for row in self.rows]


@dataclass
class Program:
    path: Path
    master: str
    folder: Path

    def command(self, line="", *words):
        """`line` is split as a shell would; further words, such as paths, are passed whole."""
        words = [*shlex.split(line), *map(str, words)]
        return [str(self.path), *words, *([] if "--master" in words else ["--master", self.master])]

    def __call__(self, line="", *words, status=0, **options):
        """Runs in the test's folder, and checks the exit status."""
        done = subprocess.run(
            self.command(line, *words),
            cwd=self.folder,
            capture_output=True,
            timeout=TIMEOUT,
            **options,
        )
        output = Output(*(s.decode(errors="surrogateescape") for s in (done.stdout, done.stderr)))
        assert done.returncode == status, output.stderr
        return output


@dataclass
class Running:
    """A driver in the background, with a temporary folder of its own."""

    driver: subprocess.Popen
    temporary: Path

    def executors(self):
        lists = Path(f"/proc/{self.driver.pid}/task").glob("*/children")
        return [int(child) for children in lists for child in read_if_there(children).split()]

    def has_spilled(self):
        for process in [self.driver.pid, *self.executors()]:
            for descriptor in Path(f"/proc/{process}/fd").iterdir():
                with suppress(OSError):
                    if descriptor.readlink().is_relative_to(self.temporary):
                        return True
        return False

    def wait_until(self, condition):
        wait_until(lambda: self.driver.poll() is not None or condition())
        assert self.driver.poll() is None

    def stop(self, ending):
        """Checks that the driver dies of the signal, and that its executors follow."""
        executors = self.executors()
        self.driver.send_signal(ending)
        assert self.driver.wait(TIMEOUT) == -ending
        wait_until(lambda: not any(map(is_alive, executors)))


def read_if_there(path):
    with suppress(OSError):
        return path.read_text()
    return ""


def is_alive(process):
    return read_if_there(Path(f"/proc/{process}/stat")).rpartition(") ")[2][:1] not in ("", "Z")


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("HIBANA_BUILD", ROOT / "build" / "release")).resolve()


@pytest.fixture(params=MASTERS)
def master(request):
    return MASTERS[request.param]


@pytest.fixture
def program(master, tmp_path):
    """Makes any program that takes --master callable, as `hibana` is."""
    return lambda path: Program(path, master, tmp_path)


@pytest.fixture
def hibana(program, build):
    return program(build / "bin" / "hibana")


@pytest.fixture
def refusal_under_a_memory_cap(build, tmp_path):
    """Runs the command on threads with 256 MiB, and gives what it says of its bad input."""
    hibana = Program(build / "bin" / "hibana", MASTERS["threads"], tmp_path)

    def cap_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))

    return lambda *words: hibana(*words, status=2, preexec_fn=cap_memory).stderr


@pytest.fixture
def start(tmp_path, tmp_path_factory):
    """Starts a command in the test's folder, as from a terminal, and gives it as `Running`."""
    drivers = []

    def heed_signals():
        for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(ending, signal.SIG_DFL)

    def start_command(command):
        temporary = tmp_path_factory.mktemp("temporary")
        driver = subprocess.Popen(
            command,
            cwd=tmp_path,
            env={**os.environ, "TMPDIR": str(temporary)},
            stdout=subprocess.DEVNULL,
            preexec_fn=heed_signals,
        )
        drivers.append(driver)
        return Running(driver, temporary)

    yield start_command
    for driver in drivers:
        driver.kill()
        driver.wait()


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes, unchanged, to a file in the test's folder."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def data():
    """The folder of public data sets."""
    if not os.environ.get("HIBANA_TEST_DATA"):
        pytest.skip("HIBANA_TEST_DATA does not name a folder of public data sets")
    return Path(os.environ["HIBANA_TEST_DATA"]).resolve(strict=True)


@pytest.fixture
def terminal(tmp_path):
    """Runs a command with both its outputs on a terminal. Gives the status and what is left
    there, which progress that was erased is not."""

    def run(command, env=None):
        screen, device = pty.openpty()
        modes = termios.tcgetattr(device)
        modes[1] &= ~termios.OPOST  # or every line would end in CR LF
        termios.tcsetattr(device, termios.TCSANOW, modes)
        process = subprocess.Popen(
            ["timeout", str(TIMEOUT), *command],
            cwd=tmp_path,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=device,
            stderr=device,
        )
        os.close(device)
        shown = b""
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as file:  # EIO marks the end
            while chunk := file.read(1 << 16):
                shown += chunk
        shown = re.sub(rb"(\r[^\r\n]*\x1b\[K)*\r\x1b\[K", b"", shown)
        return process.wait(), shown.decode(errors="surrogateescape")

    return run


@pytest.fixture
def star(tmp_path):
    """Writes g.csv, with a link from `s` to each id and one from `far` to `s`."""

    def write_star(ids, cost="0.1"):
        with (tmp_path / "g.csv").open("w", newline="", errors="surrogateescape") as file:
            rows = [["from", "to", "cost"], *(["s", name, cost] for name in ids), ["far", "s", 1]]
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows(rows)

    return write_star


@pytest.fixture(scope="session")
def real_spark(tmp_path_factory):
    """A session of PySpark itself, set up for tiny tables. A process can have only one."""
    if not shutil.which("java"):
        pytest.skip("PySpark needs Java")
    import pyspark.sql

    settings = {
        "spark.master": "local[1]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.local.dir": str(tmp_path_factory.mktemp("spark")),
        "spark.log.level": "OFF",
        "spark.python.sql.dataFrameDebugging.enabled": "false",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.shuffle.partitions": "1",
        "spark.ui.enabled": "false",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        session = pyspark.sql.SparkSession.builder.config(map=settings).getOrCreate()
    with session:
        yield session
