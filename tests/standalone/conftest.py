"""A standalone cluster in which the user, the master, its standby and each of three workers has a
host of its own. A worker has 2 cores and 2048 MB.

After each test, no executor, driver or folder may be left.
"""

import csv
import os
from contextlib import suppress

import pytest
from clusters.fixtures import cluster, own_cluster, shared_cluster  # noqa: F401
from clusters.hosts import Hosts


class Classroom(Hosts):
    workers = ("node1", "node2", "node3")
    master, standby = "node4", "node5"
    url = "hibana://node4,192.0.2.5:7077"
    flags = f"--master {url}"

    def __init__(self, folder, build):
        super().__init__(folder, build, nodes=5)
        self.secret = folder / "secret"
        self.environment["HIBANA_SECRET_FILE"] = str(self.secret)
        self.daemons = {}

    def boot(self):
        self.start_master()
        self.wait_to_hear(self.master, "listening")
        self.daemons[self.standby] = self.serve(
            f"hibana master --standby-for hibana://{self.master}", on=self.standby
        )
        for worker in self.workers:
            self.start_worker(worker)
        for host in (self.master, self.standby):
            self.wait_to_hear(host, "has joined", len(self.workers))
        self.wait_to_hear(self.standby, "standing by")

    def start_master(self):
        self.daemons[self.master] = self.serve("hibana master", on=self.master)

    def start_worker(self, host):
        line = f"hibana worker {self.url} --cores 2 --memory 2g"
        self.daemons[host] = self.serve(line, on=host)

    def log(self, host):
        return (self.folder / "log" / host).read_text()

    def wait_to_hear(self, host, text, times=1):
        self.wait_until(lambda: self.log(host).count(text) >= times)

    def queue(self):
        """The name and state of each application that runs or waits."""
        rows = csv.DictReader(self(f"hibana applications {self.flags}").stdout.splitlines())
        return [(r["name"], r["state"]) for r in rows if r["state"] in ("queued", "running")]

    def files_on(self, host, pattern="*"):
        with suppress(KeyError):  # It has crashed.
            return list(self.outside(self.private, host).glob(pattern))
        return []

    def leftovers(self):
        """But for the sweeper of each worker's own folder."""
        jobs = [path for host in self.workers for path in self.files_on(host, "*/job-*")]
        found = super().leftovers()
        return jobs + [
            one for one in found if "/hibana-worker-" not in str(one) or "job-" in str(one)
        ]


@pytest.fixture(scope="session")
def kind_of_cluster():
    if not os.environ.get("HIBANA_TEST_STANDALONE"):
        pytest.skip("scripts/test-standalone runs these")
    return Classroom


STEPPED = """
import os, sys, time
from pathlib import Path
from hibana import SparkContext

def pause(step):
    Path(f"{sys.argv[1]}.{step}").touch()
    while not os.path.exists(f"{sys.argv[1]}.go-{step}"):
        time.sleep(0.05)

sc = SparkContext()
sums = sc.range(3000, numSlices=6).map(lambda n: (n % 7, n)).reduceByKey(int.__add__)
expected = [(k, sum(range(k, 3000, 7))) for k in range(7)]
assert sorted(sums.collect()) == expected
pause("summed")
assert sorted(sums.collect()) == expected
print("right")
"""


class Stepped:
    """An application that shuffles, waits to be let go, and then reads that shuffle again."""

    def __init__(self, cluster, name, flags="", url=Classroom.url):  # noqa: F811
        self.cluster, self.name = cluster, name
        (cluster.home / f"{name}.py").write_text(STEPPED)
        line = f"hibana submit --master {url} --name {name} {flags} {name}.py"
        self.process = cluster.start(line, cluster.home / name)

    def has_paused(self):
        assert self.process.poll() is None, self.process.communicate()
        return (self.cluster.home / f"{self.name}.summed").exists()

    def paused(self):
        self.cluster.wait_until(self.has_paused)
        return self

    def finish(self):
        (self.cluster.home / f"{self.name}.go-summed").touch()
        done = self.cluster.finish(self.process)
        assert done.stdout == "right\n"
        return done


@pytest.fixture
def stepped():
    return Stepped
