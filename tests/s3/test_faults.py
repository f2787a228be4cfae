"""A store that stumbles, and writers that die. A proxy decides when."""

import itertools
import random
import signal
from collections import Counter
from urllib.parse import unquote

import pytest
from stores import OnStore, on_disk, stored

on_threads = pytest.mark.parametrize("master", ["threads"], indirect=True)
AT_ONCE = "--conf hibana.s3.takeover=0s"
LINKS = "from,to,cost\na,b,{}\n"


@pytest.fixture
def counting(program, build, store):
    return OnStore(program(build / "bin" / "word_count"), store)


def test_passing_faults_change_nothing(hibana, counting, proxy, store, tmp_path):
    hibana("generate text --size 1000000 --output text.txt")
    store.write("text.txt", (tmp_path / "text.txt").read_bytes())
    counting("text.txt counts --partitions 3")
    dice, faults = random.Random(1), itertools.cycle(["busy", "cut", "drop"])

    def stumble(request):
        # An upload whose id never arrives cannot be called off.
        if dice.random() < 0.2 and not request.path.endswith("?uploads"):
            return next(faults)

    proxy.fault = stumble
    counting("@text.txt @counts --partitions 3")
    assert stored(store, "counts") == on_disk(tmp_path / "counts")
    assert len(store.names()) == 5


@on_threads
def test_a_lasting_fault_ends_the_job_after_its_attempts(remote, proxy):
    proxy.fault = lambda request: "busy"
    said = remote("info @g.csv --conf hibana.s3.attempts=3", status=1).stderr
    assert "g.csv: S3 at 127.0.0.1" in said
    assert len(proxy.requests) == 3


@on_threads
def test_a_file_that_changes_under_its_reader_is_an_error(counting, proxy, store):
    store.write("text.txt", b"old\n" * 500000)
    reads = itertools.count()

    def replace_it(request):
        if "Range" in request.headers and next(reads) == 2:
            store.write("text.txt", b"new\n" * 500000)

    proxy.fault = replace_it
    assert "changed while it was being read" in counting("@text.txt @counts", status=2).stderr
    assert store.names() == ["text.txt"]


@pytest.mark.parametrize("master", ["executors"], indirect=True)
def test_a_part_that_fails_is_written_by_the_next_attempt(counting, proxy, store):
    store.write("text.txt", b"word " * 10)
    puts = Counter()

    def lose_first_answer(request):
        if request.writes and "/.hibana-" in request.path and "/part-" in request.path:
            puts[request.path] += 1
            return "cut" if puts[request.path] == 1 else None

    proxy.fault = lose_first_answer
    counting("@text.txt @counts --partitions 2 --conf hibana.s3.attempts=1")
    assert sorted(puts.values()) == [2, 2]
    assert sorted(stored(store, "counts").values()) == [b"", b"", b"word\t10\n"]


@on_threads
def test_a_first_commit_that_fails_is_undone(counting, proxy, store):
    store.write("text.txt", b"word " * 10)
    proxy.fault = lambda r: "busy" if r.writes and r.path.endswith("counts/part-00001") else None
    counting("@text.txt @counts --partitions 2 --conf hibana.s3.attempts=1", status=1)
    assert store.names() == ["text.txt"]
    proxy.fault = lambda request: None
    counting("@text.txt @counts")


@on_threads
def test_an_upload_that_fails_is_never_published(remote, proxy, store):
    store.write("text.txt", b"old")
    proxy.fault = lambda request: "busy" if "partNumber=2" in request.path else None
    remote("generate text --size 25000000 --output @text.txt", status=1, AWS_MAX_ATTEMPTS="1")
    assert store.read("text.txt") == b"old"


@pytest.fixture
def kill_at(proxy, start):
    """Kills a command at the first request of which `is_due` is true. Says whether one came."""

    def run(command, is_due):
        started = []

        def kill(request):
            if started[0].driver.poll() is not None or is_due(request):
                started[0].driver.kill()
                return "drop"

        with proxy.lock:
            proxy.fault = kill
            started.append(start(command))
        status = started[0].driver.wait(120)
        with proxy.lock:
            proxy.fault = lambda request: None
        assert status in (0, -signal.SIGKILL)
        return status != 0

    return run


@on_threads
def test_a_writer_killed_at_any_step_leaves_the_old_output_or_the_new(
    remote, kill_at, store, write
):
    """Each writer takes over from the last, which died one step sooner."""

    def save(cost):
        write("g.csv", LINKS.format(cost))
        return f"save g.csv --directed --partitions 1 --overwrite --output @saved {AT_ONCE}"

    def cost_there():
        return int(remote("distances @saved --from a").column("cost")[1])

    remote(save(0))
    cost, outcomes = 0, Counter()
    for step in itertools.count(1):
        writes = itertools.count(1)
        is_due = lambda r: r.writes and "hibana-trial" not in r.path and next(writes) == step  # noqa: B023, E731
        killed = kill_at(remote.command(save(step)), is_due)
        before, cost = cost, cost_there()
        assert cost in (before, step)
        if not killed:
            break
        outcomes["new" if cost == step else "old"] += 1
    assert cost == step
    assert outcomes["old"] > 0
    assert outcomes["new"] > 0
    assert not any("_hibana_commit" in name for name in store.names())


@on_threads
def test_parts_of_a_commit_that_was_cut_short_never_pass_for_all(counting, kill_at, store):
    store.write("text.txt", b"a b c d e f g h " * 10)
    line = "@text.txt @counts --partitions 4"
    assert kill_at(counting.command(line), lambda r: r.path.endswith("counts/part-00003"))
    assert "counts/_SUCCESS" not in store.names()
    assert "name that folder itself" in counting("@counts/part-* @none", status=2).stderr
    counting(",".join(["@counts"] * 10) + " @again")
    words = b"".join(stored(store, "again").values()).split()
    assert set(b"a b c d e f g h".split()) <= set(words)

    (hidden,) = {name.split("/")[0] for name in store.names() if name.startswith(".hibana-")}
    store.client.delete_dir(f"{store.folder}/{hidden}")
    assert "is gone; remove the folder" in counting("@counts @none", status=2).stderr


@on_threads
def test_a_job_killed_before_its_commit_leaves_no_output(counting, kill_at, store):
    store.write("text.txt", b"word " * 10)
    assert kill_at(
        counting.command("@text.txt @counts"), lambda r: "_hibana_commit/" in r.path and r.writes
    )
    assert "no such file or folder" in counting("@counts @again", status=2).stderr
    counting("@text.txt @counts")


@on_threads
def test_of_two_jobs_with_one_output_only_the_first_counts(counting, server, proxy, store):
    store.write("first.txt", b"first " * 10)
    store.write("second.txt", b"second " * 10)

    def get_there_first(request):
        if request.writes and "_hibana_commit/0" in request.path:
            proxy.fault = lambda request: None
            counting("@first.txt @counts --partitions 1", **server.variables)

    proxy.fault = get_there_first
    assert "already exists" in counting("@second.txt @counts --partitions 2", status=2).stderr
    assert stored(store, "counts") == {"_SUCCESS": b"", "part-00000": b"first\t10\n"}
    assert len(store.names()) == 4


@pytest.fixture
def exports(hibana, write, tmp_path):
    """The files that two models give. Only the first has those of an explicit fit."""
    write("r.csv", "user,item,rating\na,x,1\nb,y,5\na,y,3\n")
    for model, flags in [("one", "--seed 1"), ("two", "--seed 2 --implicit")]:
        hibana(f"train r.csv --model {model} --rank 2 --iterations 1 --lambda 1 {flags}")
        hibana(f"export {model} --output {model}-files")
    return on_disk(tmp_path / "one-files"), on_disk(tmp_path / "two-files")


@on_threads
def test_a_second_overwrite_waits_for_the_first(remote, exports, proxy, start, store):
    remote("export two --output @out")
    second = []

    def hold_the_first_copy(request):
        if "x-amz-copy-source" in request.headers and not second:
            direct = f"--conf hibana.s3.endpoint=http://127.0.0.1:{proxy.upstream}"
            line = f"export two --overwrite --output @out --conf hibana.s3.takeover=100s {direct}"
            second.append(start(remote.command(line)))
            second[0].wait_until(lambda: sum("_hibana_commit/0" in n for n in store.names()) == 2)

    proxy.fault = hold_the_first_copy
    remote("export one --overwrite --output @out")
    assert second[0].driver.wait(120) == 0
    assert stored(store, "out") == exports[1]
    assert len(store.names()) == len(exports[1])


@on_threads
def test_a_slow_commit_is_not_taken_for_dead(remote, exports, proxy, start, store):
    """A copy is held up for twice the other job's patience, as the first job's beats count it."""
    remote("export two --output @out")
    second = []

    def beats():
        return sum(r.method == "PUT" and "/beat." in r.path for r in proxy.requests)

    def hold_the_first_copy(request):
        if "x-amz-copy-source" in request.headers and not second:
            direct = f"--conf hibana.s3.endpoint=http://127.0.0.1:{proxy.upstream}"
            line = f"export two --overwrite --output @out --conf hibana.s3.takeover=3s {direct}"
            second.append(start(remote.command(line)))
            proxy.lock.release()
            try:
                second[0].wait_until(lambda: sum("_commit/0" in n for n in store.names()) == 2)
                enough = beats() + 6
                second[0].wait_until(lambda: beats() >= enough)
            finally:
                proxy.lock.acquire()

    proxy.fault = hold_the_first_copy
    remote("export one --overwrite --output @out")
    assert second[0].driver.wait(120) == 0
    assert stored(store, "out") == exports[1]
    assert len(store.names()) == len(exports[1])


@on_threads
@pytest.mark.parametrize("moment", ["before a copy", "after a removal", "after a copy"])
def test_a_job_that_wakes_and_has_changed_nothing_since_only_fails(
    remote, exports, proxy, server, store, moment
):
    remote("export two --output @out")
    files = len(exports[0])
    checks = itertools.count(1)

    def overtake(request):
        # It looks for its record after each change, so the last look follows all of them.
        looks = request.method == "HEAD" and "_hibana_commit/0" in request.path and next(checks)
        if {
            "before a copy": "x-amz-copy-source" in request.headers,
            "after a removal": looks == len(exports[1]),
            "after a copy": looks == len(exports[1]) + files,
        }[moment]:
            proxy.fault = lambda request: None
            remote(f"export two --overwrite --output @out {AT_ONCE}", **server.variables)

    proxy.fault = overtake
    assert "another job" in remote("export one --overwrite --output @out", status=1).stderr
    assert stored(store, "out") == exports[1]
    assert len(store.names()) == len(exports[1])


@on_threads
@pytest.mark.parametrize("method", ["PUT", "DELETE"])
def test_a_job_that_was_taken_for_dead_leaves_no_mixture_that_reads_as_whole(
    remote, counting, exports, proxy, server, store, method
):
    """One of its requests is held up until the other job has ended."""
    remote("export two --output @out")

    def overtake(request):
        if request.method == method and "/out/" in request.path and "implicit" in request.path:
            proxy.fault = lambda request: None
            source = unquote(request.headers.get("x-amz-copy-source", ""))
            source = source.partition(store.folder + "/")[2]
            content = source and store.read(source)
            remote(f"export two --overwrite --output @out {AT_ONCE}", **server.variables)
            if source:  # As if the store had opened it already.
                store.write(source, content)

    proxy.fault = overtake
    assert "another job" in remote("export one --overwrite --output @out", status=1).stderr
    assert "was overtaken" in counting("@out @none", status=2).stderr
    assert all(name.startswith("out/") for name in store.names())
