"""A real Slurm cluster of three nodes, each with 2 cores and 2048 MB. See service.sh.

After each test, no job, process or staged file may be left.
"""

import os
import shlex
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

TIMEOUT = 90


class Cluster:
    """Runs commands on the head, in a folder that all hosts share."""

    def __init__(self, folder, head, build):
        self.folder, self.head = folder, head
        self.local = Path(f"/proc/{head}/root{folder}/local")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("SPARK_")} | {
            "PATH": f"{build / 'bin'}:{os.environ['PATH']}",
            "SLURM_CONF": str(folder / "slurm.conf"),
            "TMPDIR": str(folder / "local"),
        }
        self.started = []

    def enter(self, home):
        self.home = home
        self.state = home / "state"

    def start(self, line, *words, **variables):
        """`line` is split as a shell would; further words are passed whole."""
        inside = ["nsenter", f"-t{self.head}", "-n", "-m", "-p", "-u", f"--wdns={self.home}"]
        process = subprocess.Popen(
            [*inside, *shlex.split(line), *map(str, words)],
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

    def __call__(self, line, *words, status=0, **variables):
        return self.finish(self.start(line, *words, **variables), status)

    def signal(self, process, number):
        """To the command itself, which is the child of `nsenter`."""
        os.kill(int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()), number)

    def jobs(self, fields="%T"):
        return self("squeue --noheader --format", fields).stdout.splitlines()

    def processes(self, file="cmdline"):
        """A file of /proc for each process on any host."""
        found = []
        for path in Path(f"/proc/{self.head}/root/proc").glob(f"[0-9]*/{file}"):
            with suppress(OSError):
                found.append(path.read_bytes())
        return found

    def wait_until(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def cut_off(self, node):
        self("ip link set down dev", node)

    def crash(self, node):
        """It goes silent, as when its power fails, and Slurm is told at once."""
        self.cut_off(node)
        self("sh -c", 'kill -KILL "$0"', (self.folder / f"{node}.pid").read_text().strip())
        self(f"scontrol update nodename={node} state=down reason=crashed")

    def leftovers(self):
        ours = [words for words in self.processes() if b"\0hibana\0" in words or b"-exec" in words]
        return ours + list(self.state.glob("hibana/staging/*")) or self.jobs()


def skip_unless_a_cluster_can_run():
    if not os.environ.get("HIBANA_TEST_SLURM"):
        pytest.skip("scripts/test-slurm installs Slurm and runs these")
    if os.geteuid() != 0:
        pytest.skip("a Slurm cluster's namespaces need root")
    for program in ("slurmctld", "slurmd", "munged", "ip", "unshare"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not on the PATH")
    # In most containers, even root may not do these.
    apart = ["unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--mount-proc"]
    links = "ip link add switch type bridge && ip link add near type veth peer name far"
    tried = subprocess.run([*apart, "sh", "-c", links], capture_output=True, text=True)
    if tried.returncode != 0:
        pytest.skip(f"cannot make a Slurm cluster's namespaces: {tried.stderr.strip()}")


@contextmanager
def running_cluster(folder, build):
    skip_unless_a_cluster_can_run()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([Path(__file__).with_name("service.sh"), folder], **pipes) as service:
        yield Cluster(folder, int(service.stdout.readline()), build)


@contextmanager
def one_test_on(cluster, home):
    cluster.enter(home)
    yield cluster
    with suppress(AssertionError):
        cluster.wait_until(lambda: not cluster.leftovers())
    assert not cluster.leftovers()
    while cluster.started:
        cluster.started.pop().communicate(timeout=TIMEOUT)


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory, build):
    with running_cluster(tmp_path_factory.mktemp("slurm"), build) as cluster:
        yield cluster


@pytest.fixture
def slurm(shared_cluster, tmp_path):
    with one_test_on(shared_cluster, tmp_path) as cluster:
        yield cluster


@pytest.fixture
def own_slurm(tmp_path_factory, build, tmp_path):
    """A cluster that the test may break."""
    folder = tmp_path_factory.mktemp("slurm")
    with running_cluster(folder, build) as cluster, one_test_on(cluster, tmp_path):
        yield cluster
