"""A driver in a pod: its output, its exit status, and the commands that look after it."""

WRITER = """
import os, sys, time
print("one", flush=True)
print("a warning", file=sys.stderr, flush=True)
while not os.path.exists("go"):
    time.sleep(0.05)
print("two\\nthree", end="", flush=True)
print("the last", end="", file=sys.stderr)
sys.exit(7)
"""


def start_writer(cluster):
    (cluster.home / "writer.py").write_text(WRITER)
    assert cluster.submit("--deploy-mode cluster --no-wait writer.py").stdout == "app-1\n"
    cluster.wait_until(lambda: "a warning" in cluster("hibana logs app-1").stderr)


def test_the_two_streams_and_the_status_come_back_apart(cluster):
    start_writer(cluster)
    (application,) = cluster.applications()
    assert (application["state"], [application["job"]]) == ("running", [*cluster.objects("jobs")])
    (cluster.home / "go").touch()
    logs = cluster("hibana logs app-1 --follow", KUBECONFIG="forgotten")
    assert (logs.stdout, logs.stderr) == ("one\ntwo\nthree", "a warning\nthe last\n")
    (application,) = cluster.applications()
    assert (application["state"], application["exit_status"]) == ("failed", "7")


def test_submit_passes_on_the_exit_status(cluster):
    (cluster.home / "writer.py").write_text(WRITER)
    (cluster.home / "go").touch()
    assert cluster.submit("--deploy-mode cluster writer.py", status=7).stdout == "one\ntwo\nthree"


def test_a_rotated_log_loses_nothing_that_was_seen_and_says_so(cluster):
    start_writer(cluster)
    (pod,) = cluster.pods("driver")
    cluster.api("PATCH", f"pods/{pod}", {"metadata": {"labels": {"rotated": "3"}}})
    (cluster.home / "go").touch()
    logs = cluster("hibana logs app-1 --follow")
    assert logs.stdout == "one\ntwo\nthree"
    assert "the node has rotated the driver's log" in logs.stderr


def test_kill_ends_a_driver_with_its_executors(cluster):
    submit = cluster.hold("--deploy-mode cluster")
    cluster("hibana kill app-1")
    submit.communicate()
    assert submit.returncode != 0
    assert cluster.applications()[0]["state"] == "killed"
    assert cluster("hibana logs app-1").stdout == "ready\n"


def test_kill_withdraws_a_driver_that_waits_and_its_upload(cluster):
    flags = "--deploy-mode cluster -c spark.kubernetes.submission.waitAppCompletion=false"
    cluster.submit(
        f"{flags} -c spark.kubernetes.node.selector.disk=tape word_count text.txt counts"
    )
    assert cluster.applications()[0]["state"] == "queued"
    cluster("hibana kill app-1")
    assert cluster.applications()[0]["state"] == "killed"


def test_a_driver_whose_job_is_deleted_has_ended(cluster):
    start_writer(cluster)
    (job,) = cluster.objects("jobs")
    cluster.api("DELETE", f"jobs/{job}?propagationPolicy=Background")
    cluster.wait_until(lambda: not cluster.objects("pods"))
    assert cluster.applications()[0]["state"] == "lost"
    assert "its job was deleted" in cluster("hibana logs app-1").stderr
