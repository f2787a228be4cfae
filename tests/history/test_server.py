"""The live page's server: who gets in, how its owner finds it, and its metrics."""

import csv
import re
import signal
import socket
import stat
from contextlib import ExitStack
from pathlib import Path

import pytest
from pages import TIMEOUT, Served

KEPT = "--ui-wait --conf hibana.ui.port=0"


@pytest.fixture
def page(serve):
    served = serve(f"hibana generate backbone --size 4 {KEPT}")
    served.await_line("the run is over")
    return served


def connect(page):
    return socket.create_connection(("127.0.0.1", page.port), TIMEOUT)


def listeners(process):
    """The addresses at which a process listens, as the kernel spells them."""
    own = {path.readlink().name for path in Path(f"/proc/{process}/fd").iterdir()}
    tables = [Path(f"/proc/{process}/net/{name}") for name in ("tcp", "tcp6")]
    rows = [row.split() for t in tables if t.exists() for row in t.read_text().splitlines()[1:]]
    return [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in own]


def test_only_a_read_on_loopback_with_the_token_is_answered(page):
    assert listeners(page.process.pid) == [f"0100007F:{page.port:04X}"]
    for path in ("/", "/data.json", "/metrics", "/other"):
        for query in ("", "?token=", f"?token={page.token[:-1]}", f"?token={page.token}0"):
            refused = page.ask(path + query)
            assert refused.status == 401
            assert "generate" not in refused.text
    assert page.ask("/metrics", Authorization="Bearer wrong").status == 401
    assert page.ask("/metrics", Authorization=f"Bearer {page.token}").status == 200
    page.get("/other", status=404)

    home = f"/?token={page.token}"
    for host, status in {"localhost:9": 200, "[::1]:9": 200, "127.0.0.1.example": 403}.items():
        assert page.ask(home, Host=host).status == status
    for method in ("POST", "PUT", "DELETE"):
        assert page.ask(home, method, "x" * 100_000).status == 405

    whole, head = page.ask(home), page.ask(home, "HEAD")
    assert head.getheaders() == whole.getheaders()
    assert int(head.getheader("Content-Length")) == len(whole.text.encode())
    assert "default-src 'none'" in head.getheader("Content-Security-Policy")
    assert head.getheader("Referrer-Policy") == "no-referrer"
    assert head.getheader("X-Content-Type-Options") == "nosniff"
    assert head.getheader("Set-Cookie") is None
    assert page.token not in whole.text + page.get("/data.json") + page.get("/metrics")


def test_bad_and_silent_clients_hold_up_neither_others_nor_the_end(page):
    assert page.ask(f"/?token={page.token}", Cookie="x" * 20_000).status == 200
    assert page.ask(f"/?token={page.token}", Cookie="x" * 40_000).status == 431
    for request, status in {
        b"\x16\x03\x01\r\n\r\n": b"400",
        b"GET /" + b"a" * 99_999: b"431",
    }.items():
        with connect(page) as client:
            client.sendall(request)
            assert client.recv(12) == b"HTTP/1.1 " + status
    with ExitStack() as stack:
        for _ in range(100):
            stack.enter_context(connect(page)).sendall(b"GET / HT")
        assert page.state() == "finished"
        assert page.stop() == 0


def test_a_second_driver_takes_a_later_port_and_has_its_own_token(page, serve):
    second = serve(f"hibana generate backbone --size 4 --ui-wait --conf hibana.ui.port={page.port}")
    assert page.port < second.port < page.port + 100
    assert second.ask(f"/?token={page.token}").status == 401


def test_the_token_goes_to_a_terminal_or_else_to_a_private_file(page, terminal, where, run):
    assert stat.S_IMODE(page.file.stat().st_mode) == 0o600
    assert page.stop(signal.SIGINT) == 0
    assert not page.file.exists()

    line = "hibana generate backbone --size 4 --output g.csv"
    assert run(line).stderr == ""
    assert "token" not in run(f"{line} --ui").stderr.replace(str(where["cwd"]), "")
    status, shown = terminal([*line.split(), "--ui"], where["env"])
    assert status == 0
    assert re.search(r"the page is at http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{32}\n", shown)
    assert not list((where["cwd"] / "tmp").iterdir())


def test_a_kept_page_shows_the_error_and_then_gives_the_exit_status(serve):
    served = serve(f"word_count absent.txt counts {KEPT}")
    served.await_line("the run is over")
    assert served.state() == "failed"
    assert "absent.txt" in served.get("/data.json")
    assert served.stop() == 2


def test_python_keeps_its_page_likewise(driver):
    served = driver("hibana.ui.wait=true")
    served.process.stdin.close()
    served.await_line("the run is over")
    assert served.state() == "finished"
    assert served.stop(signal.SIGINT) == 0
    assert not served.file.exists()


def test_metrics_follow_a_run_whose_executors_serve_nothing(driver):
    name = '<i>hub</i> "a\\b"\né'
    served = driver("spark.master=local-cluster[2,1,512]", f"spark.app.name={name}")
    served.do(f"assert sc.uiWebUrl == {served.address!r}")
    assert served.metrics()["jobs_total", "succeeded"] == 0
    served.do("sc.range(100, numSlices=5).map(lambda n: (n % 3, 1)).groupByKey(2).collect()")
    metrics = served.metrics()
    assert [key[1] for key in metrics if key[0] == "application_info"] == [name]
    assert served.state() == "running"
    assert metrics["jobs_total", "succeeded"] == 1
    assert metrics["tasks_total", "succeeded"] == 7
    assert metrics["tasks_running",] == 0
    assert metrics["executors",] == 2
    assert metrics["shuffle_read_bytes_total",] == metrics["shuffle_written_bytes_total",] > 0
    budgets = [value for key, value in metrics.items() if key[0] == "executor_memory_budget_bytes"]
    assert budgets == [512 << 20] * 2

    children = Path(f"/proc/{served.process.pid}/task").glob("*/children")
    executors = [child for path in children for child in path.read_text().split()]
    assert len(executors) >= 2
    assert not any(f":{served.port:04X}" in one for child in executors for one in listeners(child))
    served.do("sc.stop()")
    assert not served.file.exists()
    assert not listeners(served.process.pid)


def test_a_submitted_application_has_a_page_to_which_the_list_leads(serve, run, write):
    write("job.py", "import hibana; sc = hibana.SparkContext(); input()")
    served = serve("hibana submit --conf spark.ui.port=0 job.py")
    assert served.state() == "running"
    (row,) = csv.DictReader(run("hibana applications").stdout.splitlines())
    assert row["page"] == str(served.file)
    served.process.communicate("\n", TIMEOUT)
    assert not served.file.exists()


TAKING_TURNS = """
import hibana
from hibana import graph

def rank():
    graph.from_edges([(0, 1)], directed=True).pagerank(iterations=1)

rank()
input()
with hibana.SparkContext() as sc:
    sc.range(3).count()
if input():
    rank()
    input()
"""


@pytest.mark.parametrize("more_work", [False, True])
def test_the_page_of_a_script_is_that_of_the_engine_in_use(serve, write, more_work):
    write("job.py", TAKING_TURNS)
    wait = "false" if more_work else "true"
    first = serve(f"hibana submit --conf spark.ui.port=0 --conf hibana.ui.wait={wait} job.py")
    print(file=first.process.stdin, flush=True)
    assert first.await_line("address is in (.*)")[1] == str(first.file)
    if more_work:
        print("yes", file=first.process.stdin, flush=True)
        assert first.await_line("address is in (.*)")[1] == str(first.file)
        first.address = first.file.read_text().strip()
        first.await_jobs(1)
    else:
        first.await_line("the run is over")
        second = Served(first.process, first.file, first.file.read_text().strip())
        assert second.token != first.token
        assert [job["action"] for job in second.data()["jobs"]] == ["count"]
        first.process.send_signal(signal.SIGINT)
    first.process.communicate("\n", TIMEOUT)
    assert first.process.returncode == 0


def test_every_superstep_is_counted_though_few_are_published(serve, write):
    write("g.csv", "from,to\n0,1\n1,0\n")
    served = serve(f"hibana pagerank g.csv --directed --iterations 5000 --master local[1] {KEPT}")
    served.await_line("the run is over")
    assert served.metrics()["loop_steps_total",] == 5001  # Superstep 0 sends the first ranks.


@pytest.mark.parametrize(
    ("line", "has_page"),
    [
        ("hibana shell", True),
        ("hibana shell --conf spark.ui.enabled=false", False),
        ("hibana submit --conf hibana.ui.enabled=false job.py", False),
        ("hibana-python job.py", False),
    ],
)
def test_shells_have_a_page_and_plain_scripts_have_none(run, write, line, has_page):
    program = "import hibana; print(hibana.SparkContext.getOrCreate().uiWebUrl)\n"
    write("job.py", program)
    assert run(line, input=program).stdout.startswith("http://127.0.0.1:" if has_page else "None")
