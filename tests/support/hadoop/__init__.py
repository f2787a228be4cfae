"""Real HDFS and YARN on a host of their own, which has only loopback. It needs root.

The name service `lake` has two name nodes, of which the first is active. `install_hadoop` in
scripts/setup.sh fetches the servers.
"""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from hadoop import sites

JARS = Path(__file__).parents[3] / "build/hadoop"
APART = ["unshare", "--net", "--mount", "--uts", "--pid", "--kill-child", "--mount-proc"]
# The shell is the host's first process, so it reaps orphans, and all end when it ends.
HOST = 'hostname localhost && ip link set lo up && "$@"; exit'
JAVA_OPTIONS = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xms256m",
    "-Xmx1g",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "-Djava.net.preferIPv4Stack=true",
    "-Dtest.build.data=.",
]


class Hadoop:
    def __init__(self, folder, servers):
        self.folder, self.servers = folder, servers
        self.configuration = folder / "conf"
        self.environment = {"HADOOP_CONF_DIR": str(self.configuration)}
        self._status()
        self.host = int(Path(f"/proc/{servers.pid}/task/{servers.pid}/children").read_text())
        # The words that run a command on the cluster's host.
        self.inside = ["nsenter", f"-t{self.host}", "-n", "-m", "-p", "-u"]

    def _status(self):
        line = self.servers.stdout.readline()
        assert line, (self.folder / "log").read_text()[-8000:]
        return int(line)

    def tell(self, *words):
        """One of the commands in Servers.java. Returns its status."""
        print(*words, sep="\t", file=self.servers.stdin, flush=True)
        return self._status()

    def _printed_by(self, *words):
        assert self.tell(*words) == 0, (self.folder / "log").read_text()[-2000:]
        return (self.folder / "reply").read_text()

    def dfs(self, *words):
        """What `hdfs dfs WORDS` prints. It speaks Hadoop's own protocol, not WebHDFS."""
        return self._printed_by("dfs", *words)

    def yarn(self, *words):
        """What `yarn WORDS` prints, where the first is `application` or `container`."""
        return self._printed_by("yarn", *words)

    def fail_over(self, to, kind="name-node"):
        """Makes number 0 or 1 the active `name-node` or `resource-manager`."""
        self.tell(f"stand-by-{kind}", 1 - to)
        self.tell(f"activate-{kind}", to)

    @contextmanager
    def network(self):
        """Puts this thread, and the processes that it starts, on the cluster's network."""
        with Path("/proc/thread-self/ns/net").open() as ours:
            with Path(f"/proc/{self.host}/ns/net").open() as theirs:
                os.setns(theirs, os.CLONE_NEWNET)
            try:
                yield
            finally:
                os.setns(ours, os.CLONE_NEWNET)


def skip_unless_a_cluster_can_run():
    if os.geteuid() != 0:
        pytest.skip("a Hadoop cluster's namespaces need root")
    for program in ("java", "ip", "unshare"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not on the PATH")
    tried = subprocess.run([*APART, "sh", "-c", HOST, "sh", "true"], capture_output=True, text=True)
    if tried.returncode != 0:
        pytest.skip(f"cannot make a Hadoop cluster's namespaces: {tried.stderr.strip()}")


def java_home():
    facts = subprocess.run(["java", "-XshowSettings", "-version"], capture_output=True, text=True)
    return re.search(r"java\.home = (.*)", facts.stderr)[1]


@contextmanager
def running_hadoop(folder, *, data_nodes=1, resource_managers=1, node_managers=0, **more):
    """With no node managers there is no YARN. `core`, `hdfs`, `yarn` and `capacity` are
    dictionaries of further properties for those files, and `variables` is for the servers'
    environment. They log to FOLDER/log."""
    skip_unless_a_cluster_can_run()
    conf = folder / "conf"
    conf.mkdir()
    for name, properties in {
        "core-site": sites.core_site(folder),
        "hdfs-site": sites.hdfs_site(),
        "yarn-site": sites.yarn_site(folder, resource_managers),
        "capacity-scheduler": sites.capacity_scheduler(),
    }.items():
        sites.write_site(conf / f"{name}.xml", properties | more.get(name.split("-")[0], {}))
    (conf / "log4j.properties").write_text(sites.LOGGING)
    java = ["java", *JAVA_OPTIONS, "-cp", f"{conf}:{JARS}/classes:{JARS}/*", "Servers"]
    variables = {"JAVA_HOME": java_home(), "HADOOP_CONF_DIR": str(conf), "LC_ALL": "C.UTF-8"}
    counts = map(str, (data_nodes, resource_managers, node_managers))
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            [*APART, "sh", "-c", HOST, "sh", *java, *counts],
            cwd=folder,
            env=os.environ | variables | more.get("variables", {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as servers,
    ):
        yield Hadoop(folder, servers)
