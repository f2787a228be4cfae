"""What YARN is asked for, what is refused, and looking after what was submitted."""

import base64
import os
import re
import signal
import socket
import ssl

import pytest

ODD_TEXT = "a 'b\" $(touch made) `touch made` {{USER}} <LOG_DIR> <CPS> \\ é;"


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--executor-memory 5g", r"executor with 1 core and 5120 MB: .* \d cores and 4096 MB"),
        ("--executor-cores 9", "an executor with 9 cores"),
        ("--queue small --executor-memory 3g", "queue small has .* 2048 MB"),
        ("--queue nonesuch", 'no queue "nonesuch" .*; it has default, never, small'),
        ("--executor-memory 1m", "cannot start in 1 MB"),
        ("--num-executors 12 --executor-memory 1000m", "of 1024 MB: .* 12288 MB .* room for 11"),
        ("--deploy-mode cluster --driver-memory 4g", "the driver and its .* 4480 MB"),
        ("--conf hibana.yarn.staging.dir=s3://b/k", '"s3://b/k" is not on it'),
        ("--conf hibana.yarn.java.home=/a;b", "takes an absolute path"),
        ("--conf hibana.yarn.jar=none.jar", "none.jar"),
        ("--conf hibana.hadoop.hadoop.security.authentication=kerberos", "Kerberos"),
    ],
)
def test_what_could_never_run_is_refused_before_it_is_submitted(cluster, flags, words):
    before = len(cluster.reports())
    refusal = cluster(f"hibana submit --master yarn {flags} word_count a b", status=2).stderr
    assert re.search(words, refusal), refusal
    assert len(cluster.reports()) == before


def test_a_program_that_is_not_submitted_is_refused_too(cluster):
    line = "word_count a b --master yarn"
    assert "4096 MB" in cluster(line, "--conf", "hibana.executor.memory=5g", status=2).stderr
    assert "yarn-site.xml is missing" in cluster(line, status=2, HADOOP_CONF_DIR="").stderr
    forbidden = cluster(line, status=2, HADOOP_USER_NAME="guest").stderr
    assert "hibana.yarn.staging.dir" in forbidden


def test_the_name_and_arguments_stay_text_and_the_exit_status_is_the_drivers(cluster):
    (cluster.home / "fail.py").write_text(
        "import sys; print(sys.argv[1]); print('sorry', file=sys.stderr); sys.exit(7)"
    )
    line = "hibana submit --master yarn --deploy-mode cluster --queue small --name"
    done = cluster(line, ODD_TEXT, "fail.py", ODD_TEXT, status=7)
    assert done.stdout == ODD_TEXT + "\n"
    assert "sorry\n" in done.stderr
    report = cluster.reports()[-1]
    assert (report["name"], report["queue"].removeprefix("root.")) == (ODD_TEXT, "small")
    assert (report["state"], report["finalStatus"]) == ("FINISHED", "FAILED")
    [row] = cluster.applications()
    assert (row["job"], row["state"], row["exit_status"]) == (report["id"], "failed", "7")


def test_an_application_can_be_left_followed_and_killed(cluster, steps):
    id = cluster(
        "hibana submit --master yarn --deploy-mode cluster --no-wait steps.py"
    ).stdout.strip()
    del cluster.environment["HADOOP_CONF_DIR"]  # The record knows its cluster.
    try:
        follower = cluster.start(f"hibana logs {id} --follow")
        assert follower.stdout.readline() == "499500\n"
        (cluster.home / "go-1").touch()
        assert follower.stdout.readline() == "499500\n"
        assert cluster.applications()[0]["state"] == "running"
        assert [line[:10] for line in cluster.staged()] == ["drwx------"]

        cluster(f"hibana kill {id}")
        assert cluster.applications()[0]["state"] == "killed"
        logs = cluster(f"hibana logs {id}")
        assert logs.stdout == "499500\n" * 2
        assert "tidied up" in logs.stderr
        assert cluster.reports()[-1]["finalStatus"] == "KILLED"
    finally:
        cluster.environment |= cluster.hadoop.environment


def test_a_queued_application_can_be_withdrawn(cluster):
    line = "hibana submit --master yarn --deploy-mode cluster --no-wait --queue never"
    id = cluster(f"{line} word_count a b").stdout.strip()
    assert cluster.applications()[0]["state"] == "queued"
    cluster(f"hibana kill {id}")
    assert cluster.applications()[0]["state"] == "killed"
    assert cluster.reports()[-1]["state"] == "KILLED"


def answer_to(cluster, port, greeting):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with (
        cluster.hadoop.network(),
        socket.create_connection(("127.0.0.1", port)) as plain,
        context.wrap_socket(plain) as call,
    ):
        call.sendall(greeting)
        return call.recv(100)


def test_a_queued_driver_answers_no_stranger_and_leaves_nothing_if_it_is_killed(cluster):
    driver = cluster.start("word_count a b --master yarn --conf hibana.queue=never")
    assert "waits in its queue" in driver.stderr.readline()
    sockets = cluster("ss --listening --tcp --numeric --processes").stdout
    # Its short backlog tells the master's port from the executors'.
    port = int(re.search(r"LISTEN +0 +8 +\S*:(\d+) .*word_count", sockets)[1])
    assert answer_to(cluster, port, b"0" * 64 + b"\n") == b""
    assert answer_to(cluster, port, b"\n") == b""

    os.kill(cluster.child_of(driver), signal.SIGKILL)
    cluster.wait_until(lambda: not cluster.leftovers())
    assert cluster.reports()[-1]["state"] == "KILLED"


def test_a_queued_python_driver_leaves_nothing_if_it_is_killed(cluster, steps):
    cluster.start("hibana submit --master yarn --queue never steps.py")
    cluster.wait_until(lambda: cluster.reports("?states=ACCEPTED"))
    cluster.kill(*cluster.find(bytes(cluster.home / "steps.py")))
    cluster.wait_until(lambda: not cluster.leftovers())
    assert cluster.reports()[-1]["state"] == "KILLED"


def test_no_secret_is_shown_and_nothing_is_left_of_a_killed_driver(cluster, steps):
    steps()
    # The tokens hold the secret of the master's call, and the ticket.
    tokens = b"".join(path.read_bytes() for path in cluster.folder.rglob("container_tokens"))
    ticket = re.search(rb"^hibana-ticket (.*)$", tokens, re.MULTILINE)[1]
    secrets = re.findall(rb"[0-9a-f]{64}", tokens + base64.b64decode(ticket))
    assert len(set(secrets)) >= 2

    scripts = [*cluster.folder.rglob("launch_container.sh"), *cluster.folder.rglob("std*")]
    assert scripts
    shown = [path.read_bytes() for path in [*scripts, cluster.folder / "log"]]
    shown += [*cluster.processes().values(), *cluster.processes("environ").values()]
    shown.append(str(cluster.reports()).encode())
    for secret in [*secrets, ticket[-200:], b"PRIVATE KEY"]:
        assert not any(secret in text for text in shown)

    # With its sweeper gone too, as when its machine dies, all is left to the master.
    [sweeper] = [id for id, words in cluster.processes().items() if b"remains=" in words]
    cluster.kill(sweeper)
    cluster.kill(*cluster.find(bytes(cluster.home / "steps.py")))
    cluster.wait_until(lambda: not cluster.leftovers())
    assert cluster.reports()[-1]["finalStatus"] == "FAILED"
