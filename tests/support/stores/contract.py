"""URLs give what local paths give. The package says what a suite must provide."""

import gzip
import io
import itertools
import json
import re
import shutil
import signal
import subprocess
import time
import zipfile

import pages
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from stores import OnStore, on_disk, stored

TRAINING = "--rank 4 --iterations 3 --lambda 0.1"
LINKS = b"from,to,cost\na,b,1\nb,c,2\n"
COSTS = [["a", "0"], ["b", "1"], ["c", "3"]]
on_threads = pytest.mark.parametrize("master", ["threads"], indirect=True)


@pytest.fixture
def remote(hibana, store):
    return OnStore(hibana, store)


@pytest.fixture
def word_count(program, build):
    return program(build / "bin" / "word_count")


@pytest.fixture
def sample(root, store, tmp_path):
    """Puts a sample both in the store and in the test's folder."""

    def put(name):
        shutil.copy(root / "datasets" / "samples" / name, tmp_path)
        store.write(name, (tmp_path / name).read_bytes())

    return put


def costs_from_a(remote, graph, flags=""):
    rows = remote(f"distances '{graph}' --directed --from a {flags}").rows
    return sorted(list(row.values())[:2] for row in rows)


def parquet_of(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


def test_word_count_gives_the_local_parts(hibana, word_count, store, tmp_path):
    hibana("generate text --size 3000000 --output text.txt")
    store.write("text.txt", (tmp_path / "text.txt").read_bytes())
    word_count("text.txt counts --partitions 5")
    OnStore(word_count, store)("@text.txt @counts --partitions 5")
    assert stored(store, "counts") == on_disk(tmp_path / "counts")
    assert len(store.names()) == 7

    again = OnStore(word_count, store)("@text.txt @counts", status=2)
    assert "counts: already exists" in again.stderr


def test_shortest_paths_give_the_local_costs(hibana, remote, store, tmp_path):
    remote("generate road --size 40000 --output @g.csv")
    hibana("generate road --size 40000 --output g.csv")
    hibana("distances g.csv --from 0 --output costs.csv")
    remote("distances @g.csv --from 0 --output @costs.csv")
    assert {name: store.read(name) for name in store.names()} == on_disk(tmp_path)


def test_training_gives_the_local_model(hibana, remote, sample, store, tmp_path):
    sample("ratings.csv")
    hibana(f"train ratings.csv --model m {TRAINING}")
    remote(f"train @ratings.csv --model @m {TRAINING}")
    assert stored(store, "m") == on_disk(tmp_path / "m")
    assert remote("recommend @m/").stdout == hibana("recommend m").stdout
    assert {name.split("/")[0] for name in store.names()} == {"m", "ratings.csv"}


@on_threads
def test_a_model_is_replaced_only_when_asked(hibana, remote, sample, store, tmp_path):
    sample("ratings.csv")
    remote(f"train ratings.csv --model @m {TRAINING}")
    hibana(f"train ratings.csv --model m {TRAINING}")
    assert "already holds a model" in remote("train ratings.csv --model @m", status=2).stderr

    again = f"train ratings.csv --explicit --overwrite {TRAINING}"
    remote(f"{again} --model @m --warm-start @m")
    hibana(f"{again} --model m --warm-start m")
    assert stored(store, "m") == on_disk(tmp_path / "m")

    remote("export @m --output @factors")
    hibana("export m --output factors")
    assert stored(store, "factors") == on_disk(tmp_path / "factors")
    assert {name.split("/")[0] for name in store.names()} == {"factors", "m", "ratings.csv"}


def test_a_saved_graph_and_an_index_answer_as_their_file_does(hibana, remote, sample, store):
    sample("roads.csv")
    expected = hibana("distances roads.csv --from 0").stdout
    for command in ("save", "index"):
        remote(f"{command} @roads.csv --output @{command}")
        remote(f"{command} @roads.csv --output @{command} --overwrite")
        assert remote(f"distances @{command} --from 0").stdout == expected
    assert not any(".hibana-" in name for name in store.names())


@on_threads
@pytest.mark.parametrize(
    "path",
    [
        "@parts",
        "@parts/",
        "@parts/*.csv*",
        "@p?rt[s]",
        "@*/{0.csv,1 é+%41.csv.gz}",
        "@parts/0.csv,@parts/1 é+%41.csv.gz",
        "near.csv,@parts/1*",
    ],
)
def test_folders_globs_and_lists_name_their_files(remote, store, write, path):
    store.write("parts/0.csv", write("near.csv", "from,to,cost\na,b,1\n").read_bytes())
    store.write("parts/1 é+%41.csv.gz", gzip.compress(b"from,to,cost\nb,c,2\n"))
    store.write("parts/_SUCCESS", b"")
    store.write("parts/.2.csv", b"from,to,cost\na,c,1\n")
    assert costs_from_a(remote, path) == COSTS


def test_parquet_is_read_with_the_keys_of_its_folders(remote, store):
    store.write("t/from=a/0.parquet", parquet_of(to=["b"], cost=[1]))
    store.write("t/from=b/0.parquet", parquet_of(to=["c"], cost=[2]))
    assert costs_from_a(remote, "@t") == COSTS


@on_threads
def test_a_graph_file_finds_its_sibling(remote, store):
    store.write("g.e", b"1 2 0.5\n")
    store.write("g.v", b"1\n2\n3\n")
    rows = remote("distances @g.e --directed --from 1").rows
    assert [row["cost"] for row in rows] == ["0", "0.5", "inf"]


@on_threads
def test_every_format_of_output_is_the_local_one(hibana, remote, store, write, tmp_path):
    write("g.csv", LINKS)
    for name in ("out.json", "out.parquet", "out.xlsx"):
        store.write(name, b"old")
        remote(f"distances g.csv --directed --from a --output @{name}")
        hibana(f"distances g.csv --directed --from a --output {name}")
    assert store.names() == ["out.json", "out.parquet", "out.xlsx"]
    for name in ("out.json", "out.parquet"):
        assert store.read(name) == (tmp_path / name).read_bytes()
    assert sheet_of(store.read("out.xlsx")) == sheet_of((tmp_path / "out.xlsx").read_bytes())


def test_a_report_replaces_the_old_one_and_no_input(remote, sample, store):
    sample("ratings.csv")
    store.write("r.html", b"old")
    output = remote(f"train @ratings.csv --model @m {TRAINING} --report @r.html")
    assert "left out" not in output.stderr
    assert b'"view":"metrics"' in store.read("r.html")
    assert {name.partition("/")[0] for name in store.names()} == {"ratings.csv", "m", "r.html"}
    assert "would replace the input" in remote("info @r.html --report @r.html", status=2).stderr


def sheet_of(workbook):
    return zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml")


@on_threads
def test_split_gives_the_local_files(hibana, remote, sample, store, tmp_path):
    sample("ratings.csv")
    store.write("test.csv", b"old")
    hibana("split ratings.csv --train train.csv --test test.csv")
    remote("split @ratings.csv --train @train.csv --test @test.csv")
    assert {name: store.read(name) for name in store.names()} == on_disk(tmp_path)


@on_threads
def test_rejects_are_listed_with_the_url_and_line(remote, store):
    store.write("g.csv", LINKS + b"c,d,fast\n")
    assert f"{store.url('g.csv')}:4: " in remote("distances @g.csv --from a", status=2).stderr
    assert costs_from_a(remote, "@g.csv", "--skip-bad-rows @bad.csv") == COSTS
    assert store.read("bad.csv").splitlines()[1].startswith(f'"{store.url("g.csv")}",4,'.encode())


@on_threads
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("info @absent.csv", "absent.csv: no such file or folder"),
        ("info @*.tsv", "*.tsv: no file matches"),
        ("info @table", "the Delta Lake table"),
        ("recommend @table", "table: is not a model"),
        ("pagerank @g.csv --output @./g.csv", "would replace the input"),
        ("pagerank @g.csv --skip-bad-rows @g.csv", "would replace the input"),
        ("save @g.csv --directed --output @table --overwrite", "no part of a saved network"),
        ("distances @g.csv --directed --from z --output @old.csv", '"z"'),
    ],
)
def test_a_refusal_leaves_the_store_as_it_was(remote, store, line, message):
    before = {"g.csv": LINKS, "old.csv": b"old", "table/0.csv": LINKS, "table/_delta_log/0": b"{}"}
    for name, content in before.items():
        store.write(name, content)
    assert message in remote(line, status=2).stderr
    assert {name: store.read(name) for name in store.names()} == before


def test_a_dataset_passes_through_each_format_and_a_checkpoint(program, build, store, tmp_path):
    convert = program(build / "bin" / "convert_pairs")
    pairs = [{"from": f'{n},\\\\"é"\n', "to": str(n)} for n in range(3000)]
    lines = "".join(json.dumps(pair) + "\n" for pair in pairs)
    store.write("0", lines.encode())
    (tmp_path / "0").write_text(lines)
    formats = ["json", "csv", "parquet", "binary", "json"]
    for step, (old, new) in enumerate(itertools.pairwise(formats)):
        line = f"{old} @{step} {new} @{step + 1} --partitions 3 --conf hibana.checkpoint.dir=@kept"
        OnStore(convert, store)(line)
        convert(line.replace("@", ""), "--master", "local[2]")
        assert stored(store, str(step + 1)) == on_disk(tmp_path / str(step + 1))
    last = b"".join(part for _, part in sorted(stored(store, "4").items()))
    assert list(map(json.loads, last.splitlines())) == pairs
    assert {name.split("/")[0] for name in store.names()} == set("01234")


def test_a_job_that_fails_leaves_nothing(word_count, store):
    store.write("text/0", b"word " * 100)
    store.write("text/1.gz", gzip.compress(b"other words\n" * 100000)[:-20])
    assert "cut off" in OnStore(word_count, store)("@text @counts", status=2).stderr
    assert store.names() == ["text/0", "text/1.gz"]


def wait_until_there(running, store, pattern):
    """The pattern is for the store's names, one on each line."""
    deadline = time.monotonic() + 120
    while not re.search(pattern, "\n".join(store.names()), re.M):
        assert running.driver.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.05)


def kill_once_there(running, store, pattern):
    wait_until_there(running, store, pattern)
    running.stop(signal.SIGKILL)


def test_a_loop_goes_on_from_a_checkpoint_of_a_killed_driver(hibana, remote, start, store):
    hibana("generate road --size 40000 --output g.csv")
    ranking = "pagerank g.csv --iterations 1000 --conf hibana.checkpoint.dir=@kept"
    running = start(remote.command(f"{ranking} --conf hibana.checkpoint.interval=1ms"))
    kill_once_there(running, store, r"^(kept/.*/\d+-\d+)/0\n\1/1$")
    resumed = remote(ranking)
    assert "resuming a loop from checkpoint" in resumed.stderr
    assert resumed.stdout == hibana("pagerank g.csv --iterations 1000").stdout
    assert not [name for name in store.names() if "/." not in name]


@on_threads
def test_two_drivers_on_one_checkpoint_folder_both_give_the_answer(
    hibana, remote, start, store, tmp_path
):
    hibana("generate road --size 40000 --output g.csv")
    question = "pagerank g.csv --iterations 1000"
    ranking = f"{question} --conf hibana.checkpoint.dir=@kept --conf hibana.checkpoint.interval=1ms"
    first = start(remote.command(f"{ranking} --output first.csv"))
    wait_until_there(first, store, r"^(kept/.*/\d+-\d+)/0\n\1/1$")
    first.driver.send_signal(signal.SIGSTOP)
    its_own = store.names()[0].split("/")[1]
    second = start(remote.command(f"{ranking} --output second.csv"))
    wait_until_there(second, store, f"^kept/(?!{its_own})")
    first.driver.send_signal(signal.SIGCONT)
    expected = hibana(question).stdout
    for running, name in [(first, "first.csv"), (second, "second.csv")]:
        assert running.driver.wait(120) == 0
        assert (tmp_path / name).read_text() == expected
    assert store.names() == []


@on_threads
def test_training_resumes_from_its_progress(hibana, remote, start, store, tmp_path):
    hibana("generate ratings --size 20000 --output r.csv")
    training = "train r.csv --implicit --rank 8 --lambda 1 --iterations 600 --model"
    running = start(remote.command(f"{training} @m --conf hibana.checkpoint.interval=1ms"))
    kill_once_there(running, store, "hibana-progress/implicit-ALS$")
    assert "is not a model" in remote("check @m", status=2).stderr
    assert "resuming after iteration" in remote(f"{training} @m --resume").stderr
    hibana(f"{training} m")
    assert stored(store, "m") == on_disk(tmp_path / "m")
    assert not any("progress" in name for name in store.names())


@on_threads
def test_a_url_with_one_slash_is_not_taken_for_a_local_path(hibana, store, tmp_path):
    url = store.url("m").replace("://", ":/")
    hibana("generate ratings --size 2000 --output r.csv")
    for line in (f"train r.csv --model {url}", f"info {url}", f"info r.csv --output {url}.csv"):
        assert "a URL has //" in hibana(line, status=2).stderr
    assert not list(tmp_path.glob("*:"))


@on_threads
def test_submit_fetches_its_program_and_files(remote, store, tmp_path):
    store.write("job.sh", b'#!/bin/sh\ncd "$HIBANA_SUBMITTED/files" && cat one.txt more/two.txt\n')
    store.write("one.txt", b"one\n")
    store.write("more/two.txt", b"two\n")
    done = remote("submit --files @one.txt,@more @job.sh", XDG_STATE_HOME=str(tmp_path))
    assert done.stdout == "one\ntwo\n"


def test_history_follows_an_event_log_and_keeps_it_after_a_crash(build, store, tmp_path):
    def serve(program, *words):
        command = [*store.inside, build / "bin" / program, *words]
        return pages.serving(command, env=store.environment | {"TMPDIR": str(tmp_path)})

    events = store.url("events")
    with (
        serve("hibana-python", "-c", pages.DRIVER, f"hibana.events.dir={events}") as driver,
        serve("hibana", "history", events, "--port", "0") as history,
    ):
        (run,) = {name.split("/")[1] for name in store.names()}
        for jobs, tasks in enumerate([1000, 2, 3], 1):
            driver.do(f"sc.range(9, numSlices={tasks}).count()")
            history.await_jobs(jobs, run=run)
        assert history.state(run=run) == "running"
        driver.stop(signal.SIGKILL)
        assert history.state(run=run) == "crashed"
        assert history.metrics(run=run)["tasks_total", "succeeded"] == 1005
    assert f"events/{run}/events-00001.jsonl" in store.names()


@on_threads
def test_a_command_ends_its_event_log(remote, store):
    remote("generate backbone --size 4 --conf hibana.events.dir=@events")
    ((name, log),) = stored(store, "events").items()
    assert name.endswith("/events-00000.jsonl")
    assert json.loads(log.splitlines()[-1])["event"] == "ApplicationEnded"
    words = [*store.inside, remote.program.path, "history", store.url("events"), "--format=json"]
    (run,) = json.loads(subprocess.check_output(words, env=store.environment, timeout=120))
    assert (run["name"], run["state"]) == ("hibana generate", "finished")
