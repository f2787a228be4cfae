"""Each executor is a job of its own."""

import signal

import pytest

JOB = """
import os, time
from pathlib import Path
from hibana import SparkContext

home = Path.cwd()

def wait_for(name):
    while not (home / name).exists():
        time.sleep(0.05)

def meet(n):
    (home / f"task{n}").touch()
    wait_for("go")
    return os.uname().nodename

sc = SparkContext()
print(sorted(set(sc.range(5, numSlices=5).map(meet).collect())), flush=True)
wait_for("again")
print(sc.range(100).sum())
"""


@pytest.fixture
def grown(slurm, write):
    """A driver whose executors fill the three nodes, and which would like two more."""
    write("job.py", JOB)
    settings = ["enabled=true", "min=0", "max=5", "idle=1s"]
    dynamic = " ".join(f"-c hibana.dynamic.{one}" for one in settings)
    driver = slurm.start(f"hibana submit --master slurm --executor-memory 2g {dynamic} job.py")
    slurm.wait_until(lambda: len(list(slurm.home.glob("task*"))) == 3)
    slurm.wait_until(lambda: sorted(slurm.jobs()) == ["PENDING"] * 2 + ["RUNNING"] * 3)
    return driver


def test_slurm_gets_back_what_idle_executors_held(slurm, grown, write):
    write("go", "")
    assert grown.stdout.readline() == "['node1', 'node2', 'node3']\n"
    slurm.wait_until(lambda: not slurm.jobs())
    write("again", "")
    done = slurm.finish(grown)
    assert done.stdout == "4950\n"
    assert "lost" not in done.stderr


def test_a_killed_driver_leaves_no_job_running_or_waiting(slurm, grown):
    slurm.signal(grown, signal.SIGKILL)
    slurm.wait_until(lambda: not slurm.jobs())
