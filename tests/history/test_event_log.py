"""What runs write to their event logs, read by Python's own JSON parser."""

import csv
import json
import os
import resource
import signal
import stat
import time
from collections import Counter

import pytest

LOGGED = "--conf hibana.events.dir=logs"


def events_in(folder):
    (log,) = folder.iterdir()
    text = "".join(path.read_text() for path in sorted(log.iterdir()))
    return [json.loads(line, parse_constant=pytest.fail) for line in text.split("\n")[:-1]]


def listed(run, *columns):
    rows = csv.DictReader(run("hibana history logs --list").stdout.splitlines(keepends=True))
    return [tuple(row[column] for column in columns) for row in rows]


def test_a_log_is_private_and_has_the_whole_run(run, master, write, tmp_path):
    write("text.txt", "a b a\n" * 50)
    before = time.time()
    run(f"word_count text.txt counts --partitions 3 {LOGGED} --master", master)
    head, start, *middle, end = events_in(tmp_path / "logs")
    assert (head["event"], head["version"]) == ("LogStarted", 1)
    assert (start["event"], start["name"]) == ("ApplicationStarted", "word_count")
    assert before <= start["time"] <= time.time()
    assert dict(start["settings"])["hibana.master"] == master
    assert (end["event"], end["error"]) == ("ApplicationEnded", "")
    kinds = Counter(event["event"] for event in middle)
    assert kinds["ExecutorJoined"] == int(dict(start["settings"])["hibana.executor.instances"])
    assert kinds["TaskStarted"] == kinds["TaskEnded"] >= 6
    assert kinds["JobStarted"] == kinds["JobEnded"] > 0
    assert stat.S_IMODE(next((tmp_path / "logs").iterdir()).stat().st_mode) == 0o700
    assert listed(run, "name", "state") == [("word_count", "finished")]


def test_settings_are_shown_without_their_secrets(run, tmp_path):
    settings = {
        "hibana.s3.access.key": ("hush", "(hidden)"),
        "hibana.s3.secret.key": ("hush", "(hidden)"),
        "hibana.s3.session.token": ("hush", "(hidden)"),
        "hibana.hadoop.ssl.client.keystore.Password": ("hush", "(hidden)"),
        "hibana.slurm.options": ("--export=ALL,MINE=hush", "(hidden)"),
        "hibana.hadoop.a": ("s3a://hush:hu/s@hush@lake/x", "s3a://(hidden)@lake/x"),
        "hibana.hadoop.b": (
            "https://u:hush@h.invalid/?s=hush",
            "https://(hidden)@h.invalid/?(hidden)",
        ),
        "hibana.hadoop.c": ("https://u:hush?hush@h.invalid/", "https://(hidden)"),
        "hibana.s3.endpoint": ("u:hush@127.0.0.1:9", "(hidden)@127.0.0.1:9"),
        "hibana.hadoop.d": ("/data/tokens", "/data/tokens"),
        "hibana.executor.memory": ("1536m", "1536m"),
        "hibana.heartbeat.timeout": ("2m", "120s"),
    }
    flags = [f"--conf={key}={given}" for key, (given, _) in settings.items()]
    run(f"hibana generate backbone --size 4 {LOGGED}", *flags)
    events = events_in(tmp_path / "logs")
    assert "hush" not in json.dumps(events)
    shown = dict(events[1]["settings"])
    assert list(shown) == sorted(shown)
    assert {key: shown[key] for key in settings} == {k: v for k, (_, v) in settings.items()}


def test_a_name_that_is_not_utf8_does_no_harm(run, tmp_path):
    run(f"hibana generate backbone --size 4 {LOGGED} --conf", b"hibana.app.name=caf\xe9")
    assert events_in(tmp_path / "logs")[1]["name"] == {"hex": "636166e9"}
    assert json.loads(run("hibana history logs --format json").stdout)[0]["name"] == "caf\udce9"


def test_a_failed_command_logs_its_error(run):
    run(f"hibana pagerank absent.csv {LOGGED}", status=2)
    ((name, state, error),) = listed(run, "name", "state", "error")
    assert (name, state) == ("hibana pagerank", "failed")
    assert error.startswith("absent.csv")


@pytest.mark.parametrize(
    ("program", "status", "error"),
    [
        ("sc = SparkContext(conf=conf); 1 / 0", 1, "ZeroDivisionError: division by zero"),
        ("with SparkContext(conf=conf): exit(3)", 3, "SystemExit: 3"),
        ("with SparkContext(conf=conf): exit(0)", 0, ""),
        ("try: 1 / 0\nexcept Exception:\n with SparkContext(conf=conf): pass", 0, ""),
        ("try: 1 / 0\nexcept Exception: SparkContext(conf=conf).stop()", 0, ""),
        ("sc = SparkContext(conf=conf)\ntry: 1 / 0\nexcept Exception:\n with sc: pass", 0, ""),
        ("try: {}[0]\nexcept Exception:\n with SparkContext(conf=conf): raise", 1, "KeyError: 0"),
    ],
)
def test_python_logs_how_its_program_ended(run, program, status, error):
    start = "from hibana import *; conf = SparkConf().set('hibana.events.dir', 'logs')\n"
    run("hibana-python -c", start + program, status=status)
    assert listed(run, "state", "error") == [("failed" if error else "finished", error)]


def test_sparks_folder_gets_a_log_only_if_sparks_switch_is_on(run, write, tmp_path):
    write("my.conf", f"spark.eventLog.dir file:{tmp_path}/logs")
    line = "hibana submit --properties-file my.conf {} hibana generate backbone --size 4"
    run(line.format(""))
    assert not (tmp_path / "logs").exists()
    run(line.format("--conf spark.eventLog.enabled=true"))
    assert listed(run, "state") == [("finished",)]


SWITCHED_ON = (
    "hibana submit --conf spark.eventLog.enabled=true {} hibana generate backbone --size 4"
)


@pytest.mark.parametrize("found", ["nothing", "sticky", "open to all", "a link", "another's"])
def test_sparks_default_folder_is_used_only_if_no_other_user_controls_it(run, tmp_path, found):
    usual = tmp_path / "tmp" / "spark-events"
    if found == "a link":
        usual.symlink_to(tmp_path)
    elif found != "nothing":
        usual.mkdir()
        usual.chmod({"sticky": 0o1777, "open to all": 0o777, "another's": 0o755}[found])
    if found == "another's":
        if os.geteuid() != 0:
            pytest.skip("only root can give a folder away")
        os.chown(usual, 12345, 12345)
    run(SWITCHED_ON.format(""))
    own = usual.with_name(f"spark-events-{os.geteuid()}")
    used = usual if found in ("nothing", "sticky") else own
    assert events_in(used)[-1]["event"] == "ApplicationEnded"
    assert stat.S_IMODE(used.stat().st_mode) == (0o1777 if found == "sticky" else 0o700)


@pytest.mark.parametrize("flags", ["", "--conf spark.eventLog.dir=tmp/spark-events"])
def test_a_log_that_spark_keys_asked_for_is_refused_in_their_names(run, tmp_path, flags):
    for name in ("spark-events", f"spark-events-{os.geteuid()}"):
        (tmp_path / "tmp" / name).touch()
    error = run(SWITCHED_ON.format(flags), status=2).stderr
    assert "spark.eventLog.dir, or set spark.eventLog.enabled=false" in error
    assert "hibana.events" not in error


@pytest.mark.parametrize(
    ("ending", "state", "error"),
    [
        (signal.SIGKILL, "crashed", ""),
        (signal.SIGTERM, "failed", "the driver was stopped by SIGTERM"),
    ],
)
def test_history_follows_a_run_until_it_is_killed(driver, serve, run, ending, state, error):
    running = driver("hibana.events.dir=logs")
    history = serve("hibana history logs --port 0")
    ((name,),) = listed(run, "id")
    for jobs in (1, 2):
        running.do("sc.range(10, numSlices=4).count()")
        history.await_jobs(jobs, run=name)
    assert history.metrics(run=name)["tasks_total", "succeeded"] == 8
    assert listed(run, "state") == [("running",)]
    assert history.state(run=name) == "running"

    assert running.stop(ending) == -ending
    assert listed(run, "state", "error") == [(state, error)]
    assert history.state(run=name) == state
    assert history.metrics(run=name)["tasks_total", "succeeded"] == 8


def test_a_log_that_cannot_start_is_refused_before_any_work(run, write):
    write("logs", "a file")
    done = run(f"hibana generate backbone --size 4 {LOGGED}", status=2)
    assert done.stdout == ""
    assert "cannot start an event log: logs: cannot write" in done.stderr
    assert "hibana.events.dir" in done.stderr


def test_a_disk_that_fills_ends_the_log_and_not_the_job(run):
    def fill_soon():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    line = "hibana generate road --size 400 --partitions 16"
    done = run(f"{line} {LOGGED}", preexec_fn=fill_soon)
    assert done.stdout == run(line).stdout
    assert done.stderr.count("stops short") == 1
    assert listed(run, "state") == [("crashed",)]
