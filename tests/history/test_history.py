"""`hibana history` on stored logs, sound and damaged."""

import csv
import json
import shutil
import time

import pytest

NAME = '<i>hub</i> "é"'


@pytest.fixture
def lines(sample):
    return b"".join(path.read_bytes() for path in sorted(sample.iterdir())).splitlines(True)


@pytest.fixture
def store(write):
    return lambda name, lines: write(f"logs/hibana-{name}/events-00000.jsonl", b"".join(lines))


def listed(run, place="logs"):
    rows = csv.DictReader(run("hibana history --list", place).stdout.splitlines(keepends=True))
    return {row.pop("id").removeprefix("hibana-"): row for row in rows}


def test_a_log_of_version_1_still_opens(sample, run, serve):
    assert list(listed(run).values()) == [
        {
            "name": NAME,
            "started": "2027-01-10T02:00:00Z",
            "seconds": "17.5",
            "state": "finished",
            "error": "",
        }
    ]
    history = serve("hibana history logs --port 0")
    expected = {
        ("application_info", NAME, "0.6.0"): 1,
        ("application_state", "finished"): 1,
        ("application_start_time_seconds",): 1799546400.25,
        ("notices_total",): 1,
        ("jobs_total", "succeeded"): 1,
        ("stages_total",): 1,
        ("tasks_total", "succeeded"): 1,
        ("tasks_total", "failed"): 1,
        ("task_waiting_seconds_total",): 0.125,
        ("recomputed_partitions_total",): 1,
        ("loop_steps_total",): 1,
        ("checkpoints_total",): 1,
        ("input_bytes_total",): 1000,
        ("shuffle_read_bytes_total",): 20,
        ("shuffle_written_bytes_total",): 300,
        ("loop_sent_bytes_total",): 4,
        ("spilled_bytes_total",): 512,
        ("executors_gone_total", "lost"): 1,
    }
    metrics = history.metrics(run=sample.name)
    assert {key: metrics[key] for key in expected} == expected
    assert "reduce_by_key" in json.dumps(history.data(run=sample.name))
    assert history.stop() == 0


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: text.removesuffix(b"\n"),
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b"\r\n",
        lambda text: text.replace(b'"Alive"', b'"Later"').replace(b'"at"', b'"new":[{}],"at"'),
    ],
    ids=["joined", "no-last-ending", "by-notepad", "by-a-later-release"],
)
def test_one_file_of_lines_opens_as_its_folder_does(sample, lines, serve, run, write, saved):
    write("run.jsonl", saved(b"".join(lines)))
    assert listed(run, "run.jsonl")["run.jsonl"]["state"] == "finished"
    file, folder = (serve("hibana history --port 0", place) for place in ("run.jsonl", sample))
    assert file.metrics() == folder.metrics()


def test_a_log_with_no_end_is_running_until_it_has_long_been_silent(lines, store, run):
    def started(seconds_ago):
        return lines[0].replace(b"1799546400.25", b"%f" % (time.time() - seconds_ago))

    alive = b'{"event":"Alive","at":3600}\n'
    store("cut", [started(3600), *lines[1:-1], lines[-1][:30]])
    store("zeros", [started(3600), *lines[1:-1], bytes(50_000)])
    store("idle", [started(3600), *lines[1:-1], *[alive] * 2000])
    states = {name: row["state"] for name, row in listed(run).items()}
    assert (states["cut"], states["zeros"], states["idle"]) == ("crashed", "crashed", "running")


def test_a_run_that_was_only_silent_comes_back(lines, store, serve):
    store("quiet", [lines[0].replace(b"1799546400.25", b"1000"), *lines[1:5]])
    history = serve("hibana history logs --port 0")
    assert [history.state(run="hibana-quiet") for _ in range(2)] == ["crashed"] * 2
    store("quiet", [lines[0].replace(b"1799546400.25", b"1000"), *lines[1:]])
    assert history.state(run="hibana-quiet") == "finished"
    assert history.metrics(run="hibana-quiet")["jobs_total", "succeeded"] == 1


def test_damage_has_its_file_and_line_and_hides_no_other_run(sample, lines, store, run, serve):
    task = b'{"event":"TaskStarted","at":1,"stage":%b}\n'
    damage = {
        "json": (b"{oops\n", "this is not JSON, near byte 2"),
        "type": (task % b'"two"', '"stage" must hold a whole number'),
        "range": (task % b"4294967296", '"stage" must hold a whole number'),
        "time": (b'{"event":"Notice","at":"NaN"}\n', '"at" must hold the seconds'),
        "deep": (b"[" * 100_000 + b"\n", "lists and objects are nested over 16 deep"),
        "long": (b" " * (5 << 20) + b"\n", "the line is past the limit of 4 MiB"),
        "twice": (lines[0], "a second log starts here"),
    }
    for name, (line, _) in damage.items():
        store(name, [*lines[:6], line, *lines[6:]])
    store("newer", [b'{"event":"LogStarted","version":2,"time":"noon"}\n'])
    store("spark", [b'{"Event":"SparkListenerLogStart"}\n'])
    store("empty", [])
    gap = shutil.copytree(sample, sample.with_name("hibana-gap"))
    (gap / "events-00001.jsonl").rename(gap / "events-00002.jsonl")
    (sample.parent / "eventlog_v2_app-1").mkdir()

    rows = listed(run)
    assert len(rows) == len(damage) + 5
    assert rows[sample.name.removeprefix("hibana-")]["state"] == "finished"
    says = {
        "newer": "this event log is of version 2, and this Hibana reads up to 1",
        "spark": "the file is no event log of Hibana's",
        "empty": "the file is empty",
        "gap": "events-00001.jsonl: this part of the log is missing",
        **{name: f"events-00000.jsonl:7: {damage[name][1]}" for name in ("json", "type")},
    }
    for name, text in says.items():
        assert (rows[name]["state"], text in rows[name]["error"]) == ("unreadable", True), name
    assert says["newer"] in run("hibana history logs/hibana-newer", status=2).stderr

    history = serve("hibana history logs --port 0")
    assert all(f"hibana-{name}" in history.get("/data.json") for name in rows)
    for name, (_, text) in damage.items():
        message = f"logs/hibana-{name}/events-00000.jsonl:7: {text}"
        assert json.dumps(message)[1:-1] in json.dumps(history.data(run=f"hibana-{name}"))
        assert history.metrics(run=f"hibana-{name}")["executors",] in (0, 2)
    assert says["newer"] in history.get("/data.json", status=404, run="hibana-newer")
    assert history.state(run=sample.name) == "finished"


def test_a_run_is_found_by_any_name_but_only_inside_the_folder(sample, serve, tmp_path):
    shutil.copytree(sample, tmp_path / "outside")
    shutil.copytree(sample, sample.with_name("a b&c+é%"))
    history = serve("hibana history logs --port 0")
    assert history.state(run="a b&c+é%") == "finished"
    for name in ("../outside", str(tmp_path / "outside"), "..", "absent"):
        history.get("/data.json", status=404, run=name)


def test_the_page_lists_the_newest_thousand_and_the_table_all(lines, store, run, serve):
    for number in range(1005):
        store(f"{number:04}", [*lines[:2], lines[-1]])
    assert len(listed(run)) == 1006
    history = serve("hibana history logs --port 0")
    shown = history.get("/data.json")
    assert "the newest 1000 of 1006" in shown
    assert ("hibana-0006" in shown, "hibana-0005" in shown) == (True, False)
    assert history.state(run="hibana-0000") == "finished"


def test_a_folder_that_is_not_there_is_refused(run):
    assert "logs: no such folder" in run("hibana history logs", status=2).stderr
