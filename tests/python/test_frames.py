"""DataFrames as tutorials use them, on threads and on executor processes."""

import datetime
import decimal
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hibana.errors import AnalysisException, InputError, TaskError
from hibana.sql import DataFrame, Row, SparkSession, SQLContext, Window
from hibana.sql import functions as f


@pytest.fixture
def people(spark):
    rows = [("Ann", 34, "Oslo"), ("Bo", 28, "Wien"), ("Cy", None, "Oslo"), ("Di", 45, None)]
    return spark.createDataFrame(rows, ["name", "age", "city"])


def test_a_pyspark_script_runs_with_only_its_import_changed(script, master, tmp_path):
    (tmp_path / "people.csv").write_text("name,age\nAnn,34\nBo,28\nCy,\n")
    done = script(f"""
        from hibana.sql import SparkSession

        with SparkSession.builder.appName("people").master("{master}").getOrCreate() as spark:
            df = spark.read.csv("people.csv", header=True, inferSchema=True)
            print(df.filter(df["age"] > 30).select("name", "age").collect())
            for name in ("old", "new"):
                out = spark.createDataFrame([(name, 1), (None, 2)], ["name", "n"])
                out.write.mode("overwrite").json("out")
    """)
    assert (done.stdout, done.stderr) == ("[Row(name='Ann', age=34)]\n", "")
    parts = sorted((tmp_path / "out").glob("part-*.json"))
    assert "".join(part.read_text() for part in parts) == '{"name":"new","n":1}\n{"n":2}\n'


def test_the_builder_gives_the_running_session_its_settings(spark):
    again = SparkSession.builder.config("spark.sql.ansi.enabled", False).getOrCreate()
    assert again is spark
    assert spark.conf.get("spark.sql.ansi.enabled") == "false"
    with pytest.raises(InputError, match="timeZone cannot be 'Mars'"):
        spark.conf.set("spark.sql.session.timeZone", "Mars")


@pytest.mark.parametrize("threshold", ["-1", "10m"])
def test_shuffles_of_many_batches_agree_with_pandas(spark, threshold):
    spark.conf.set("spark.sql.shuffle.partitions", 3)
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", threshold)
    chance = np.random.default_rng(1)
    left = pd.DataFrame({"k": chance.integers(0, 5000, 300_000), "x": chance.random(300_000)})
    right = pd.DataFrame({"k": range(0, 6000, 2), "name": [f"n{n % 700}" for n in range(3000)]})
    joined = spark.createDataFrame(left).join(spark.createDataFrame(right), "k", "left")
    found = joined.groupBy("name").agg(f.count("*").alias("n"), f.stddev("x").alias("s"))
    groups = left.merge(right, how="left").groupby("name", dropna=False)["x"]
    expected = groups.agg(n="size", s="std").reset_index()
    pd.testing.assert_frame_equal(found.orderBy(f.asc_nulls_last("name")).toPandas(), expected)
    in_order = spark.createDataFrame(left).orderBy(f.desc("k"), "x").toPandas()
    best = spark.createDataFrame(left).coalesce(1).orderBy(f.desc("k"), "x").limit(99).toPandas()
    assert best.equals(in_order[:99])
    assert in_order.equals(left.sort_values(["k", "x"], ascending=[False, True], ignore_index=True))


def test_random_splits_are_disjoint_whole_and_repeatable(spark):
    numbers = spark.range(20_000, numPartitions=3).withColumn("half", f.col("id") % 2)
    train, test = numbers.distinct().randomSplit([4, 1], seed=7)
    ids = [part.select("id").toArrow()["id"].to_pylist() for part in (train, test)]
    assert sorted(ids[0] + ids[1]) == list(range(20_000))
    assert 3700 < len(ids[1]) == test.count() < 4300
    assert [row.id for row in test.collect()] == ids[1]
    assert 1800 < numbers.sample(0.1, 3).count() == numbers.sample(False, 0.1, 3).count() < 2200


def test_a_cached_frame_is_computed_once_until_it_is_dropped(spark, tmp_path):
    log = tmp_path / "calls"

    @f.udf("long")
    def noted(number):
        with log.open("a") as file:
            file.write("x")
        return number

    frame = spark.range(5).select(noted("id").alias("n")).cache()
    assert (frame.count(), frame.agg(f.sum("n")).first()[0]) == (5, 10)
    assert log.read_text() == "x" * 5
    frame.unpersist().collect()
    assert log.read_text() == "x" * 10


def test_values_of_every_type_come_back_from_rows_rdds_pandas_and_arrow(spark):
    row = Row(
        day=datetime.date(2020, 2, 29),
        time=datetime.datetime(2020, 2, 29, 1, 2, 3, 4),
        price=decimal.Decimal("1.5"),
        data=b"\0",
        tags={"a": [1, None]},
        best=[Row(item="x", score=0.5)],
    )
    frame = spark.createDataFrame([row])
    assert frame.collect() == frame.rdd.collect() == [row]
    assert frame.first().best[0].item == "x"
    assert frame.rdd.toDF().collect() == spark.createDataFrame(frame.toArrow()).collect() == [row]
    flat = frame.drop("tags")
    assert spark.createDataFrame(flat.toPandas(), flat.schema).collect() == flat.collect()


def test_map_in_arrow_gets_named_batches_and_casts_what_it_returns(people):
    def lengths(batches):
        for batch in batches:
            yield pa.record_batch({"n": pc.utf8_length(batch["name"])})

    assert people.mapInArrow(lengths, "n long").toArrow() == pa.table({"n": [3, 2, 2, 2]})


def test_partitions_follow_repartition_and_coalesce(spark):
    spread = spark.range(10, numPartitions=1).repartition(5)
    assert spread.rdd.glom().map(len).collect() == [2] * 5
    assert spread.coalesce(2).rdd.getNumPartitions() == 2
    assert spread.select(f.monotonically_increasing_id()).distinct().count() == 10


def test_frames_built_in_long_loops_run(spark):
    frame = spark.range(2)
    for _ in range(1500):
        frame = frame.withColumn("id", f.col("id") + 1)
    assert frame.collect() == [(1500,), (1501,)]
    assert reduce(DataFrame.union, [spark.range(1, numPartitions=1)] * 60).count() == 60


def test_show_keeps_control_characters_from_the_terminal(spark, capsys):
    spark.createDataFrame([("\x1b[2J\n\x9b",)], ["\x1b"]).show(truncate=False)
    assert capsys.readouterr().out.splitlines()[1:4:2] == [
        r"|\x1b             |",
        r"|\x1b[2J\n\xc2\x9b|",
    ]


def test_an_exception_in_a_udf_arrives_with_its_traceback(people):
    with pytest.raises(TaskError, match=r"(?s)TypeError.*lambda age: age \+ 1"):
        people.select(f.udf(lambda age: age + 1)("age")).collect()


@pytest.mark.parametrize("master", ["local[2]"])
@pytest.mark.parametrize(
    ("function", "kind", "message"),
    [
        (abs, "int", r"called as abs\(None\)\. A null arrives as None"),
        (str, "int", "the udf str returned the str '34', but its returnType is int"),
        (lambda age: (age or 0) << 26, "int", "returned the int 2281701376, but"),
        (lambda age: age, "array<int>", "returned the int 34, but its returnType is array<int>"),
        (lambda age: (age, 1), "n int", r"returned the tuple \(34, 1\), but"),
        (lambda age: next(iter(())), "int", "StopIteration"),
    ],
)
def test_a_udf_that_fails_is_named_with_its_value(people, function, kind, message):
    with pytest.raises(TaskError, match=message):
        people.coalesce(1).select(f.udf(function, kind)("age")).collect()


def test_explain_prints_the_plan_and_runs_no_job(people, capsys):
    failing = people.select(f.udf(lambda age: 1 / 0)("age").alias("name")).limit(2)
    people.filter("age > 30").join(failing, "name").orderBy("age").explain(True)
    assert capsys.readouterr().out.splitlines() == [
        "== Physical Plan ==",
        "Sort",
        "+- Join inner, the second side broadcast",
        "   +- Filter (age > 30)",
        "      Scan local rows",
        "   +- Limit 2",
        "      +- Project <lambda>(age) AS name",
        "         Scan local rows",
        "",
    ]


def test_an_sql_context_stands_for_the_session(spark, sc):
    old = SQLContext(sc)
    old.setConf("spark.sql.shuffle.partitions", 3)
    assert spark.conf.get("spark.sql.shuffle.partitions") == "3"
    assert old.createDataFrame([(1,)], ["n"]).collect() == [Row(n=1)]
    with pytest.raises(AttributeError, match=r"SQLContext\.tables .* not supported"):
        old.tables()


@pytest.mark.parametrize(
    ("act", "error", "message"),
    [
        (lambda df: df.select("agee"), AnalysisException, "no column 'agee'.*'age'"),
        (lambda df: df.join(df.alias("b"), "name").select("age"), AnalysisException, "ambiguous"),
        (lambda df: df.filter(df.age > 1 and df.age < 9), ValueError, "write &"),
        (lambda df: df.filter("age >"), AnalysisException, "not an SQL expression"),
        (lambda df: df.filter("age in (select 1)"), NotImplementedError, "SELECT 1"),
        (lambda df: df.selectExpr("cast(age as interval)"), NotImplementedError, "CAST"),
        (lambda df: df.replace(1, "a"), ValueError, "all numbers, all bools or all text"),
        (lambda df: df.sparkSession.sql("select 1"), NotImplementedError, "spark.sql"),
        (lambda df: df.sparkSession.readStream, NotImplementedError, "readStream"),
        (lambda df: Window.partitionBy("city"), NotImplementedError, "Window.partitionBy"),
        (lambda df: f.sum("age").over(None), NotImplementedError, "Column.over"),
        (lambda df: f.row_number(), AttributeError, "functions.row_number"),
        (lambda df: df.groupBy().pivot("city"), AttributeError, "GroupedData.pivot"),
        (lambda df: df.cube("city"), AttributeError, "cube"),
        (lambda df: df.write.format("orc").save("x"), NotImplementedError, "orc"),
        (lambda df: df.write.csv("x", bogus=1), NotImplementedError, "option bogus"),
        (lambda df: df.sparkSession.createDataFrame([(1.5,)], "n int"), TypeError, "'n'.*1.5"),
        (lambda df: df.sparkSession.createDataFrame([(1,), (1, 2)]), InputError, "2 values"),
    ],
)
@pytest.mark.parametrize("master", ["local[2]"])
def test_mistakes_and_what_is_not_supported_are_named(people, act, error, message):
    with pytest.raises(error, match=message):
        act(people)


def test_a_pandas_column_of_mixed_types_is_named(spark):
    with pytest.raises(InputError, match="column 'zip'"):
        spark.createDataFrame(pd.DataFrame({"zip": [1, "x"]}), verifySchema=False)
