"""What the comparison with PySpark cannot show: laziness, sampling, limits and shared variables."""

import itertools
import math
import os
import random
import statistics
from collections import Counter
from operator import add
from pathlib import Path

import numpy as np
import pytest
from hibana import AccumulatorParam, InputError, JobError, TaskContext, TaskError


def test_take_stops_an_endless_partition(sc):
    endless = sc.range(2).flatMap(itertools.count)
    assert endless.take(3) == [0, 1, 2]
    assert endless.union(endless).map(str).take(2) == ["0", "1"]
    assert endless.pipe("cat").first() == "0"
    assert sc.range(1000, numSlices=50).filter(lambda x: x % 400 == 399).take(5) == [399, 799]


def test_an_empty_rdd_has_no_first_or_reduction(sc):
    empty = sc.parallelize([], 3)
    assert (empty.isEmpty(), empty.sum(), empty.sortBy(abs).collect()) == (True, 0, [])
    for action in (empty.first, empty.max, lambda: empty.reduce(add)):
        with pytest.raises(ValueError, match="the RDD is empty"):
            action()


def test_long_lineages_need_few_workers(sc):
    mapped = nested = sc.range(4)
    for _ in range(3000):
        mapped = mapped.map(lambda x: x + 1)
    for _ in range(40):
        mapped = mapped.flatMap(lambda x: [x])
    assert mapped.collect() == [3000, 3001, 3002, 3003]
    nested = nested.map(lambda x: {os.getpid()})
    for _ in range(20):
        nested = sc.range(4).zip(nested).map(lambda pair: pair[1] | {os.getpid()})
    assert len(set().union(*nested.collect())) <= 3 * sc.defaultParallelism


def test_a_name_shows_in_the_lineage_whenever_it_was_set(sc):
    kept = sc.range(4).map(abs).cache().setName("kept")
    last = kept.map(abs).setName("midway").filter(bool)
    lineage = last.toDebugString().decode()
    assert ". kept (" in lineage
    assert ". midway > filter of " in lineage
    assert ". last of " in last.setName("last").toDebugString().decode()
    assert last.collect() == [1, 2, 3]


def test_a_list_in_place_of_another_rdd_is_refused_with_the_cure(sc):
    pairs = sc.parallelize([(1, 2)])
    for name in ("join", "cogroup", "subtract", "intersection", "union", "zip", "cartesian"):
        with pytest.raises(TypeError, match=rf"{name} takes an RDD, not list; .* sc\.parallelize"):
            getattr(pairs, name)([(1, 3)])


def test_an_equal_partitioner_spares_the_shuffle(sc):
    pairs = sc.range(50).keyBy(lambda x: x % 5).partitionBy(3).cache()
    joined = pairs.join(pairs.mapValues(abs).reduceByKey(add))
    assert joined.toDebugString().decode().count("shuffle)") == 1
    assert joined.count() == 50


@pytest.mark.parametrize("ascending", [True, False])
def test_a_sort_is_stable_and_even(sc, ascending):
    data = [(random.Random(i).randrange(500), i) for i in range(6000)]
    parts = sc.parallelize(data, 3).sortByKey(ascending, 4).glom().collect()
    assert [*itertools.chain(*parts)] == sorted(data, key=lambda p: p[0], reverse=not ascending)
    assert min(map(len, parts)) > 1000


KINDS_OF_KEYS = {
    "integers": [0, 1, -1, 2**31, -(2**63), 2**63 - 1],
    "long integers": [0, -1, 2**63, -(2**70), True],
    "floats": [0.0, -0.0, 1.5, -1.5, 5e-324, -1e300, math.inf, -math.inf],
    "numbers": [1, 1.0, 0.5, 2**53 + 1, 2.0**53],
    "text": ["", "\0", "a", "a\0", "abcdefgh", "abcdefghi", "abcdefgha"],
    "wide text": ["z", "é", "ÿz", "Āa", "Āb", "😀", "\ud800"],
    "tuples": [(1,), (1, "b"), (1, "a"), (-1, "z"), (2, "")],
    "nested tuples": [(("a", 2), 0), (("a", 1), 1), (("b",), 0)],
    "tuples and none": [(), (1,), (0, 1)],
}  # fmt: skip


@pytest.mark.parametrize("master", ["local[2]"])
@pytest.mark.parametrize("ascending", [True, False])
@pytest.mark.parametrize("kind", KINDS_OF_KEYS)
def test_keys_of_each_kind_are_in_python_s_order(sc, kind, ascending):
    pairs = list(zip(random.Random(1).choices(KINDS_OF_KEYS[kind], k=300), itertools.count()))
    expected = sorted(pairs, key=lambda pair: pair[0], reverse=not ascending)
    assert sc.parallelize(pairs, 2).sortByKey(ascending, 1).collect() == expected


def test_keys_with_no_order_are_an_error(sc):
    for keys in ([1, "a"], [1, (1,)], [(1, None), (1, 2)]):
        with pytest.raises(TaskError, match="'<' not supported"):
            sc.parallelize(keys).sortBy(lambda key: key, numPartitions=1).collect()


def test_a_function_travels_with_its_defaults_cells_and_attributes(sc):
    a, b, c = 1, 20, 300

    def total(n: int, more=4000, *, last=50_000):
        return total(n - 1) if n else (a + b + c + more + last, total.unit, total.__name__)

    total.unit = "m"
    assert sc.range(3, 4).map(total).collect() == [(54_321, "m", "total")]


def test_trees_keep_the_order_of_partitions(sc):
    letters = sc.parallelize("abcdefghijklmnopqrstuvwxyz", 26)
    assert letters.treeReduce(add, 3) == letters.treeAggregate("", add, add) == letters.reduce(add)


def test_samples_follow_their_seed_and_fraction(sc):
    numbers = sc.range(20_000, numSlices=4)
    assert numbers.sample(False, 0.1, 1).collect() == numbers.sample(False, 0.1, 1).collect()
    assert numbers.sample(False, 0.1, 2).count() == pytest.approx(2000, abs=200)
    copies = Counter(numbers.sample(True, 2, 3).countByValue().values())
    assert copies[2] == pytest.approx(20_000 * 2 / math.e**2, abs=300)
    by_key = numbers.keyBy(lambda x: x % 2).sampleByKey(False, {0: 0, 1: 0.5}, 4).countByKey()
    assert by_key == {1: pytest.approx(5000, abs=250)}
    small, large = (part.collect() for part in numbers.randomSplit([1, 3], 5))
    assert sorted(small + large) == list(range(20_000))
    assert len(small) == pytest.approx(5000, abs=300)


def test_take_sample_gives_exactly_so_many(sc):
    assert sorted(sc.range(9).takeSample(False, 20)) == list(range(9))
    assert len(set(sc.range(1000).takeSample(False, 300, 1))) == 300
    again = Counter(sc.range(4).takeSample(True, 4000, 1))
    assert again == dict.fromkeys(range(4), pytest.approx(1000, abs=120))


def test_statistics_match_the_standard_library(sc):
    data = [1e9 + random.Random(i).random() for i in range(500)]
    numbers = sc.parallelize(data, 7)
    assert numbers.sampleStdev() == pytest.approx(statistics.stdev(data))
    assert numbers.variance() == pytest.approx(statistics.pvariance(data))
    assert list(sc.parallelize(np.array([[1, 5], [3, 2]])).stats().max()) == [3, 5]
    estimate = sc.range(90_000).map(lambda x: str(x // 3)).countApproxDistinct(0.01)
    assert estimate == pytest.approx(30_000, rel=0.04)


def test_a_command_filters_each_partition(sc):
    assert sc.range(100_000).pipe("tr 0 x").collect()[-10:-8] == ["9999x", "99991"]
    assert sc.range(100_000, numSlices=2).pipe("head -1").collect() == ["0", "50000"]
    assert sc.range(1, numSlices=1).pipe("sh -c 'printf $A'", {"A": "b"}).collect() == ["b"]
    with pytest.raises(TaskError, match="exit status 1"):
        sc.range(1).pipe("false", checkCode=True).collect()


def test_zip_refuses_unequal_partitions(sc):
    with pytest.raises(InputError, match="partition 0 is longer on the right"):
        sc.range(3, numSlices=1).zip(sc.range(4, numSlices=1)).collect()


def test_a_checkpoint_replaces_the_lineage(sc, tmp_path):
    sc.setCheckpointDir(tmp_path)
    drawn = sc.range(4).map(lambda _: random.random())
    drawn.checkpoint()
    assert not drawn.isCheckpointed()
    assert drawn.map(abs).collect() == drawn.collect()
    assert Path(drawn.getCheckpointFile()).is_relative_to(tmp_path)
    assert b"checkpointed" in drawn.toDebugString()


def test_a_broadcast_is_unpickled_once_in_a_worker(sc):
    table = sc.broadcast({"rows": np.arange(10_000), "inner": sc.broadcast(5)})

    def look(_):
        marker = table.value.setdefault("seen by", os.urandom(8))
        return os.getpid(), marker, table.value["rows"][7] + table.value["inner"].value

    seen = set(sc.range(20, numSlices=20).map(look).collect())
    assert len(seen) == len({process for process, _, _ in seen})
    assert {total for _, _, total in seen} == {12}
    table.destroy()
    with pytest.raises(JobError, match="destroyed"):
        sc.range(1).map(look).collect()


def test_an_operator_adds_to_an_accumulator_once(sc):
    seen = sc.accumulator(0)
    counted = sc.range(100, numSlices=4).map(lambda x: seen.add(1) or x)
    counted.take(3)
    assert seen.value == 3
    counted.count()
    counted.filter(lambda x: seen.add(1000)).collect()
    counted.collect()
    assert seen.value == 100_100
    seen.value = 0
    for _ in range(2):
        counted.foreach(seen.add)
    assert seen.value == 2 * 4950
    with pytest.raises(TaskError, match="only the driver can read an accumulator"):
        counted.map(lambda x: seen.value).collect()


def test_an_accumulator_takes_any_type_with_a_param(sc):
    class Union(AccumulatorParam):
        def zero(self, value):
            return set()

        def addInPlace(self, value1, value2):
            value1 |= value2
            return value1

    keys = sc.accumulator({-1}, Union())
    sc.range(9).keyBy(lambda x: keys.add({x % 3})).groupByKey().count()
    assert keys.value == {-1, 0, 1, 2}


def test_a_task_knows_its_partition(sc):
    assert TaskContext.get() is None
    places = sc.range(3, numSlices=3).map(lambda _: TaskContext.get().partitionId())
    assert places.collect() == [0, 1, 2]


def test_tasks_draw_different_random_numbers(sc):
    from random import random

    draws = sc.range(8, numSlices=8).flatMap(lambda _, more=np.random.rand: (random(), more()))
    assert len(set(draws.collect())) == 16


def test_numpy_starts_no_threads_in_a_worker(sc):
    def new_threads(_):
        before = len(os.listdir("/proc/self/task"))  # noqa: PTH208
        np.ones((300, 300)) @ np.ones((300, 300))
        return len(os.listdir("/proc/self/task")) - before, os.environ["OPENBLAS_NUM_THREADS"]  # noqa: PTH208

    assert set(sc.range(2).map(new_threads).collect()) == {(0, "1")}


def test_what_is_left_out_is_named(sc):
    with pytest.raises(AttributeError, match=r"does not support RDD\.saveAsSequenceFile"):
        sc.range(1).saveAsSequenceFile("out")
    with pytest.raises(AttributeError, match=r"does not support SparkContext\.hadoopFile"):
        sc.hadoopFile("in")
    with pytest.raises(InputError, match="gs:// is no storage that Hibana knows"):
        sc.textFile("gs://bucket/in")
    with pytest.raises(NotImplementedError, match="argument serializer"):
        type(sc)(serializer=None)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("from hibana import BarrierTaskContext", "hibana.BarrierTaskContext"),
        ("from hibana.sql import HiveContext", "hibana.sql.HiveContext"),
        ("from hibana.sql.functions import col, lag", "functions.lag"),
        ("from hibana.sql.types import VariantType", "types.VariantType"),
        ("from hibana.mllib import stat", "hibana.mllib.stat"),
        ("from hibana import streaming", "hibana.streaming"),
        ("import hibana.pandas", "hibana.pandas"),
    ],
)
def test_an_import_of_what_is_left_out_names_it(line, name):
    with pytest.raises(ImportError, match=f"{name}.* not supported"):
        exec(line, {})


def test_data_past_memory_is_grouped_joined_and_sorted(script):
    done = script(
        """
        from operator import add
        from hibana import SparkConf, SparkContext

        sc = SparkContext("local[2]", conf=SparkConf().set("spark.executor.memory", "32m"))
        keys, size = 40_000, 120_000
        pairs = sc.range(size, numSlices=2).map(lambda i: (i * 7919 % keys, f"{i:01000}"))

        def whole(pair):
            return [int(text) * 7919 % keys for text in pair[1]] == [pair[0]] * 3 and (
                list(pair[1]) == sorted(pair[1]))

        print(pairs.groupByKey().filter(whole).count() == keys)
        print(pairs.reduceByKey(add).filter(lambda pair: len(pair[1]) == 3000).count() == keys)
        halves = sc.range(keys // 2, keys * 2).keyBy(abs)
        kinds = halves.fullOuterJoin(pairs).map(lambda p: (p[1][0] is None, p[1][1] is None))
        print(sorted(kinds.countByValue().values()) == [keys, size // 2, size // 2])
        ranked = pairs.sortByKey().map(lambda pair: (pair[0], int(pair[1])))
        print(ranked.collect() == sorted((i * 7919 % keys, i) for i in range(size)))
        statuses = sc.range(8, numSlices=8).map(lambda _: open("/proc/self/status").read())
        print(statuses.map(lambda text: int(text.split("VmHWM:")[1].split()[0])).max())
        """
    )
    *checks, peak_kilobytes = done.stdout.split()
    assert checks == ["True"] * 4
    assert int(peak_kilobytes) < 70_000  # A partition alone is 65 MB.
