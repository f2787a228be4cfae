"""What may be an element or a key, and what becomes of it on its way."""

import datetime
import enum
import math
import random
import re
from collections import Counter, namedtuple
from decimal import Decimal
from fractions import Fraction
from operator import add

import numpy as np
import pyarrow as pa
import pytest
from hibana import InputError, StorageLevel, TaskError

Pair = namedtuple("Pair", "left right")


class Colour(enum.IntEnum):
    RED = 1


VALUES = [
    *(None, True, False, 0, -1, 2**31, -(2**31) - 1, 2**63 - 1, -(2**63), 2**63, -0.0, math.inf),
    *("", "é漢😀", "\0", "\ud800", "x" * 254, "x" * 255, "é" * 200_000, b"", b"\xff" * 255),
    *((), tuple(range(256)), ((((((((1,),),),),),),),), [1, ("a", [2])], {"a": {1}}),
    *(Pair(1, [2]), Colour.RED, Decimal("1.10"), bytearray(b"ab"), 1j, range(3)),
]


def test_values_come_back_as_they_were(sc):
    moved = sc.parallelize(enumerate(VALUES), 3).partitionBy(4).cache().sortByKey().values()
    assert [(type(x), repr(x)) for x in moved.collect()] == [(type(x), repr(x)) for x in VALUES]


def test_an_element_may_hold_itself_or_a_function(sc):
    ring = []
    ring.append(ring)
    [(back, function)] = sc.parallelize([ring]).map(lambda x: (x, lambda: 7)).collect()
    assert back[0] is back
    assert function() == 7


def test_a_tuple_that_is_dropped_leaves_no_trace_in_the_next(sc):
    rows = [(n, (n / 2,)) if n % 7 else (n,) * (n % 3) for n in range(100)]
    some = sc.parallelize(rows).filter(lambda row: row and row[0] % 2)
    assert some.glom().reduce(add) == [row for row in rows if row and row[0] % 2]
    assert sc.parallelize(rows).map(hash).collect() == list(map(hash, rows))


def test_equal_numbers_are_one_key(sc):
    ones = [1, 1.0, True, Decimal(1), Fraction(1), np.int64(1), np.float32(1), 1 + 0j]
    keys = [*ones, *((one, None) for one in ones), Pair(1, None), None, None]
    counts = sc.parallelize(keys, len(keys)).map(lambda key: (key, 1)).reduceByKey(add, 13)
    assert len(counts.collect()) == 3
    assert counts.collectAsMap() == {1: 8, (1, None): 9, None: 2}


def test_all_workers_send_a_key_to_one_place(sc):
    keys = ["a", b"a", ("a", 1), frozenset("abc"), datetime.date(2000, 1, 2), int, Pair, len]
    counts = sc.range(8, numSlices=8).flatMap(lambda _: [(k, 1) for k in keys]).reduceByKey(add, 11)
    assert Counter(counts.values().collect()) == {8: len(keys)}
    assert [counts.lookup(key) for key in keys] == [[8]] * len(keys)


def test_a_shuffle_needs_pairs_with_hashable_keys(sc):
    assert sc.parallelize([["a", 1]]).partitionBy(2).collect() == [("a", 1)]
    with pytest.raises(TaskError, match="unhashable type: 'list'"):
        sc.parallelize([([1], 2)]).partitionBy(2).collect()


@pytest.mark.parametrize("master", ["local[2]"])
@pytest.mark.parametrize(
    ("element", "method", "arguments"),
    [
        (3, "reduceByKey", [add]),
        ((1, 2, 3), "groupByKey", []),
        ("abc", "partitionBy", [2]),
        ([1, 2, 3], "partitionBy", [2, int]),
        (None, "keys", []),
        ((1,), "values", []),
        (3, "mapValues", [abs]),
        (3, "flatMapValues", [list]),
        (3, "sortByKey", []),
        (3, "sampleByKey", [False, {}]),
    ],
)
def test_what_is_no_pair_is_named_with_its_operator(sc, element, method, arguments):
    shown = re.escape(f"(key, value) pair, not the {type(element).__name__} {element!r}; make")
    with pytest.raises(TaskError, match=f"of {method}.* threw TypeError: expected a {shown}"):
        getattr(sc.parallelize([element]), method)(*arguments).collect()


@pytest.mark.parametrize("level", ["MEMORY_ONLY", "DISK_ONLY", "MEMORY_AND_DISK_2"])
def test_a_cache_is_filled_once_and_no_task_can_change_it(sc, level):
    def spoil(element):
        element[0].append(0)
        element[1][:] = 0

    made = sc.range(4).map(lambda _: ([random.random()], np.random.rand(5000)))
    made.persist(getattr(StorageLevel, level))
    before = made.collect()
    first = [(list(numbers), array.sum()) for numbers, array in before]
    made.foreach(spoil)
    spoil(before[0])
    assert made.map(lambda x: (x[0], x[1].sum())).collect() == first
    assert made.unpersist().map(lambda x: (x[0], x[1].sum())).collect() != first


def test_large_arrays_and_tables_are_shuffled_whole(sc):
    numbers = np.arange(300_000).reshape(500, 600)
    values = [numbers, numbers.T, numbers[::2, ::3], pa.table({"x": numbers.ravel()})]
    back = dict(sc.parallelize(enumerate(values), 2).partitionBy(3).collect())
    assert all(np.array_equal(back[i], values[i]) for i in range(3))
    assert back[3].equals(values[3])


def test_a_range_is_never_stored(sc):
    assert sc.parallelize(range(10**30, 0, -7)).filter(lambda x: x % 2).take(1) == [10**30 - 7]
    assert sc.range(10, numSlices=4).glom().collect() == [[0, 1], [2, 3, 4], [5, 6], [7, 8, 9]]


def test_text_files_are_read_as_spark_reads_them(sc, write, tmp_path):
    write("in/a.txt", "\ufeffone\r\ntwo\rthree\n")
    write("in/_SUCCESS", "not this")
    assert sc.textFile(f"file://{tmp_path}/in").collect() == ["one", "two", "three"]
    assert sc.textFile(tmp_path / "in/*.txt", use_unicode=False).first() == b"one"
    assert sc.wholeTextFiles(tmp_path / "in").values().collect() == ["one\r\ntwo\rthree\n"]
    with pytest.raises(InputError, match="absent"):
        sc.textFile(tmp_path / "absent")


def test_binary_files_are_read_whole_or_as_records(sc, write):
    path = write("data.bin", b"\0\1\2\3")
    assert sc.binaryFiles(path.parent).collect() == [(str(path), b"\0\1\2\3")]
    assert sc.binaryFiles(f"{path.parent}/./{path.name}").keys().collect() == [str(path)]
    assert sc.binaryRecords(path, 2).collect() == [b"\0\1", b"\2\3"]
    with pytest.raises(InputError, match="no multiple of the record length, 3"):
        sc.binaryRecords(path, 3).collect()


def test_pickle_files_keep_elements_and_partitions(sc, tmp_path):
    saved = sc.parallelize(VALUES, 3) + sc.emptyRDD()
    saved.saveAsPickleFile(tmp_path / "out")
    assert sc.pickleFile(tmp_path / "out").glom().collect() == saved.glom().collect()
    with pytest.raises(InputError, match="exists"):
        saved.saveAsPickleFile(tmp_path / "out")
    part = tmp_path / "out" / "part-00000"
    part.write_bytes(part.read_bytes()[:-3])
    with pytest.raises(InputError, match="part-00000: the file is damaged"):
        sc.pickleFile(tmp_path / "out").count()


def test_a_failed_save_leaves_nothing(sc, tmp_path):
    with pytest.raises(TaskError, match="ZeroDivisionError"):
        sc.range(-5, 5).map(lambda x: 1 / x).saveAsTextFile(tmp_path / "out")
    assert list(tmp_path.iterdir()) == []
