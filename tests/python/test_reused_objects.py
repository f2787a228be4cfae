"""Functions that fill one object again and again. PySpark gives the same rows, or wrong ones."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hibana.sql import functions as f

pytestmark = pytest.mark.parametrize("master", ["local[2]"])
SIZE = 5000
NUMBERS = list(range(SIZE))


def refilled(sc, row, numbers=NUMBERS):
    def fill(some):
        for number in some:
            row[0] = number
            yield row

    return sc.parallelize(numbers, 2).mapPartitions(fill)


@pytest.mark.parametrize("row", [[0], {}, np.zeros(1, int)], ids=["list", "dict", "array"])
def test_a_refilled_element_is_collected_cached_and_shuffled_as_it_was(sc, row):
    rows = refilled(sc, row, NUMBERS[:200])
    nested = rows.map(lambda row: (row[0] % 3, {"inner": row}))
    for found in (
        rows,
        rows.map(lambda row: row).cache(),
        rows.sortBy(lambda row: -row[0]),
        nested.groupByKey().values().flatMap(lambda group: [x["inner"] for x in group]),
    ):
        assert sorted(x[0] for x in found.collect()) == NUMBERS[:200]


def test_a_large_element_may_begin_to_change_late(sc):
    numbers = ([0] * 9 + [1, 2, 3]) * 2
    assert [row[0] for row in refilled(sc, [0, "x" * 66_000], numbers).collect()] == numbers


def test_with_a_batch_size_of_one_any_element_may(script, master):
    done = script(f"""
        from hibana import SparkContext

        row = [0]
        numbers = SparkContext("{master}", batchSize=1).range(12, numSlices=1)
        print(numbers.map(lambda x: row.append(row.pop() + (x > 8)) or row).collect()[8:])
    """)
    assert done.stdout == "[[0], [1], [2], [3]]\n"


def test_a_value_is_combined_before_the_next_is_made(sc):
    pairs = refilled(sc, [0]).map(lambda row: (row[0], (row,)))
    sums = pairs.aggregateByKey(0, lambda total, value: total + value[0][0], max)
    assert sums.collectAsMap() == {n: n for n in NUMBERS}


@pytest.mark.parametrize("row", [[0], {}], ids=["list", "dict"])
def test_an_rdd_s_rows_enter_a_frame_as_they_were(spark, sc, row):
    rows = refilled(sc, row).map(lambda row: (row[0], row))
    schema = "n long, inner " + ("array<long>" if row else "map<long,long>")
    assert spark.createDataFrame(rows, schema).filter("n = inner[0]").count() == SIZE
    assert [x[0] for x in refilled(sc, [0]).toDF(["n"]).collect()] == NUMBERS


def test_a_udf_and_map_in_arrow_may_refill_their_result(spark):
    box, buffer = [0], np.zeros(1, int)

    def boxed(number):
        box[0] = number
        return box

    def batches(_):
        for buffer[0] in range(4):
            yield pa.record_batch({"n": buffer})

    numbers = spark.range(4, numPartitions=1)
    expected = [(0,), (1,), (2,), (3,)]
    assert numbers.select(f.udf(boxed, "array<long>")("id")[0]).collect() == expected
    assert sorted(numbers.mapInArrow(batches, "n long").distinct().collect()) == expected


def test_a_frame_keeps_what_an_array_or_table_held(spark):
    array, table = np.zeros(1, int), pd.DataFrame({"n": [0]})
    frames = [spark.createDataFrame(data) for data in (array, table)]
    array[0] = table.iloc[0, 0] = 7
    assert [frame.collect() for frame in frames] == [[(0,)]] * 2
