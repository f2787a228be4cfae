"""Exceptions, dying workers, Ctrl-C, and what is left afterwards."""

import os
import pickle
import signal
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from operator import add

import pytest
from hibana import CancelledError, InputError, JobError, SparkContext, TaskError
from processes import is_alive, wait_until


def test_an_exception_arrives_with_its_traceback(sc):
    def parse(text):
        return int(text)

    with pytest.raises(TaskError) as caught:
        sc.parallelize(["1", "x"], 2).map(parse).sum()
    assert (caught.value.type_name, caught.value.partition) == ("ValueError", 1)
    message = str(caught.value)
    assert message.startswith("partition 1 of map > sum threw ValueError: invalid literal")
    assert "in parse\n    return int(text)" in message
    assert message.count('File "') == 1


def test_stop_iteration_in_a_function_drops_no_elements(sc):
    for fault in (sc.range(5).map, sc.range(5).filter, sc.range(5).sortBy):
        with pytest.raises(TaskError, match="StopIteration"):
            fault(lambda x: next(iter(()))).collect()


def test_a_partition_s_function_must_give_elements(sc):
    with pytest.raises(TaskError, match="gave 3, and not elements; yield it"):
        sc.range(3, numSlices=1).mapPartitions(sum).collect()


def test_what_cannot_be_pickled_is_named_before_the_job(sc):
    class Service:
        def __init__(self):
            self.locks = {"main": threading.Lock()}

    service, other = Service(), sc.range(3)
    with pytest.raises(pickle.PicklingError, match=r"filter .*`service.locks\['main'\]`, of type"):
        sc.range(1).map(abs).filter(lambda x: service).count()
    with pytest.raises(InputError, match=r"`other`.*only the driver can use an RDD"):
        sc.range(1).map(lambda x: other.count()).count()
    with pytest.raises(InputError, match=r"of type _thread\.lock"):
        sc.range(1).map(lambda x: (x, threading.Lock())).collect()


def test_a_missing_module_is_named_with_its_host(sc):
    with pytest.raises(TaskError, match=f"'absent_module' on .* host {os.uname().nodename}"):
        sc.range(1).map(lambda x: __import__("absent_module")).collect()


def test_a_worker_that_dies_is_replaced(sc):
    with pytest.raises(
        JobError, match="worker for partition 0 of range > map exited with status 3"
    ):
        sc.range(1, numSlices=1).map(lambda x: os._exit(3)).collect()
    idle = set(sc.range(4, numSlices=4).map(lambda x: os.getpid()).collect())
    for worker in idle:
        os.kill(worker, signal.SIGKILL)
    wait_until(lambda: not any(map(is_alive, idle)))
    assert sc.range(10).sum() == 45


def test_a_lost_executor_changes_no_result(tmp_path):
    def die_once(pair):
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getppid(), signal.SIGKILL)
            time.sleep(60)
        return pair

    with SparkContext("local-cluster[2,1,512]") as sc:
        seen = sc.accumulator(0)
        words = sc.range(9000, numSlices=6).map(lambda x: seen.add(1) or (str(x % 90), [x]))
        sums = words.repartition(5).reduceByKey(add).map(die_once).mapValues(sum)
        assert sums.collectAsMap() == {str(k): sum(range(k, 9000, 90)) for k in range(90)}
        assert seen.value == 9000


def test_a_job_group_is_cancelled_from_another_thread(sc, tmp_path):
    def stuck():
        sc.setJobGroup("slow", "it never ends")
        sc.range(1).foreach(lambda x: (tmp_path / "begun").touch() or time.sleep(600))

    with ThreadPoolExecutor() as pool:
        job = pool.submit(stuck)
        wait_until((tmp_path / "begun").exists)
        sc.cancelJobGroup("slow")
        with pytest.raises(CancelledError):
            job.result()


def test_a_stopped_context_says_so_and_another_may_start():
    with SparkContext("local") as first:
        numbers = first.range(3).cache()
        with pytest.raises(InputError, match="getOrCreate"):
            SparkContext("local")
        assert SparkContext.getOrCreate() is first
    with pytest.raises(JobError, match="was stopped"):
        numbers.count()
    with SparkContext("local") as second:
        assert second.range(3).count() == 3


STUCK = """
    import os, pathlib, subprocess, sys
    from hibana import SparkContext

    def spin(_):
        child = subprocess.Popen(["sleep", "600"])
        pathlib.Path(f"{os.getpid()} {child.pid} {os.getppid()}.ids").touch()
        sum(range(10**18))  # It holds the GIL, and hears no signal.

    sc = SparkContext(sys.argv[1])
    sc.addFile(__file__)
    kept = sc.range(10).map(abs).cache()
    kept.localCheckpoint()
    try:
        kept.foreach(spin)
    except KeyboardInterrupt:
        pathlib.Path("sum").write_text(str(kept.sum()))
"""


@pytest.mark.usefixtures("python_path")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_is_left_of_a_stuck_job(start, write, master, tmp_path, ending):
    running = start([sys.executable, write("stuck.py", textwrap.dedent(STUCK)), master])
    running.wait_until(lambda: len(list(tmp_path.glob("*.ids"))) == 2)
    processes = [number for file in tmp_path.glob("*.ids") for number in file.stem.split()]
    processes += running.executors()
    running.driver.send_signal(ending)
    if ending == signal.SIGINT:
        assert running.driver.wait(60) == 0
        assert (tmp_path / "sum").read_text() == "45"
    else:
        assert running.driver.wait(60) == -ending
    wait_until(lambda: not any(map(is_alive, processes)))
    assert list(running.temporary.iterdir()) == []
