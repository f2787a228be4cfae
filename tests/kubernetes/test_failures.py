"""Pods that die, or cannot start yet or ever, and drivers that die."""

import signal
import subprocess

import pytest

JOB = "word_count text.txt counts"

GROWING = """
import os, time
from hibana import SparkContext

def wait_for_go(n):
    while not os.path.exists("go"):
        time.sleep(0.05)
    return n

with SparkContext() as sc:
    print(sc.range(6, numSlices=6).map(wait_for_go).sum(), flush=True)
    while not os.path.exists("end"):
        time.sleep(0.05)
"""


def test_a_lost_pod_is_replaced(cluster, mode):
    driver = cluster.hold(mode)
    lost = min(cluster.pods("executor"))
    cluster.api("DELETE", f"pods/{lost}")
    cluster.wait_until(lambda: len(cluster.pods("executor").keys() - {lost}) == 2)
    cluster.release(driver)


def test_an_application_outlives_the_end_of_its_lease(cluster):
    driver = cluster.hold()
    (lease,) = cluster.objects("jobs")
    first = cluster.pods("executor").keys()
    cluster.api("PATCH", f"jobs/{lease}", {"spec": {"activeDeadlineSeconds": 0}})
    cluster.wait_until(lambda: len(cluster.pods("executor").keys() - first) == 2)
    cluster.release(driver)


def test_a_node_that_is_cut_off_loses_its_executor(cluster):
    driver = cluster.hold("--executor-cores 3 -c spark.network.timeout=5s")
    (lost,) = [
        n for n, pod in cluster.pods("executor").items() if pod["spec"]["nodeName"] == "node1"
    ]
    cluster.cut_off("node1")
    try:
        cluster.wait_until(lambda: lost not in cluster.pods("executor"))
        cluster.release(driver)
    finally:
        cluster.reconnect("node1")


def test_a_killed_driver_leaves_nothing_not_even_a_waiting_pod(cluster):
    settings = "hibana.kubernetes.image=hibana:test hibana.kubernetes.namespace=lab"
    settings += " hibana.heartbeat.timeout=3s hibana.executor.instances=3 hibana.executor.cores=3"
    flags = [f"--conf={setting}" for setting in settings.split()]
    driver = cluster.start(f"{JOB} --master k8s://", *flags)
    assert "Unschedulable: 0/2 nodes are available" in driver.stderr.readline()
    cluster.signal(driver, signal.SIGKILL)
    assert len(cluster.pods("executor")) == 3
    cluster.wait_until(lambda: not cluster.leftovers())


def test_executors_come_and_go_with_the_work(cluster):
    (cluster.home / "growing.py").write_text(GROWING)
    settings = ["enabled=true", "minExecutors=1", "maxExecutors=3", "executorIdleTimeout=1s"]
    flags = " ".join(f"-c spark.dynamicAllocation.{setting}" for setting in settings)
    driver = cluster.start(f"hibana submit {cluster.flags} {flags} growing.py")
    cluster.wait_until(lambda: len(cluster.pods("executor")) == 3)
    (cluster.home / "go").touch()
    assert driver.stdout.readline() == "15\n"
    cluster.wait_until(lambda: len(cluster.pods("executor")) == 1)
    (cluster.home / "end").touch()
    cluster.finish(driver)


def test_a_slow_pull_is_waited_for_past_the_time_to_join(cluster):
    flags = "-c hibana.kubernetes.image=hibana:slow -c spark.network.timeout=10s --num-executors 1"
    driver = cluster.start(f"hibana submit {cluster.flags} {flags} {JOB}")
    assert "its node may be pulling the image" in driver.stderr.readline()
    with pytest.raises(subprocess.TimeoutExpired):
        driver.wait(2)
    (pod,) = cluster.pods("executor")
    assert pod.endswith("-exec-0")
    cluster.api("PATCH", f"pods/{pod}", {"metadata": {"labels": {"pulled": "yes"}}})
    cluster.finish(driver)


def test_an_image_that_does_not_exist_is_named(cluster, mode):
    said = cluster.submit(f"{mode} -c hibana.kubernetes.image=hibana:absent {JOB}", status=1).stderr
    assert "cannot start: ErrImagePull" in said
    assert "hibana:absent: not found; check hibana.kubernetes.image" in said


def test_a_pod_that_no_node_takes_is_given_up_with_the_schedulers_reason(cluster, mode):
    flags = "-c spark.kubernetes.node.selector.disk=tape -c hibana.kubernetes.start.timeout=5s"
    said = cluster.submit(f"{mode} {flags} {JOB}", status=1).stderr
    assert "didn't match Pod's node affinity/selector" in said
    assert "after 5 s (hibana.kubernetes.start.timeout)" in said


def test_a_full_quota_is_waited_for(cluster):
    with cluster.quota(pods="2"):
        first = cluster.hold()
        second = cluster.start(f"hibana submit {cluster.flags} {JOB}")
        assert "exceeded quota: share" in second.stderr.readline()
        cluster.release(first)
        cluster.finish(second)


def test_a_driver_that_outgrows_its_memory_is_told_so(cluster):
    (cluster.home / "greedy.py").write_text("import time; kept = b'x' * 10**8; time.sleep(600)")
    done = cluster.submit("--deploy-mode cluster --driver-memory 64m greedy.py", status=137)
    assert "OOMKilled: it used more than its 64Mi of memory" in done.stderr


def test_an_executor_that_outgrows_its_memory_is_told_so(cluster):
    (cluster.home / "greedy.py").write_text(
        "import hibana, time\n"
        "hibana.SparkContext().range(1).map(lambda n: (b'x' * 2 * 10**8, time.sleep(600))).count()"
    )
    flags = "--num-executors 1 --executor-memory 128m -c spark.task.maxFailures=1"
    done = cluster.submit(f"{flags} greedy.py", status=1)
    assert "OOMKilled: it used more than its 128Mi of memory" in done.stderr


def test_a_driver_whose_account_lacks_the_role_says_so(cluster):
    done = cluster.submit(
        f"--deploy-mode cluster -c hibana.kubernetes.account=default {JOB}", status=2
    )
    assert "this pod's service account may not create pods" in done.stderr
