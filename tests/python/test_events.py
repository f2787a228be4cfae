"""The figures in events, against what is known of the input."""

import gzip
import os
import socket
import threading
from collections import Counter

import pandas as pd
import pytest
from hibana import InputError, SparkContext, StorageLevel, graph, ml
from hibana.events import (
    ExecutorJoined,
    ExecutorLost,
    InputRead,
    JobEnded,
    LoopStep,
    MemoryUsed,
    StageStarted,
    TaskEnded,
    TaskStarted,
)
from processes import is_alive, wait_until


@pytest.fixture
def own():
    """Makes a context that the test may spoil."""
    made = []

    def make(master="local-cluster[2,1,512]"):
        made.append(SparkContext(master))
        return made[-1]

    yield make
    for context in made:
        context.stop()


def stored(events, again):
    return sorted(
        (each.dataset, each.partition)
        for task in events.of(TaskEnded)
        for each in task.stored
        if each.again == again
    )


def bytes_read(events):
    return sum(task.bytes.input for task in events.of(TaskEnded))


@pytest.mark.parametrize("partitions", [1, 7])
@pytest.mark.parametrize(
    "text",
    ["some words\r\n" * 30_000, "\ufeffa\n" + "long" * 50_000],
    ids=["lines", "one long line"],
)
def test_the_tasks_input_adds_up_to_the_file(sc, write, text, partitions):
    path = write("in.txt", text)
    with sc.recordEvents() as events:
        sc.textFile(path, partitions).count()
    assert bytes_read(events) == path.stat().st_size


def test_a_packed_file_counts_for_its_text(sc, write):
    path = write("in.txt.gz", gzip.compress(b"word\n" * 1000))
    with sc.recordEvents() as events:
        sc.textFile(path, 3).count()
    assert bytes_read(events) == 5000


def test_each_task_starts_and_then_ends_in_one_place(sc):
    with sc.recordEvents() as events:
        sc.range(100, numSlices=5).count()
    for end in events.of(TaskEnded):
        (start,) = (each for each in events.of(TaskStarted) if each.partition == end.partition)
        assert (start.stage, start.executor) == (end.stage, end.executor)
        assert events.index(start) < events.index(end)
    assert sorted(end.partition for end in events.of(TaskEnded)) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("reducers", [3, 20])
def test_a_shuffle_is_read_as_it_was_written_and_its_skew_shows(sc, reducers):
    pairs = sc.range(2000, numSlices=4).map(lambda x: (1 if x % 10 else 2, f"{x:0100}"))
    with sc.recordEvents() as events:
        pairs.partitionBy(reducers, int).count()
    tasks = events.of(TaskEnded)
    read = {task.partition: task.bytes.shuffle_read for task in tasks if task.bytes.shuffle_read}
    assert sum(read.values()) == sum(task.bytes.shuffle_written for task in tasks)
    assert read == {1: pytest.approx(1800 * 110, rel=0.3), 2: pytest.approx(200 * 110, rel=0.3)}


def test_a_stage_lists_what_it_runs_and_what_it_reuses(sc):
    pairs = sc.parallelize([*range(10)], 2).map(lambda x: (x % 3, x)).filter(any)
    sums = pairs.reduceByKey(max, 3).setName("<i>sums</i>").cache()
    with sc.recordEvents() as events:
        sums.count()
        sums.count()
    writing, first, second = (stage.steps for stage in events.of(StageStarted))
    assert [step.kind for step in writing] == ["narrow", "narrow", "shuffle"]
    assert writing[1].name.startswith("map > filter")
    assert (first[0].dataset, first[0].reused) == (writing[-1].dataset, True)
    assert [(step.name, step.reused) for step in first if step.cached] == [("<i>sums</i>", False)]
    assert [(step.name, step.kind, step.partitions, step.reused) for step in second] == [
        ("<i>sums</i>", "narrow", 3, True),
        ("count", "action", 3, False),
    ]


def test_what_is_unpersisted_and_cached_anew_was_not_lost(sc):
    numbers = sc.range(10, numSlices=2)
    with sc.recordEvents() as events:
        numbers.cache().count()
        numbers.unpersist().cache().count()
    assert (len(stored(events, again=False)), stored(events, again=True)) == (4, [])


def test_a_loop_tells_of_its_reading_and_of_every_superstep(sc, write):
    ring = 50
    path = write("g.csv", "from,to\n" + "".join(f"{v},{(v + 1) % ring}\n" for v in range(ring)))
    with sc.recordEvents() as events:
        graph.read(path, directed=True).pagerank(iterations=4)
    assert bytes_read(events) == path.stat().st_size
    assert sum(read.bytes for read in events.of(InputRead)) == path.stat().st_size
    steps = [step for step in events.of(LoopStep) if step.loop == "pregel"]
    assert [(step.step, step.last_step, step.values) for step in steps] == [
        (number, 4, {"active": ring, "messages": ring if number < 4 else 0}) for number in range(5)
    ]
    assert {sum(step.partition_work) for step in steps} == {ring}
    loops = {stage.stage: stage.name for stage in events.of(StageStarted)}
    assert {loops[step.stage] for step in steps} == {"pregel loop"}


def test_a_search_counts_the_edges_that_it_tries(sc):
    chain = graph.from_edges([(v, v + 1) for v in range(30_000)], directed=True, partitions=2)
    with sc.recordEvents() as events:
        chain.breadth_first(0)
    steps = [step for step in events.of(LoopStep) if step.loop == "pregel"]
    assert [step.step for step in steps[:1000]] == list(range(1, len(steps[:1000]) + 1))
    assert sum(step.values["active"] for step in steps) == 30_001
    assert sum(step.values["messages"] for step in steps) == 30_000


def test_a_long_run_has_fewer_events_that_still_add_up(own):
    sc = own("local[1]")
    with sc.recordEvents() as events:
        graph.from_edges([(0, 1), (1, 0)], directed=True).pagerank(iterations=100_000)
    steps = [step for step in events.of(LoopStep) if step.loop == "pregel"]
    assert [step.step for step in steps[:1001]] == list(range(1001))
    assert steps[-1].step == 100_000
    assert len(steps) <= 1002 + (steps[-1].at - steps[0].at) * 200
    assert sum(step.values["messages"] for step in steps) == 200_000


def test_a_listener_may_use_the_context_and_its_error_cancels_the_action(sc):
    def refuse(event):
        if isinstance(event, TaskStarted):
            raise KeyError(sc.executorNumbers())

    with pytest.raises(KeyError, match="0"), sc.subscribe(refuse):
        sc.range(1, numSlices=1).foreach(lambda _: threading.Event().wait(100))
    with sc.recordEvents() as events:
        assert sc.range(3).count() == 3
    sc.range(3).count()
    assert [job.error for job in events.of(JobEnded)] == [""]


@pytest.mark.parametrize("master", ["local[1]", "local-cluster[1,1,512]"])
def test_memory_and_spills_are_told_before_the_job_ends(own, master):
    sc = own(master)
    texts = sc.range(100, numSlices=1).map(lambda _: os.urandom(50_000))
    kept = [
        texts.map(bytes).persist(level)
        for level in (StorageLevel.MEMORY_ONLY, StorageLevel.DISK_ONLY)
    ]
    with sc.recordEvents() as events:
        assert [each.count() for each in kept] == [100, 100]
    memory = events.of(MemoryUsed)[-1]
    assert memory.spilled == pytest.approx(5e6, rel=0.01)
    assert 5e6 <= memory.counted < memory.resident


def test_empty_jobs_add_no_news_of_memory(own):
    sc = own("local[1]")
    with sc.recordEvents() as events:
        for _ in range(50):
            sc.range(1, numSlices=1).count()
    assert len(events.of(MemoryUsed)) <= 3 + (events[-1].at - events[0].at) * 4


def test_exactly_what_a_killed_executor_held_is_stored_again(own):
    sc = own()
    numbers = sc.range(60, numSlices=6).cache()
    with sc.recordEvents() as before:
        numbers.count()
    held = [
        (s.dataset, s.partition) for t in before.of(TaskEnded) if t.executor == 1 for s in t.stored
    ]
    with sc.recordEvents() as events:
        sc.killExecutor(1)
        assert 1 not in sc.executorNumbers()
        assert numbers.sum() == 1770
    assert held
    assert (stored(events, again=True), stored(events, again=False)) == (sorted(held), [])
    (lost,) = events.of(ExecutorLost)
    assert (lost.executor, lost.planned) == (1, False)
    assert "signal 9" in lost.reason

    (joined,) = events.of(ExecutorJoined)
    assert (joined.executor, joined.host, joined.memory) == (2, socket.gethostname(), 512 << 20)
    assert is_alive(joined.process)
    sc.killExecutor(2)
    wait_until(lambda: not is_alive(joined.process))


def test_an_executor_dies_at_the_chosen_task(own):
    sc = own()
    sc.killExecutor(0, atTask=3)
    with sc.recordEvents() as events:
        assert [sc.range(10, numSlices=2).sum() for _ in range(4)] == [45] * 4
    assert Counter(task.executor for task in events.of(TaskStarted))[0] == 3
    assert Counter(task.executor for task in events.of(TaskEnded))[0] == 2
    assert [lost.executor for lost in events.of(ExecutorLost)] == [0]


def test_another_thread_can_kill_an_executor_under_a_job(own, tmp_path):
    sc = own()
    gate = tmp_path / "gate"

    def kill():
        wait_until((tmp_path / "reached").exists)
        sc.killExecutor(0)
        gate.touch()

    def gated(x):
        (tmp_path / "reached").touch()
        while not gate.exists():
            threading.Event().wait(0.01)
        return x

    killer = threading.Thread(target=kill)
    killer.start()
    assert sc.range(4, numSlices=4).map(gated).collect() == [0, 1, 2, 3]
    killer.join()
    with pytest.raises(InputError, match=r"there is no executor 0; those that are running are \[1"):
        sc.killExecutor(0)


def test_threads_have_no_process_to_kill(own):
    sc = own("local[2]")
    assert sc.executorNumbers() == [0]
    for when in ({}, {"atTask": 1}, {"atStep": 1}):
        with pytest.raises(InputError, match="local-cluster"):
            sc.killExecutor(0, **when)


def test_pagerank_outlives_a_kill_at_a_superstep(own):
    sc = own()
    links = graph.from_edges([(v, v * v % 31) for v in range(31)], directed=True, partitions=2)
    calm = links.pagerank(iterations=20)
    sc.killExecutor(1, atStep=7)
    with sc.recordEvents() as events:
        assert dict(links.pagerank(iterations=20)) == dict(calm)
    assert [lost.executor for lost in events.of(ExecutorLost)] == [1]
    steps = [step for step in events.of(LoopStep) if step.loop == "pregel"]
    assert max(step.step for step in steps if step.stage == steps[0].stage) in (7, 8)
    assert steps[-1].step == 20


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_training_tells_of_its_file_and_of_each_iteration(sc, tmp_path, kind):
    rows = range(3000)
    table = pd.DataFrame({"user": [row % 101 for row in rows], "item": [row % 53 for row in rows]})
    path = tmp_path / f"r.{kind}"
    getattr(table, f"to_{kind}")(path, index=False)
    with sc.recordEvents() as events:
        ml.fit(path, rank=2, iterations=3)
    assert bytes_read(events) == path.stat().st_size
    steps = [step for step in events.of(LoopStep) if step.loop == "implicit ALS"]
    assert [(step.step, step.last_step) for step in steps] == [(1, 3), (2, 3), (3, 3)]
    assert steps[0].values["loss"] > steps[-1].values["loss"]
