"""A master and a worker on loopback. tests/standalone has hosts of their own, and failures."""

import re
import socket
import ssl
from contextlib import contextmanager

import pytest
from clusters.terminal import TIMEOUT, Terminal

SMALL_JOB = "hibana generate backbone --size 3"


@contextmanager
def serving(terminal, line, *words, until, **variables):
    """Gives the first line of its notices that has `until`."""
    with terminal.start(line, *words, **variables) as daemon:
        terminal.started.remove(daemon)
        try:
            yield next(notice for notice in daemon.stderr if until in notice)
        finally:
            daemon.terminate()


def master(terminal, **variables):
    line = "hibana master --host 127.0.0.1 --port 0"
    return serving(terminal, line, until="listening at", **variables)


@pytest.fixture(scope="module")
def daemons(tmp_path_factory, build):
    terminal = Terminal(tmp_path_factory.mktemp("standalone"), build)
    terminal.environment["HIBANA_SECRET_FILE"] = str(terminal.folder / "secret")
    with master(terminal) as notice:
        terminal.url = notice.split()[-1]
        terminal.flags = f"--master {terminal.url} --executor-memory 128m"
        line = f"hibana worker {terminal.url} --cores 3 --memory 512m --work-dir work"
        with serving(terminal, line, until="joined"):
            yield terminal
    terminal.wait_until(lambda: not any(terminal.folder.glob("work/*")))


@pytest.fixture
def cluster(daemons, tmp_path):
    with daemons.one_test(tmp_path):
        yield daemons


@pytest.mark.parametrize("mode", ["client", "cluster"])
def test_a_job_gives_the_local_answer(cluster, mode):
    done = cluster(f"hibana submit {cluster.flags} --deploy-mode {mode} {SMALL_JOB}")
    assert done.stdout == cluster(SMALL_JOB).stdout
    cluster.wait_until(lambda: not any(cluster.folder.glob("work/*/job-*")))


def test_a_driver_on_a_worker_has_logs_and_a_status_and_can_be_killed(cluster):
    submit = f"hibana submit {cluster.flags} --deploy-mode cluster"
    done = cluster(f"{submit} sh -c 'echo out; echo err >&2; exit 7'", status=7)
    assert (done.stdout, done.stderr.splitlines()[-1]) == ("out\n", "err")
    waits = "sh -c 'echo up; sleep 600'"
    assert cluster(f"{submit} --no-wait --name sleeper {waits}").stdout == "app-2\n"
    cluster.wait_until(lambda: cluster("hibana logs app-2").stdout == "up\n")
    others = cluster(f"hibana applications --master {cluster.url}", XDG_STATE_HOME="/nowhere")
    assert re.fullmatch(r",sleeper,.*,cluster,.*,running,,", others.stdout.splitlines()[-1])
    cluster("hibana kill app-2")
    ends = [(row["state"], row["exit_status"]) for row in cluster.applications()]
    assert ends == [("failed", "7"), ("killed", "143")]


def test_an_executor_that_dies_is_replaced_and_what_tasks_print_is_shown(cluster, write):
    write(
        "job.py",
        """
import os
from hibana import SparkContext

died = os.path.abspath("died")

def die_once(n):
    if not os.path.exists(died):
        open(died, "w").close()
        os.kill(os.getppid(), 9)
    print("a task speaks", flush=True)
    return n

print(SparkContext().range(10).map(die_once).sum())
""",
    )
    done = cluster(f"hibana submit {cluster.flags} --num-executors 1 job.py")
    assert "45" in done.stdout.splitlines()
    assert "a task speaks" in done.stdout + done.stderr
    assert "executor 0 was lost: its process was ended by signal 9" in done.stderr


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("--num-executors 4", "the cluster has room for 3 of that size"),
        ("--total-executor-cores 4 --executor-cores 2", "the cluster has room for 1 of that size"),
        ("--executor-memory 1g", "the largest has 3 cores and 512 MB"),
        ("--executor-memory 10m", "give it at least 64 MB"),
        ("--deploy-mode cluster --executor-memory 64m --driver-cores 4", "cannot run a driver"),
        ("--deploy-mode cluster --executor-memory 200m", "beside the driver, the cluster has room"),
    ],
)
def test_what_the_workers_could_never_give_is_refused(cluster, flags, says):
    line = f"hibana submit --master {cluster.url} -c spark.executor.memory=128m {flags} {SMALL_JOB}"
    assert says in cluster(line, status=2).stderr
    assert cluster.applications() == []


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("worker 127.0.0.1:7077", "is not hibana://HOST[:PORT]"),
        ("worker hibana://127.0.0.1:port", "is not hibana://HOST[:PORT]"),
        ("generate road --master hibana://", "is not hibana://HOST[:PORT]"),
        ("worker URL --memory 900t", "this machine has"),
        ("worker URL --memory lots", '--memory: "lots" is not a size'),
        ("worker URL --cores 0", "--cores"),
        ("master --host 127.0.0.1 --port PORT_IN_USE", "the port is taken"),
    ],
)
def test_bad_usage_is_named(cluster, line, says):
    line = line.replace("URL", cluster.url).replace("PORT_IN_USE", cluster.url.rpartition(":")[2])
    assert says in cluster(f"hibana {line}", status=2).stderr


def test_a_secret_that_is_missing_damaged_or_open_to_others_is_refused(cluster, tmp_path):
    copy, text = tmp_path / "copy", (cluster.folder / "secret").read_text()
    line = f"hibana applications --master {cluster.url}"
    assert "copy the master's" in cluster(line, status=2, HIBANA_SECRET_FILE="copy").stderr
    copy.write_text(text[:-40])
    assert "is no cluster's secret" in cluster(line, status=2, HIBANA_SECRET_FILE="copy").stderr
    copy.write_text(text, newline="\r\n")
    copy.chmod(0o644)
    assert "chmod 600" in cluster(line, status=2, HIBANA_SECRET_FILE="copy").stderr
    copy.chmod(0o600)
    cluster(line, HIBANA_SECRET_FILE="copy")


def test_a_false_master_is_told_nothing(cluster, tmp_path):
    with master(cluster, HIBANA_SECRET_FILE="other"):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "other")
    tls.set_alpn_protocols(["h2"])
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(TIMEOUT)
        caller = cluster.start(f"{SMALL_JOB} --master hibana://127.0.0.1:{server.getsockname()[1]}")
        with server.accept()[0] as plain, pytest.raises((ssl.SSLError, ConnectionError)):
            tls.wrap_socket(plain, server_side=True)
        (said,) = cluster.finish(caller, status=2).stderr.splitlines()
        assert "is not that of 127.0.0.1" in said
