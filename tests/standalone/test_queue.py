"""Turns, sizes and secrets."""

import signal

import pytest

ALL = "--total-executor-cores 6"
SMALL_JOB = "hibana generate backbone --size 3"


def test_applications_start_in_the_order_in_which_they_came(cluster, stepped):
    first = stepped(cluster, "first", "--num-executors 4").paused()
    large = stepped(cluster, "large", "--num-executors 5 --deploy-mode cluster")
    cluster.wait_until(lambda: ("large", "queued") in cluster.queue())
    small = cluster.start(f"{SMALL_JOB} {cluster.flags} --conf hibana.app.name=small")
    assert "it is behind 1 other in the queue" in small.stderr.readline()
    assert cluster.queue() == [("first", "running"), ("large", "queued"), ("small", "queued")]
    cluster.wait_until(lambda: "too little free" in cluster("hibana logs app-2").stderr)

    first.finish()
    large.paused()
    assert cluster.queue() == [("large", "running"), ("small", "queued")]
    large.finish()
    assert cluster.finish(small).stdout == cluster(SMALL_JOB).stdout


def test_those_that_wait_can_be_taken_out_of_the_queue(cluster, stepped):
    first = stepped(cluster, "first", ALL).paused()
    script = f"from hibana import *; SparkContext('{cluster.url}')"
    python = cluster.start("env --default-signal=INT hibana-python -c", script)
    assert "waiting for room in the cluster" in python.stderr.readline()
    cluster.signal(python, signal.SIGINT)
    assert "KeyboardInterrupt" in cluster.finish(python, status=-signal.SIGINT).stderr

    cluster(f"hibana submit {cluster.flags} --deploy-mode cluster --no-wait {SMALL_JOB}")
    assert cluster.applications()[1]["state"] == "queued"
    cluster("hibana kill app-2")
    assert cluster.applications()[1]["state"] == "killed"
    cluster.wait_until(lambda: cluster.queue() == [("first", "running")])
    first.finish()


def test_executors_come_and_go_with_the_work(cluster, write):
    write(
        "job.py",
        """
import os, time
from pathlib import Path
from hibana import SparkContext

home = Path.cwd()

def meet(n):
    (home / f"task{n}").touch()
    while len(list(home.glob("task*"))) < 6:
        time.sleep(0.05)
    return os.uname().nodename

sc = SparkContext()
print(sorted(set(sc.range(6, numSlices=6).map(meet).collect())), flush=True)
while not (home / "go").exists():
    time.sleep(0.05)
""",
    )
    dynamic = "-c hibana.dynamic.enabled=true -c hibana.dynamic.max=8 -c hibana.dynamic.idle=1s"
    driver = cluster.start(f"hibana submit {cluster.flags} {dynamic} job.py")
    assert driver.stdout.readline() == "['node1', 'node2', 'node3']\n"
    cluster(f"{SMALL_JOB} {cluster.flags} --conf hibana.executor.instances=5")
    write("go", "")
    cluster.finish(driver)


def arrivals(cluster):
    return [cluster.log(cluster.master).count(text) for text in ("has joined", "has come")]


@pytest.fixture
def other_secret(cluster, tmp_path):
    """That of another cluster."""
    path = tmp_path / "other-secret"
    master = cluster.start("hibana master --port 0", HIBANA_SECRET_FILE=str(path))
    assert "made the cluster's secret" in master.stderr.readline()
    cluster.signal(master, signal.SIGTERM)
    return path


@pytest.mark.parametrize("certificate", ["another's", "the cluster's"])
def test_nobody_without_the_secret_can_submit_or_be_a_worker(cluster, other_secret, certificate):
    if certificate == "the cluster's":
        other_secret.write_text("0" * 64 + cluster.secret.read_text()[64:])
    before = arrivals(cluster)
    for line in (
        f"hibana submit {cluster.flags} {SMALL_JOB}",
        f"hibana submit {cluster.flags} --deploy-mode cluster {SMALL_JOB}",
        f"{SMALL_JOB} {cluster.flags}",
        f"hibana applications {cluster.flags}",
        f"hibana worker {cluster.url}",
        f"hibana master --standby-for {cluster.url}",
    ):
        done = cluster(line, status=2, HIBANA_SECRET_FILE=str(other_secret))
        assert f"the secret in {other_secret} is not that of" in done.stderr
    assert arrivals(cluster) == before


def test_the_secret_is_in_no_argument_variable_or_log(cluster, stepped):
    job = stepped(cluster, "job", "--deploy-mode cluster").paused()
    secret = cluster.secret.read_bytes()[:64]
    seen = cluster.processes("cmdline") + cluster.processes("environ")
    job.finish()
    files = [*(cluster.folder / "log").iterdir(), *cluster.state.rglob("*")]
    seen += [path.read_bytes() for path in files if path.is_file()]
    assert any(b"hibana-executor" in one for one in seen)
    assert not any(secret in one for one in seen)
    assert cluster.secret.stat().st_mode & 0o777 == 0o600
