"""Each executor is a job of its own."""

import signal
from ast import literal_eval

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


def submit_to_cluster(slurm, write):
    """The driver takes one node's memory, and each executor another's."""
    write("job.py", JOB.replace("sc = SparkContext()", 'sc = SparkContext()\nwait_for("begin")'))
    settings = ["enabled=true", "min=1", "max=5", "idle=1s"]
    dynamic = " ".join(f"-c hibana.dynamic.{one}" for one in settings)
    flags = "--master slurm --deploy-mode cluster --executor-memory 2g"
    submit = slurm.start(f"hibana submit {flags} {dynamic} job.py")
    slurm.wait_until(lambda: slurm.jobs("%T %C %m") == ["RUNNING 1 2G"] * 2)
    write("begin", "")
    slurm.wait_until(lambda: len(list(slurm.home.glob("task*"))) == 2)
    slurm.wait_until(lambda: sorted(slurm.jobs()) == ["PENDING"] * 3 + ["RUNNING"] * 3)
    return submit


def drivers(slurm, field):
    (line,) = [line for line in slurm.jobs(f"%j {field}") if line.startswith("job.py ")]
    return line.split()[1]


def test_a_driver_on_the_cluster_starts_small_grows_and_shrinks(slurm, write):
    submit = submit_to_cluster(slurm, write)
    write("go", "")
    assert len(literal_eval(submit.stdout.readline())) == 2
    slurm.wait_until(lambda: slurm.jobs() == ["RUNNING"] * 2)
    write("again", "")
    done = slurm.finish(submit)
    assert (done.stdout, "lost" in done.stderr) == ("4950\n", False)


def test_a_cancelled_driver_on_the_cluster_takes_its_executors_jobs_with_it(slurm, write):
    submit = submit_to_cluster(slurm, write)
    slurm("scancel", drivers(slurm, "%i"))
    slurm.wait_until(lambda: not slurm.jobs() and submit.poll() is not None)


def test_executors_jobs_end_when_the_drivers_node_dies(own_slurm, write):
    submit = submit_to_cluster(own_slurm, write)
    own_slurm.wait_until(lambda: own_slurm("squeue --steps -o %j").stdout.count("guard") == 2)
    own_slurm.crash(drivers(own_slurm, "%N"))
    assert "app-1 was lost" in own_slurm.finish(submit, status=1).stderr
    own_slurm.wait_until(lambda: not own_slurm.jobs())


@pytest.mark.parametrize(("own", "limit"), [("", "47:00"), ("SALLOC_TIMELIMIT=33", "33:00")])
def test_executors_jobs_have_the_defaults_of_the_drivers(slurm, write, own, limit):
    write("job.py", JOB[: JOB.index("print(")] + 'wait_for("go")\n')
    flags = "--master slurm --deploy-mode cluster -c hibana.dynamic.enabled=true"
    flags += " --executor-memory 2g -c hibana.dynamic.min=1"
    submit = slurm.start(f"env SBATCH_TIMELIMIT=47 {own} hibana submit {flags} job.py")
    slurm.wait_until(lambda: slurm.jobs() == ["RUNNING"] * 2)
    limits = sorted(slurm.jobs("%l"))
    write("go", "")
    slurm.finish(submit)
    assert limits == [limit, "47:00"]


def test_a_start_that_cannot_fit_beside_the_driver_is_refused(slurm):
    flags = "--master slurm --deploy-mode cluster --executor-memory 2g -c hibana.dynamic.min=3"
    said = slurm(f"hibana submit {flags} -c hibana.dynamic.enabled=true word_count", status=2)
    assert "beside the driver, has room for 2" in said.stderr
