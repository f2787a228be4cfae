"""Runs a user's commands for the tests of a cluster."""

import csv
import os
import shlex
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

TIMEOUT = 180


class Terminal:
    """On this machine, in `home`, which is the test's folder and which the nodes see too.

    A suite sets `flags`, adds to `environment`, and extends `leftovers` with its jobs or pods.
    """

    #: What `hibana submit` needs for two executors on the cluster, such as `--master yarn`.
    flags = ""

    def __init__(self, folder, build):
        self.folder, self.build = folder, build
        #: For `TMPDIR` and for whatever else the nodes are not meant to see.
        self.private = folder / "local"
        self.private.mkdir(exist_ok=True)
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("SPARK_")} | {
            "PATH": f"{build / 'bin'}:{os.environ['PATH']}",
            "TMPDIR": str(self.private),
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self.home = folder
        self.state = folder / "state-of-user"
        self.started = []

    def prefix(self, host):
        """The words before a command."""
        return []

    def outside(self, path, host=None):
        """Where the test itself finds what a command knows as `path`."""
        return path

    def start(self, line, *words, on=None, **variables):
        """`line` is split as a shell would; further words are passed whole."""
        process = subprocess.Popen(
            [*self.prefix(on), *shlex.split(line), *map(str, words)],
            cwd=self.home,
            env=self.environment | {"XDG_STATE_HOME": str(self.state)} | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.started.append(process)
        return process

    def finish(self, process, status=0):
        stdout, stderr = process.communicate(timeout=TIMEOUT)
        assert process.returncode == status, stderr
        return subprocess.CompletedProcess(process.args, status, stdout, stderr)

    def __call__(self, line, *words, status=0, **options):
        return self.finish(self.start(line, *words, **options), status)

    def applications(self):
        return list(csv.DictReader(self("hibana applications").stdout.splitlines(keepends=True)))

    def wait_until(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def leftovers(self):
        return [*self.state.glob("hibana/staging/*"), *self.outside(self.private).glob("hibana-*")]

    @contextmanager
    def one_test(self, home):
        """Afterwards, nothing may be left."""
        self.home, self.state = home, home / "state"
        yield self
        with suppress(AssertionError):
            self.wait_until(lambda: not self.leftovers())
        left = self.leftovers()
        while self.started:
            process = self.started.pop()
            if left and process.poll() is None:
                self.signal(process, signal.SIGKILL)  # Or it could hold up the next test.
            process.communicate(timeout=TIMEOUT)
        assert not left
