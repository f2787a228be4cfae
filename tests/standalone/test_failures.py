"""Lost workers, masters and drivers, and cut links. The fixtures check that nothing is left."""

import signal

import pytest

ONE_ON_EACH = "--num-executors 3 --executor-memory 2g"
IMPATIENT = "--conf hibana.heartbeat.timeout=5s"
SMALL_JOB = "hibana generate backbone --size 3"


def executors(cluster):
    return cluster.processes("comm").count(b"hibana-executor\n")


def test_a_loop_that_loses_a_host_gives_the_same_answer(own_cluster):
    own_cluster("hibana generate road --size 400 --output roads.csv")
    question = "hibana pagerank roads.csv --iterations 1500"
    flags = f"{own_cluster.flags} {IMPATIENT} --conf hibana.checkpoint.interval=20ms"
    driver = own_cluster.start(f"{question} {flags}")
    own_cluster.wait_until(lambda: own_cluster.files_on("head", "*/hibana-checkpoints-*/[0-9]*"))
    own_cluster.crash("node2")
    done = own_cluster.finish(driver)
    assert "was lost" in done.stderr
    assert done.stdout == own_cluster(question).stdout


def test_a_killed_worker_leaves_nothing_and_can_come_back(own_cluster, stepped):
    job = stepped(own_cluster, "job", ONE_ON_EACH).paused()
    own_cluster.signal(own_cluster.daemons["node2"], signal.SIGKILL)
    own_cluster.wait_until(lambda: executors(own_cluster) == 2)
    own_cluster.wait_until(lambda: not own_cluster.files_on("node2"))
    own_cluster.start_worker("node2")
    own_cluster.wait_until(lambda: executors(own_cluster) == 3)
    assert "was lost" in job.finish().stderr


def test_blocks_behind_a_cut_link_are_made_again(own_cluster, stepped):
    job = stepped(own_cluster, "job", f"{ONE_ON_EACH} {IMPATIENT}").paused()
    own_cluster.cut_off("node2")
    assert "was lost" in job.finish().stderr
    own_cluster.wait_until(lambda: not own_cluster.leftovers())
    own_cluster.wait_to_hear(own_cluster.master, "192.0.2.2:", 2)
    own_cluster.reconnect("node2")
    own_cluster.wait_to_hear(own_cluster.master, "192.0.2.2:", 3)
    own_cluster(f"hibana submit {own_cluster.flags} {ONE_ON_EACH} {SMALL_JOB}")


def test_a_driver_that_loses_its_worker_is_lost(own_cluster, stepped):
    job = stepped(own_cluster, "job", "--deploy-mode cluster").paused()
    address = (own_cluster.state / "hibana/applications/app-1/worker").read_text()
    [home] = [host for host, ip in own_cluster.addresses.items() if address.startswith(f"{ip}:")]
    own_cluster.signal(own_cluster.daemons[home], signal.SIGKILL)
    assert f"its worker, {address}, has died" in own_cluster.finish(job.process, status=1).stderr
    assert own_cluster.applications()[0]["state"] == "lost"
    own_cluster.wait_until(lambda: not own_cluster.files_on(home))


def test_a_driver_that_was_cut_off_can_still_be_killed(own_cluster, stepped):
    job = stepped(own_cluster, "job", "--deploy-mode cluster").paused()
    address = (own_cluster.state / "hibana/applications/app-1/worker").read_text()
    [home] = [host for host, ip in own_cluster.addresses.items() if address.startswith(f"{ip}:")]
    own_cluster.cut_off(home)
    assert "is cut off" in own_cluster.finish(job.process, status=1).stderr
    own_cluster.reconnect(home)
    own_cluster.wait_until(own_cluster.queue)
    own_cluster("hibana kill app-1")
    own_cluster.wait_until(lambda: not own_cluster.queue())


@pytest.mark.parametrize("mode", ["client", "cluster"])
def test_a_driver_that_is_killed_leaves_nothing(cluster, write, mode):
    write(
        "job.py",
        """
import os, threading, time
from hibana import SparkContext

started = os.path.abspath("started")
busy = SparkContext().range(2).map(lambda n: (open(started, "w"), time.sleep(600)))
threading.Thread(target=busy.count).start()
while not os.path.exists(started):
    time.sleep(0.05)
os.kill(os.getpid(), 9)
""",
    )
    cluster(f"hibana submit {cluster.flags} --deploy-mode {mode} job.py", status=137)
    cluster.wait_until(lambda: not cluster.queue())


def test_the_standby_takes_over_jobs_and_queue_and_gives_them_back(own_cluster, stepped):
    cluster = own_cluster
    running = stepped(cluster, "running", "--num-executors 4 --deploy-mode cluster").paused()
    waiting = stepped(cluster, "waiting", "--num-executors 6")
    cluster.wait_until(lambda: ("waiting", "queued") in cluster.queue())

    cluster.signal(cluster.daemons[cluster.master], signal.SIGKILL)
    new = cluster.start(f"{SMALL_JOB} {cluster.flags} --conf hibana.app.name=new")
    assert "behind 1 other" in new.stderr.readline()
    assert cluster.queue() == [("running", "running"), ("waiting", "queued"), ("new", "queued")]
    assert "was lost" not in running.finish().stderr
    waiting.paused()

    cluster.start_master()
    cluster.wait_to_hear(cluster.standby, "standing by", 2)
    cluster.wait_until(lambda: cluster.queue() == [("waiting", "running"), ("new", "queued")])
    assert "was lost" not in waiting.finish().stderr
    assert cluster.finish(new).stdout == cluster(SMALL_JOB).stdout


def test_a_job_goes_on_when_the_masters_host_falls_silent(own_cluster, stepped):
    job = stepped(own_cluster, "job").paused()
    own_cluster.crash(own_cluster.master)
    own_cluster(f"hibana submit {own_cluster.flags} --deploy-mode cluster {SMALL_JOB}")
    own_cluster.crash(own_cluster.standby)
    assert "was lost" not in job.finish().stderr


def test_two_masters_that_both_lead_give_no_room_twice(own_cluster, stepped):
    cluster = own_cluster
    led = cluster.log(cluster.standby).count("leading")
    cluster(f"ip route add blackhole {cluster.addresses[cluster.master]}", on=cluster.standby)
    cluster.wait_to_hear(cluster.standby, "leading", led + 1)

    # Each knows one master, and both are given the same room as soon as it is free.
    holder = stepped(cluster, "holder", ONE_ON_EACH).paused()
    jobs = [
        stepped(cluster, host, ONE_ON_EACH, url=f"hibana://{host}")
        for host in (cluster.master, cluster.standby)
    ]
    for job in jobs:
        assert "too little free" in job.process.stderr.readline()
    holder.finish()
    cluster.wait_until(lambda: any(job.has_paused() for job in jobs))
    first, second = sorted(jobs, key=lambda job: not job.has_paused())
    assert executors(cluster) == 3
    first.finish()
    second.finish()
