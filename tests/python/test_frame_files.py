"""DataFrames in CSV, JSON lines and Parquet."""

import csv
import datetime
import gzip
import io
import os
import random
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hibana.errors import AnalysisException, InputError, TaskError
from hibana.sql import functions as f

on_threads = pytest.mark.parametrize("master", ["local[2]"])
CLEAN = 'name,age\n"Zoë, B",34\n"say ""hi""",\n'
PEOPLE = [("Zoë, B", 34), ('say "hi"', None)]
SCHEMA = "id long, text string, x double, day date, time timestamp"
TIME = datetime.datetime(2020, 2, 29, 1, 2, 3, 4000)
ROWS = [
    (1, 'a,"b"\n\\ ü\t', 1e-7, TIME.date(), TIME),
    (2, None, None, None, None),
    (3, " c ", -12.0, TIME.date(), TIME.replace(microsecond=5)),
]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_csv(spark, data, **options):
    Path("in.csv").write_bytes(data)
    return spark.read.csv("in.csv", **{"header": True, "inferSchema": True, **options})


@on_threads
@pytest.mark.parametrize(
    ("data", "options"),
    [
        (CLEAN.encode("utf-8-sig"), {}),
        (CLEAN.encode("utf-16"), {}),
        (CLEAN.encode("cp1252"), {"encoding": "windows-1252"}),
        (CLEAN.replace("\n", "\r\n").encode(), {}),
        (CLEAN.replace("\n", "\r").encode(), {}),
        (CLEAN.rstrip().encode(), {}),
        (f"\n{CLEAN}  \n\n".encode(), {}),
        (CLEAN.replace("34", "34,").encode(), {}),
        (CLEAN.replace('""hi""', r"\"hi\"").encode(), {}),
        (gzip.compress(CLEAN[:12].encode()) + gzip.compress(CLEAN[12:].encode()), {}),
        (pa.compress(CLEAN.encode(), "zstd", asbytes=True), {}),
    ],
    ids=range(11),
)
def test_a_csv_as_people_save_it_gives_the_clean_files_rows(spark, data, options):
    frame = read_csv(spark, data, **options)
    assert (frame.dtypes, frame.collect()) == ([("name", "string"), ("age", "int")], PEOPLE)


@on_threads
@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b'a,b\n"1\n2",3\n\n4\n', {}, "in.csv:5: the row has 1 fields, not 2"),
        (b"a,b\r\n1,2\r\n1,2,3\r\n", {}, "in.csv:3: the row has 3 fields"),
        (b'a,b\n1,2\n"3,4\n5,"6"\n', {}, "in.csv:3: a quote is not closed"),
        (b"a,b\n1,2\n\xe9,2\n", {}, "in.csv:3: the text is not UTF-8"),
        (b"Sales,,\na,b,c\n", {}, "in.csv:1: the row looks like a title"),
        (b"a;b\n1;2\n", {}, "in.csv:1: .*pass sep=';'"),
        (b"a\n1\nx\n", {"schema": "a int"}, "in.csv:3: column 'a': 'x' is no int"),
        (b"a,b\n1,2\n", {"schema": "b int, a int"}, "in.csv:1: .*in that order"),
        (gzip.compress(CLEAN.encode())[:-12], {}, "in.csv: .*(cut off|cannot be read)"),
    ],
    ids=range(9),
)
def test_a_bad_csv_is_refused_with_its_line(spark, data, options, message):
    with pytest.raises(InputError, match=message):
        read_csv(spark, data, **options).collect()


def test_a_large_csv_is_split_between_rows_and_typed_by_all_of_them(spark):
    chance, text = random.Random(1), io.StringIO()
    notes = ["\n".join(chance.choices(["1,2", '"', '",', "x" * 200], k=20)) for _ in range(50)]
    rows = [(n, chance.choice(notes)) for n in range(10_000)] + [(0.5, "last")]
    csv.writer(text).writerows([("n", "note"), *rows])
    frame = read_csv(spark, text.getvalue().encode())
    assert frame.rdd.getNumPartitions() > 1
    assert (frame.dtypes[0], frame.collect()) == (("n", "double"), rows)
    lines = text.getvalue().count("\n")
    with pytest.raises(InputError, match=f"in.csv:{lines + 1}: the row has 3"):
        read_csv(spark, text.getvalue().encode() + b"1,2,3\n")


@on_threads
def test_standard_csv_full_of_backslashes_reads_back(spark):
    chance = random.Random(2)
    texts = ["".join(chance.choices('\\\\"",\nx', k=chance.randint(1, 5))) for _ in range(4000)]
    rows = list(zip(texts[::2], texts[1::2], strict=True))
    with Path("theirs.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    spark.createDataFrame(rows, ["a", "b"]).write.csv("ours")
    for path in ("theirs.csv", "ours"):
        assert spark.read.csv(path).collect() == rows


@on_threads
def test_two_backslashes_in_quotes_need_a_sign_of_their_writer(spark):
    top = b"a,b\n" + b"x,y\n" * 10_000 + b'"c,\\\\d",e\n'
    assert read_csv(spark, top + b'"5\\" nail",f\n').collect()[-2][0] == r"c,\d"
    assert read_csv(spark, top + b'"5"" nail",f\n').collect()[-2][0] == r"c,\\d"
    with pytest.raises(InputError, match=r"in.csv:10002: .* pass escape="):
        read_csv(spark, top).collect()
    assert spark.read.csv("in.csv", escape='"').collect()[-1][0] == r"c,\\d"
    spark.createDataFrame([(r"c,\\d",)]).write.csv("ours")
    assert spark.read.csv("ours").collect() == [(r"c,\\d",)]


@on_threads
@pytest.mark.parametrize("seed", range(8))
def test_a_renamed_part_reads_back_here_and_elsewhere(spark, seed):
    chance = random.Random(seed)
    pieces = ["\\\\", ",", "x", "\n", *(['"', "\\", " "] if seed % 2 else [])]
    texts = ["," + "".join(chance.choices(pieces, k=3)) for _ in range(10)]
    rows = [("\ufeff", r"a,\\b"), *zip(texts[::2], texts[1::2], strict=True)]
    header = seed < 4
    if not header:
        rows += [(" padded", ","), ("y", "z")]
    spark.createDataFrame(rows, ["a", "b"]).coalesce(1).write.csv("ours", header=header)
    (part,) = Path("ours").glob("*.csv")
    part.rename("renamed.csv")
    assert spark.read.csv("renamed.csv", header=header).collect() == rows
    with Path("renamed.csv").open(newline="") as file:
        assert list(map(tuple, csv.reader(file)))[header:] == rows


@on_threads
def test_a_field_may_end_with_a_quote_that_a_backslash_escapes(spark):
    text = b'a,b\n"12\\"",x\ny,",z"\n"13\\"",x\ny,"z"\ny,"14\\""\n'
    rows = [('12"', "x"), ("y", ",z"), ('13"', "x"), ("y", "z"), ("y", '14"')]
    assert read_csv(spark, text).collect() == rows


@on_threads
def test_the_files_of_a_glob_are_matched_by_their_headers(spark):
    for name, text in {
        "1.csv": "a,b\n1,2\n",
        "2.csv": "b,a\n4,3\n",
        "3.csv": "",
        "x": "c,d\n5,6",
    }.items():
        Path(name).write_text(text)
    assert spark.read.csv("*.csv", header=True).collect() == [("1", "2"), ("3", "4")]
    with pytest.raises(InputError, match="x:1: the header is"):
        spark.read.csv(["1.csv", "x"], header=True).collect()
    with pytest.raises(AnalysisException, match=r"\*.tsv: no file matches"):
        spark.read.csv("*.tsv")


@on_threads
@pytest.mark.parametrize(
    ("text", "schema", "message"),
    [
        ('{"a": 1}\n\n{"a": }\n', None, "in.json:3: the text is not JSON"),
        ('[\n{"a": 1}\n]', None, "in.json:1: .*multiLine=True"),
        ('{"a": 1}\r\n{"a": 1.5}', "a long", "in.json:2: column 'a': 1.5 is no bigint"),
    ],
)
def test_bad_json_is_refused_with_its_line(spark, text, schema, message):
    Path("in.json").write_text(text, newline="")
    with pytest.raises(InputError, match=message):
        spark.read.json("in.json", schema).collect()


@on_threads
def test_text_is_read_by_lines(spark):
    Path("in.txt").write_bytes(b'\xef\xbb\xbfa,"\r\n\nb\rc')
    assert [row.value for row in spark.read.text("in.txt").collect()] == ['a,"', "", "b", "c"]


def test_parquet_is_read_by_row_group_and_only_for_the_needed_columns(spark):
    table = pa.table({"n": pa.arange(0, 600_000), "m": pa.arange(0, 600_000)})
    pq.write_table(table, "in.parquet", row_group_size=100_000, write_page_checksum=True)
    with Path("in.parquet").open("r+b") as file:
        file.seek(pq.read_metadata("in.parquet").row_group(5).column(1).data_page_offset + 200)
        file.write(b"damage")
    frame = spark.read.parquet("in.parquet")
    assert frame.select("n").rdd.getNumPartitions() > 1
    assert (frame.count(), frame.agg(f.max("n")).first()[0]) == (600_000, 599_999)
    with pytest.raises(InputError, match=r"in\.parquet: cannot be read as Parquet"):
        frame.agg(f.max("m")).collect()


@on_threads
def test_repeated_numbers_are_spelt_as_single_ones_are(spark):
    numbers = pa.table({"n": range(5000), "x": [-0.0, 0.0, None, 1e7, 0.25] * 1000})
    spark.createDataFrame(numbers).coalesce(1).write.csv("out")
    [part] = Path("out").glob("part-*")
    assert part.read_text().endswith("4995,-0.0\n4996,0.0\n4997,\n4998,1.0E7\n4999,0.25\n")


@pytest.mark.parametrize("kind", ["csv", "json", "parquet"])
def test_partition_folders_read_back_as_columns(spark, kind):
    rows = [(1, "a/b=%", 2020), (2, None, 2021), (3, "..", 2020)]
    frame = spark.createDataFrame(rows, "n long, key string, year int")
    options = {"header": True} if kind == "csv" else {}
    frame.write.partitionBy("key", "year").save("out", kind, **options)
    assert Path("out/key=a%2Fb%3D%25/year=2020").is_dir()
    back = spark.read.load("out", kind, **options, **({"inferSchema": True} if options else {}))
    assert (back.dtypes[1:], back.orderBy("n").collect()) == (frame.dtypes[1:], rows)


def test_each_mode_does_what_it_says(spark):
    def saved():
        return sorted(row.id for row in spark.read.parquet("out").collect())

    spark.range(2).write.parquet("out")
    with pytest.raises(AnalysisException, match="out: already exists"):
        spark.range(5).write.parquet("out")
    spark.range(5).write.mode("ignore").parquet("out")
    spark.range(1).write.mode("append").parquet("out")
    assert saved() == [0, 0, 1]
    old = spark.read.parquet("out")
    old.select((old.id + 1).alias("id")).write.mode("overwrite").parquet("out")
    assert saved() == [1, 1, 2]
    with pytest.raises(InputError, match="changed since the DataFrame was made"):
        old.collect()
    spark.range(0).write.mode("overwrite").parquet("out")
    assert saved() == []
    with pytest.raises(InputError, match="holds the working folder"):
        spark.range(1).write.mode("overwrite").parquet(".")


@pytest.mark.parametrize("mode", ["overwrite", "append"])
def test_a_failed_job_leaves_the_old_output_as_it_was(spark, mode):
    spark.range(3).write.json("out")
    before = sorted(Path().rglob("*"))
    failing = spark.range(10).select(f.udf(lambda n: 1 // (n - 9))("id"))
    with pytest.raises(TaskError, match="ZeroDivisionError"):
        failing.write.mode(mode).json("out")
    assert sorted(Path().rglob("*")) == before


@pytest.mark.parametrize("master", ["local-cluster[2,1,2048]"])
def test_an_attempt_that_dies_half_way_adds_no_rows(spark, tmp_path):
    def dying_once(batches):
        yield from batches
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)

    spark.range(600_000, numPartitions=1).mapInArrow(dying_once, "id long").write.csv("out")
    assert sorted(path.name for path in Path().iterdir()) == ["died", "out"]
    assert spark.read.csv("out").count() == 600_000


@on_threads
@pytest.mark.parametrize("kind", ["csv", "json", "parquet"])
def test_spark_and_hibana_read_each_others_files(spark, real_spark, tmp_path, kind):
    ours, theirs = str(tmp_path / "ours"), str(tmp_path / "theirs")
    is_csv = kind == "csv"
    spark.createDataFrame(ROWS, SCHEMA).write.save(ours, kind)
    options = {"multiLine": True, "escape": '"'} if is_csv else {}
    read = real_spark.read.load(ours, kind, SCHEMA, **options)
    assert sorted(read.collect()) == ROWS
    read.write.save(theirs, kind)
    expected = real_spark.read.load(theirs, kind, SCHEMA, **({"multiLine": True} if is_csv else {}))
    assert sorted(spark.read.load(theirs, kind, SCHEMA).collect()) == sorted(expected.collect())


@on_threads
@pytest.mark.parametrize("kind", ["csv", "json", "parquet"])
def test_pandas_duckdb_and_hibana_read_each_others_files(spark, kind):
    rows = [row[:3] for row in ROWS]
    options = {"header": True} if kind == "csv" else {}
    frame = spark.createDataFrame(rows, "id long, text string, x double")
    frame.coalesce(1).write.save("ours", kind, **options)
    [part] = Path("ours").glob("part-*")
    by_duckdb = duckdb.sql(f"select id, text, x from read_{kind}('{part}')")
    assert by_duckdb.fetchall() == rows
    by_duckdb.query("t", f"copy t to 'duck' (format {kind})")
    lines = {"lines": True, "orient": "records"} if kind == "json" else {}
    by_pandas = getattr(pd, f"read_{kind}")(part, **lines)
    pd.testing.assert_frame_equal(by_pandas, frame.toPandas())
    getattr(by_pandas, f"to_{kind}")("panda", index=False, **lines)
    for name in ("duck", "panda"):
        assert spark.read.load(name, kind, frame.schema, **options).collect() == rows


@on_threads
@pytest.mark.parametrize("sep", ["::", "|~|", "§"])
def test_a_separator_may_be_several_bytes(spark, sep):
    text = 'id;"a;b"\n1;Up: Two\n2;"x;y"\n3;\n4;z:'.replace(";", sep)
    frame = read_csv(spark, text.encode(), sep=sep)
    assert frame.columns == ["id", f"a{sep}b"]
    assert frame.collect() == [(1, "Up: Two"), (2, f"x{sep}y"), (3, None), (4, "z:")]
    with pytest.raises(InputError, match=r"in\.csv:6: the row has 3 fields"):
        read_csv(spark, f"{text}\n5{sep}6{sep}7".encode(), sep=sep).collect()
    with pytest.raises(InputError, match="cannot split text"):
        read_csv(spark, f"a{sep}b\x1fc".encode(), sep=sep)


@on_threads
@pytest.mark.parametrize("lead", range(4))
def test_a_long_separator_is_found_across_blocks(spark, lead):
    rows = (1 << 22) // 4 + 9
    frame = read_csv(spark, b"a::b" + b"b" * lead + b"\n" + b"::1\n" * rows, sep="::")
    assert frame.agg(f.count("a"), f.sum(frame.columns[1])).first() == (0, rows)


@on_threads
@pytest.mark.parametrize(("old", "new"), [(["a"], []), ([], ["a"]), (["a", "b"], ["b", "a"])])
def test_an_append_with_other_folders_is_refused(spark, old, new):
    frame = spark.createDataFrame([(1, 2, 3)], ["a", "b", "c"])
    frame.write.partitionBy(old).parquet("out")
    with pytest.raises(AnalysisException, match="partitionBy"):
        frame.write.partitionBy(new).mode("append").parquet("out")
    frame.write.partitionBy(old).mode("append").parquet("out")
    assert spark.read.parquet("out").select("a", "b", "c").collect() == [(1, 2, 3)] * 2


@on_threads
@pytest.mark.parametrize(
    ("old", "new", "columns", "message"),
    [
        ({"format": "parquet"}, {"format": "json"}, ["id"], r"\.parquet: is not json"),
        ({"format": "json", "compression": "gzip"}, {"format": "csv"}, ["id"], "is not csv"),
        ({"format": "csv"}, {"format": "parquet"}, ["id"], "is not parquet"),
        ({}, {}, ["'x' as ID"], "the column 'id' is bigint, not string"),
        ({"format": "csv"}, {"format": "csv"}, ["id", "1"], "has 1 fields in a row, not 2"),
        ({"format": "csv", "header": True}, {"format": "csv"}, ["id"], "has a header"),
        ({"format": "csv"}, {"format": "csv", "header": True}, ["id"], "not the header"),
    ],
)
def test_an_append_that_could_not_be_read_back_is_refused(spark, old, new, columns, message):
    spark.range(2).write.save("out", **old)
    before = sorted(Path().rglob("*"))
    with pytest.raises(AnalysisException, match=message):
        spark.range(2).selectExpr(columns).write.save("out", mode="append", **new)
    assert sorted(Path().rglob("*")) == before


@on_threads
@pytest.mark.parametrize("kind", ["csv", "json", "parquet"])
def test_an_append_may_have_another_order_and_wider_numbers(spark, kind):
    options = {"header": True, "sep": ";"} if kind == "csv" else {}
    Path("out").mkdir()
    for row, schema in (((1, "x"), "n int, s string"), (("y", 2), "s string, n long")):
        spark.createDataFrame([row], schema).write.save("out", kind, "append", **options)
    back = spark.read.load("out", kind, **options).select(f.col("n").cast("int"), "s")
    assert sorted(back.collect()) == [(1, "x"), (2, "y")]


@on_threads
def test_a_partitioned_delta_table_is_refused(spark, tmp_path):
    pq.write_to_dataset(pa.table({"day": [1, 2], "n": [3, 4]}), tmp_path / "t", ["day"])
    (tmp_path / "t" / "_delta_log").mkdir()
    with pytest.raises(AnalysisException, match="Delta Lake"):
        spark.read.parquet(str(tmp_path / "t"))
    with pytest.raises(AnalysisException, match="Delta Lake"):
        spark.range(1).write.parquet("t", "append")


def test_a_file_whose_permissions_change_is_the_same_file(spark, write):
    path = write("people.csv", "ann\n")
    frame = spark.read.csv(str(path))
    path.chmod(0o600)
    assert [tuple(row) for row in frame.collect()] == [("ann",)]
