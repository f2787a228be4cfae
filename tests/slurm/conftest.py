"""A real Slurm cluster of three nodes, each with 2 cores and 2048 MB. They are `Hosts`.

After each test, no job, process or staged file may be left.
"""

import os
import shutil
import subprocess

import pytest
from clusters.fixtures import cluster, own_cluster, shared_cluster  # noqa: F401
from clusters.hosts import Hosts

CONFIGURATION = """
ClusterName=hibana
SlurmctldHost=head
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool/%n
SlurmctldPidFile={folder}/state/head.pid
SlurmdPidFile={folder}/state/%n.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
KillWait=2
NodeName=node[1-3] CPUs=2 RealMemory=2048
PartitionName=main Nodes=ALL Default=YES
PartitionName=small Nodes=node3
PartitionName=closed Nodes=ALL State=DOWN
"""


class Slurm(Hosts):
    # Each executor takes a node's memory, so all that they exchange crosses the network.
    flags = "--master slurm --num-executors 2 --executor-memory 2g"

    def boot(self):
        folder = self.folder
        for part in ("spool", "state"):
            (folder / part).mkdir()
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder))
        self.environment["SLURM_CONF"] = str(folder / "slurm.conf")
        subprocess.run(["mungekey", "--create", "--keyfile", folder / "munge.key"], check=True)
        self.serve(
            "munged --foreground --force",
            *("--socket", folder / "munge.socket", "--key-file", folder / "munge.key"),
            *("--pid-file", folder / "state/munged.pid", "--seed-file", folder / "state/seed"),
        )
        self.wait_until((folder / "munge.socket").exists)
        self.serve("slurmctld -D")
        for node in self.nodes:
            self.serve("slurmd -D -N", node, on=node)
        idle = "sinfo -h -p main -t idle -o %D || true"
        self.wait_until(lambda: self("sh -c", idle).stdout == f"{len(self.nodes)}\n")

    def jobs(self, fields="%T"):
        return self("squeue --noheader --format", fields).stdout.splitlines()

    def crash(self, node):
        """Slurm is told at once."""
        super().crash(node)
        self(f"scontrol update nodename={node} state=down reason=crashed")

    def leftovers(self):
        return super().leftovers() or self.jobs()


@pytest.fixture(scope="session")
def kind_of_cluster():
    if not os.environ.get("HIBANA_TEST_SLURM"):
        pytest.skip("scripts/test-slurm installs Slurm and runs these")
    for program in ("slurmctld", "slurmd", "munged"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not on the PATH")
    return Slurm


@pytest.fixture
def slurm(request):
    return request.getfixturevalue("cluster")


@pytest.fixture
def own_slurm(request):
    return request.getfixturevalue("own_cluster")
