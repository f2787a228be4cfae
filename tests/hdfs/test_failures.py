"""Faults in mid-job end in the right answer or a clear error."""

import subprocess
import threading
from collections import Counter

import pytest
from hadoop.relay import Relay

WORDS = [f"w{n * n % 1009}" for n in range(400_000)]


@pytest.fixture
def count(program, build, hdfs, url, write):
    """Counts the words of a file of several blocks, and checks what Hadoop then reads."""
    hdfs.dfs("-put", write("text.txt", "\n".join(WORDS)), url)

    def run(*flags):
        program(build / "bin" / "word_count")(f"{url}/text.txt {url}/counts", *flags)
        lines = hdfs.dfs("-cat", f"{url}/counts/part-*").splitlines()
        assert sorted(lines) == sorted(f"{word}\t{n}" for word, n in Counter(WORDS).items())

    return run


@pytest.fixture
def first_is_active_again(hdfs):
    yield
    hdfs.fail_over(0)


def test_name_nodes_change_places_in_mid_job_and_back(count, hdfs, relay, first_is_active_again):
    with Relay(name_node=1) as second:
        relay.faults = {"OPEN": [None, lambda: hdfs.fail_over(1)]}
        second.faults = {"CREATE": [lambda: hdfs.fail_over(0)]}
        count(relay.flag, second.flag)
    assert relay.all_happened()
    assert second.all_happened()
    assert relay.queries[-1]["op"] == "DELETE"


def test_a_job_waits_while_no_name_node_is_active(count, hdfs, relay):
    hdfs.tell("stand-by-name-node", 0)
    relay.faults = {"GETFILESTATUS": [None, None, None, lambda: hdfs.tell("activate-name-node", 0)]}
    count(relay.flag)


def test_a_dead_name_node_is_passed_over(hibana, url):
    first, second = (f"--conf=hibana.hadoop.dfs.namenode.http-address.lake.nn{n}" for n in (0, 1))
    flags = f"{first}=localhost:1 {second}=localhost:9870"
    hibana(f"generate backbone --size 50 --output {url}/g.csv {flags}")
    assert len(hibana(f"pagerank {url}/g.csv").rows) == 50


def test_a_link_that_is_cut_for_a_while_costs_only_time(count, relay):
    def set_link(state):
        subprocess.run(["ip", "link", "set", "lo", state], check=True)

    def cut():
        set_link("down")
        mending = threading.Timer(2, set_link, ["up"])
        mending.start()
        mending.join()

    relay.faults = {"OPEN data": [None, cut]}
    count(relay.flag)
    assert relay.all_happened()


def test_transfers_that_break_off_are_repeated_on_another_data_node_if_there_is_one(count, relay):
    relay.faults = {
        "OPEN data": ["cut the answer"] * 3,
        "CREATE data": ["cut the request", "lose the answer"],
    }
    count(relay.flag, "--conf=hibana.task.attempts=1")
    assert relay.all_happened()
    assert any("excludedatanodes" in query for query in relay.queries)


def test_a_move_whose_answer_is_lost_is_not_taken_for_a_failure(count, relay):
    relay.faults = {"RENAME": ["lose the answer", None] * 50, "MKDIRS": ["lose the answer"]}
    count(relay.flag)


def test_a_folder_that_appears_during_the_job_gets_nothing(program, build, hdfs, url, relay, write):
    hdfs.dfs("-put", write("text.txt", "a b"), url)
    rival = lambda: hdfs.dfs("-mkdir", f"{url}/counts")  # noqa: E731
    relay.faults = {"RENAME": [None, rival]}
    line = f"{url}/text.txt {url}/counts {relay.flag} --conf=hibana.partitions=1"
    assert "already exists" in program(build / "bin" / "word_count")(line, status=2).stderr
    assert hdfs.dfs("-ls", f"{url}/counts") == ""


def test_a_file_that_is_replaced_is_not_mixed_with_its_successor(hibana, hdfs, url, relay, write):
    hdfs.dfs("-put", write("g.csv", "from,to\na,b\n"), url)
    other = write("other.csv", "from,to\nc,d\n")
    relay.faults = {"OPEN": [lambda: hdfs.dfs("-put", "-f", other, f"{url}/g.csv")]}
    assert "changed while" in hibana(f"pagerank {url}/g.csv {relay.flag}", status=2).stderr


def test_an_outage_that_lasts_is_an_error_that_names_each_name_node(
    hibana, hdfs, url, first_is_active_again
):
    hdfs.tell("stand-by-name-node", 0)
    said = hibana(f"pagerank {url}/g.csv --conf hibana.hdfs.timeout=200ms", status=1).stderr
    assert "HDFS is not available (http://localhost:9870: Operation category READ" in said
    assert "localhost:9871" in said
