"""Real YARN, with two resource managers and three nodes of 4096 MB. One cluster serves all tests.

After each test, no application, process or staged file may be left.
"""

import json
import os
import signal
import subprocess
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
from clusters.terminal import Terminal
from hadoop import JARS, running_hadoop

SETTINGS = {
    "yarn.nodemanager.env-whitelist": "JAVA_HOME,HADOOP_CONF_DIR,HADOOP_COMMON_HOME,PATH",
}
QUEUES = {
    "queues": "default,small,never",
    "default.capacity": 80,
    "default.user-limit-factor": 2,
    "small.capacity": 10,
    "small.user-limit-factor": 10,
    "small.maximum-allocation-mb": 2048,
    "never.capacity": 10,
    "never.max-parallel-apps": 0,
}


class Yarn(Terminal):
    """On the cluster's one host, but with a `private` folder that its nodes cannot see."""

    flags = "--master yarn"

    def __init__(self, hadoop, build):
        super().__init__(hadoop.folder, build)
        self.hadoop, self.active = hadoop, 0
        self.environment |= hadoop.environment
        mount = 'mount -t tmpfs tmpfs "$0" && echo && read -r _'
        self.holder = subprocess.Popen(
            [*hadoop.inside, "unshare", "--mount", "sh", "-c", mount, self.private],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.holder.stdout.readline()
        self.first = self.child_of(self.holder)

    @staticmethod
    def child_of(process):
        """The command itself, which is the child of `nsenter`."""
        return int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())

    def prefix(self, host):
        return ["nsenter", f"-t{self.first}", "-n", "-m", "-p", "-u", f"--wdns={self.home}"]

    def outside(self, path, host=None):
        return Path(f"/proc/{self.first}/root{path}")

    def processes(self, file="cmdline"):
        """A file of /proc for each process of the host, by its id there."""
        found = {}
        for path in self.outside("/proc").glob(f"[0-9]*/{file}"):
            with suppress(OSError):
                found[int(path.parent.name)] = path.read_bytes()
        return found

    def find(self, word):
        return [id for id, words in self.processes().items() if word in words.split(b"\0")]

    def kill(self, process):
        self("sh -c", 'kill -KILL "$0"', process)

    def fail_over(self):
        self.active = 1 - self.active
        self.hadoop.fail_over(self.active, "resource-manager")

    def ask(self, path):
        """The active resource manager's own word."""
        client = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        url = f"http://localhost:{8088 + 100 * self.active}/ws/v1/cluster/{path}"
        with self.hadoop.network(), client.open(url) as answer:
            return json.load(answer)

    def reports(self, query=""):
        reports = (self.ask(f"apps{query}")["apps"] or {}).get("app", [])
        return sorted(reports, key=lambda report: report["startedTime"])

    def staged(self):
        return self.hadoop.dfs("-ls", "/user/root/.hibanaStaging").splitlines()[1:]

    def leftovers(self):
        marks = (b"\0hibana\0", b"hibana-executor", b"ApplicationMaster")
        running = [words for words in self.processes().values() if any(m in words for m in marks)]
        unfinished = "?states=NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING"
        return running or super().leftovers() or self.reports(unfinished) or self.staged()


@pytest.fixture(scope="session")
def shared_yarn(tmp_path_factory, build):
    if not os.environ.get("HIBANA_TEST_YARN"):
        pytest.skip("scripts/test-yarn fetches Hadoop and runs these")
    folder = tmp_path_factory.mktemp("yarn")
    (folder / "home/share/hadoop").mkdir(parents=True)
    (folder / "home/share/hadoop/common").symlink_to(JARS)
    with running_hadoop(
        folder,
        resource_managers=2,
        node_managers=3,
        variables={"HADOOP_COMMON_HOME": str(folder / "home")},
        yarn=SETTINGS,
        capacity={f"yarn.scheduler.capacity.root.{key}": value for key, value in QUEUES.items()},
    ) as hadoop:
        hadoop.dfs("-mkdir", "-p", "/user/root/.hibanaStaging")
        yarn = Yarn(hadoop, build)
        with yarn.holder:
            yield yarn


@pytest.fixture
def cluster(shared_yarn, tmp_path):
    with shared_yarn.one_test(tmp_path) as yarn:
        yield yarn
        for process in yarn.started:  # A test that failed may have left its driver waiting.
            with suppress(OSError, ValueError):
                if process.poll() is None:
                    os.kill(yarn.child_of(process), signal.SIGTERM)


# It runs its job again each time that a file go-N appears, and ends if that is a folder.
STEPS = """
import itertools, os, signal, sys, time
from pathlib import Path
from hibana import SparkContext

signal.signal(signal.SIGTERM, lambda *_: sys.exit("tidied up"))
sc = SparkContext()
sums = sc.range(1000, numSlices=4).map(lambda n: (n % 10, n)).reduceByKey(int.__add__).cache()
for step in itertools.count(1):
    print(sums.values().sum(), flush=True)
    while not Path(f"go-{step}").exists():
        time.sleep(0.02)
    if Path(f"go-{step}").is_dir():
        break
"""


class Steps:
    """A driver of client mode that runs a job when it starts, and again each time it is told."""

    def __init__(self, cluster, flags):
        self.cluster, self.step = cluster, 0
        self.process = cluster.start(f"hibana submit --master yarn {flags} steps.py")
        self.check()

    def check(self):
        assert self.process.stdout.readline() == "499500\n", self.process.stderr.read()
        self.step += 1

    def go_on(self):
        (self.cluster.home / f"go-{self.step}").touch()

    def run_again(self):
        self.go_on()
        self.check()

    def end(self):
        (self.cluster.home / f"go-{self.step}").mkdir()
        return self.cluster.finish(self.process)


@pytest.fixture
def steps(cluster):
    (cluster.home / "steps.py").write_text(STEPS)
    return lambda flags="": Steps(cluster, flags)
