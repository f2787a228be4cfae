"""Lost nodes, cut links and killed drivers. The fixtures check that nothing is left behind."""

import signal

import pytest

THREE_NODES = "--master slurm --num-executors 3 --executor-memory 2g"
IMPATIENT = "--conf hibana.heartbeat.timeout=2s"
ENDLESS = "hibana pagerank roads.csv --iterations 1000000000"


@pytest.fixture
def roads(slurm):
    slurm("hibana generate road --size 400 --output roads.csv")


def has_checkpoint(slurm):
    return any(slurm.state.glob("hibana/staging/**/hibana-checkpoints-*/[0-9]*"))


def start_loop(slurm, flags, command=ENDLESS):
    driver = slurm.start(f"{flags} {command} --conf hibana.checkpoint.interval=20ms")
    slurm.wait_until(lambda: has_checkpoint(slurm))
    return driver


@pytest.mark.parametrize("mode", ["client", "cluster"])
def test_a_loop_that_loses_a_node_gives_the_same_answer(own_slurm, mode):
    own_slurm("hibana generate road --size 400 --output roads.csv")
    question = "hibana pagerank roads.csv --iterations 1500"
    flags = f"--master slurm --executor-memory 2g --deploy-mode {mode} {IMPATIENT}"
    driver = start_loop(own_slurm, f"hibana submit {flags}", question)
    own_slurm.crash("node2")
    done = own_slurm.finish(driver)
    assert "was lost" in done.stderr
    assert done.stdout == own_slurm(question).stdout


def test_blocks_behind_a_cut_link_are_made_again(own_slurm, write, tmp_path):
    write(
        "job.py",
        """
import os, time
from hibana import SparkContext

pairs = SparkContext().range(3000, numSlices=6).map(lambda n: (n % 7, n))
sums = pairs.reduceByKey(int.__add__)
before = sums.collect()
open("ready", "w").close()
while not os.path.exists("go"):
    time.sleep(0.01)
assert sums.collect() == before
print(sorted(before))
""",
    )
    driver = own_slurm.start(f"hibana submit {THREE_NODES} {IMPATIENT} job.py")
    own_slurm.wait_until((tmp_path / "ready").exists)
    own_slurm.cut_off("node2")
    write("go", "")
    assert driver.stdout.readline() == f"{[(k, sum(range(k, 3000, 7))) for k in range(7)]}\n"
    own_slurm.wait_until(lambda: not any(b"serve_executor" in p for p in own_slurm.processes()))
    own_slurm.crash("node2")  # Until Slurm gives the node up, it would try to tell it of the end.
    assert "was lost" in own_slurm.finish(driver).stderr


def test_an_executor_that_dies_is_replaced_in_the_same_job(slurm, write):
    write(
        "job.py",
        """
import os
from hibana import SparkContext

def die_once(n):
    if not os.path.exists("died"):
        open("died", "w").close()
        os.kill(os.getppid(), 9)
    return n

print(SparkContext().range(10).map(die_once).sum())
""",
    )
    done = slurm("hibana submit --master slurm --num-executors 1 job.py")
    assert done.stdout == "45\n"
    assert "executor 0 was lost: its process was ended by signal 9" in done.stderr


def test_a_driver_that_loses_its_node_takes_its_job_with_it(own_slurm):
    own_slurm("hibana generate road --size 400 --output roads.csv")
    flags = "--master slurm --executor-memory 2g --deploy-mode cluster"
    submit = start_loop(own_slurm, f"hibana submit {flags}")
    own_slurm.crash("node1")
    assert "app-1 was lost" in own_slurm.finish(submit, status=1).stderr


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_driver_leaves_nothing(slurm, roads, ending):
    driver = start_loop(slurm, "", f"{ENDLESS} --master slurm")
    slurm.signal(driver, ending)
    slurm.finish(driver, status=-ending)


def test_a_driver_that_is_killed_in_the_queue_withdraws_its_job(slurm):
    driver = slurm.start("hibana generate road --master slurm --conf hibana.queue=closed")
    assert "waiting for Slurm to start job" in driver.stderr.readline()
    assert slurm.jobs() == ["PENDING"]
    slurm.signal(driver, signal.SIGKILL)


def test_ctrl_c_takes_python_out_of_the_queue(slurm):
    conf = "SparkConf().setMaster('slurm').set('hibana.queue', 'closed')"
    script = f"from hibana import *; SparkContext(conf={conf})"
    driver = slurm.start("env --default-signal=INT hibana-python -c", script)
    assert "waiting for Slurm to start job" in driver.stderr.readline()
    slurm.signal(driver, signal.SIGINT)
    assert "KeyboardInterrupt" in slurm.finish(driver, status=-signal.SIGINT).stderr


def test_a_job_that_slurm_cancels_fails_and_is_named(slurm, roads):
    driver = start_loop(slurm, "", f"{ENDLESS} --master slurm")
    [job] = slurm.jobs("%i")
    slurm("scancel", job)
    assert f"Slurm job {job}" in slurm.finish(driver, status=1).stderr.splitlines()[-1]
