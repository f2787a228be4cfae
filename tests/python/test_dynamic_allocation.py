"""Executors that come and go. Each computing of a partition leaves a line in a file."""

import logging
import os
import signal
import sys
import time
from operator import add
from pathlib import Path

import cloudpickle
import numpy as np
import pytest
from hibana import InputError, SparkConf, SparkContext, StorageLevel, graph
from scipy import sparse
from scipy.sparse import csgraph

cloudpickle.register_pickle_by_value(sys.modules[__name__])

MOST = 3


def executors():
    """This process's children that are executors, whichever context they belong to."""
    found = set()
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            parent = int(status.read_text().rpartition(") ")[2].split()[1])
            if (
                parent == os.getpid()
                and b"hibana-executor" in (status.parent / "cmdline").read_bytes()
            ):
                found.add(int(status.parent.name))
        except OSError:
            continue
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Elastic:
    def __init__(self, folder):
        self.folder, self.others, self.sc = folder, executors(), None

    def start(self, fewest, idle="300ms", memory=512):
        conf = SparkConf().setAll(
            [
                ("spark.dynamicAllocation.enabled", "true"),
                ("spark.dynamicAllocation.minExecutors", str(fewest)),
                ("spark.dynamicAllocation.maxExecutors", str(MOST)),
                ("spark.dynamicAllocation.executorIdleTimeout", idle),
            ]
        )
        self.sc = SparkContext(f"local-cluster[1,1,{memory}]", "tests", conf=conf)
        return self.sc

    def executors(self):
        return executors() - self.others

    def shrinks_to(self, count):
        wait_until(lambda: len(self.executors()) == count)

    def numbers(self, name, count=30_000):
        """No partition ends before all have begun, so they need every executor."""
        witness = self.folder / name

        def note(index, rows):
            with witness.open("a") as lines:
                lines.write(f"{index}\n")
            wait_until(lambda: len(witness.read_text().split()) >= MOST)
            return rows

        return self.sc.range(count, numSlices=MOST).mapPartitionsWithIndex(note)

    def times_computed(self, name):
        return len((self.folder / name).read_text().split()) / MOST


@pytest.fixture
def elastic(tmp_path, caplog):
    caplog.set_level(logging.WARNING, "hibana")
    cluster = Elastic(tmp_path)
    yield cluster
    if cluster.sc:
        cluster.sc.stop()
    cluster.shrinks_to(0)


def sums_by_key(count, keys):
    return {key: sum(range(key, count, keys)) for key in range(keys)}


def test_a_shuffle_outlives_the_executors_that_wrote_it(elastic, caplog):
    elastic.start(fewest=1)
    assert len(elastic.executors()) == 1
    sums = elastic.numbers("map").map(lambda n: (n % 5000, n)).reduceByKey(add, 40)
    assert sums.count() == 5000
    elastic.shrinks_to(1)
    assert sums.collectAsMap() == sums_by_key(30_000, 5000)
    assert elastic.times_computed("map") == 1
    assert not caplog.records


@pytest.mark.parametrize("level", ["MEMORY_ONLY", "DISK_ONLY", "MEMORY_AND_DISK_2"])
def test_a_cache_outlives_the_executors_that_filled_it(elastic, level):
    elastic.start(fewest=1)
    words = elastic.numbers("fill", 300_000).map(str).persist(getattr(StorageLevel, level))
    assert words.count() == 300_000
    elastic.shrinks_to(1)
    assert words.collect() == [str(n) for n in range(300_000)]
    assert elastic.times_computed("fill") == 1


def test_with_a_minimum_of_none_the_last_executor_stays_only_while_it_holds_data(elastic):
    sc = elastic.start(fewest=0)
    assert not elastic.executors()
    assert sc.defaultParallelism == MOST
    kept = elastic.numbers("fill").cache()
    assert kept.count() == 30_000
    elastic.shrinks_to(1)
    assert kept.sum() == sum(range(30_000))
    assert elastic.times_computed("fill") == 1
    kept.unpersist()
    elastic.shrinks_to(0)
    assert sc.range(10).sum() == 45


def test_jobs_that_race_with_departures_compute_nothing_again(elastic):
    elastic.start(fewest=0, idle="0s")
    expected = sums_by_key(30_000, 7)
    for turn in range(4):
        sums = elastic.numbers(f"map-{turn}").map(lambda n: (n % 7, n)).reduceByKey(add)
        for pause in range(8):
            assert sums.collectAsMap() == expected
            time.sleep(0.04 * pause)
        assert elastic.times_computed(f"map-{turn}") == 1


def test_what_an_heir_loses_is_computed_again(elastic, caplog):
    elastic.start(fewest=1)
    kept = elastic.numbers("fill").cache()
    kept.count()
    elastic.shrinks_to(1)
    os.kill(elastic.executors().pop(), signal.SIGKILL)
    assert kept.sum() == sum(range(30_000))
    assert elastic.times_computed("fill") == 2
    assert caplog.text.count("was lost") == 1


def test_an_executor_stays_if_no_other_has_room_for_its_cache(elastic, caplog):
    sc = elastic.start(fewest=1, memory=128)
    blobs = elastic.numbers("fill", 1500).map(lambda _: os.urandom(100_000))
    blobs.persist(StorageLevel.MEMORY_ONLY).count()
    wait_until(lambda: sc.range(0, numSlices=1).count() == 0 and "no room" in caplog.text)
    assert blobs.map(len).sum() == 150_000_000
    assert elastic.times_computed("fill") == 1


def test_a_graph_is_searched_after_its_executors_have_gone_and_without_its_file(elastic):
    elastic.start(fewest=0)
    random = np.random.default_rng(1)
    size = 20_000
    starts = np.repeat(np.arange(size), 3)
    ends = (starts + np.tile([1, 150, 4000], size) + random.integers(0, 100, 3 * size)) % size
    costs = random.integers(1, 100, 3 * size)
    path = elastic.folder / "links.wel"
    np.savetxt(path, np.column_stack([starts, ends, costs]), "%d")
    expected = csgraph.dijkstra(sparse.csr_array((costs, (starts, ends)), (size, size)), indices=0)

    roads = graph.read(path, directed=True)
    roads.distances(0)
    path.unlink()
    for _ in range(2):
        elastic.shrinks_to(1)
        assert np.array_equal(roads.distances(0).cost, expected)


def test_a_minimum_above_the_maximum_is_refused(elastic):
    with pytest.raises(InputError, match="min is 4, which is more than"):
        elastic.start(fewest=4)
