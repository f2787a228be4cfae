"""Python programs on remote storage. A suite says `from stores.python_programs import *`."""

import pytest

from stores import OnStore

START = """
import sys
import pytest
from hibana import SparkContext, SparkFiles
from hibana.errors import AnalysisException, InputError
from hibana.sql import SparkSession

url, sc = sys.argv[1].removesuffix("/"), SparkContext(sys.argv[3])
spark = SparkSession(sc)
"""


@pytest.fixture
def python(program, build, write, store):
    """Runs a program whose own assertions are the test."""

    def run(text):
        write("job.py", START + text)
        OnStore(program(build / "bin" / "hibana-python"), store)("job.py @")
        assert not any(".hibana-" in name for name in store.names())

    return run


def test_rdds_checkpoints_and_added_files(python):
    python("""
from pathlib import Path

sc.range(0, 100, 1, 3).saveAsTextFile(f"{url}/text")
assert sc.textFile(f"{url}/text").map(int).collect() == list(range(100))
assert sc.textFile(f"{url}/text/part-0000[02],{url}/text/*1").count() == 100
with pytest.raises(InputError, match="already exists"):
    sc.range(1).saveAsTextFile(f"{url}/text")
with pytest.raises(InputError, match="pathlib drops"):
    sc.textFile(Path(url))

sc.parallelize([{1}, None, "é"], 2).saveAsPickleFile(f"{url}/pickles")
assert sc.pickleFile(f"{url}/pickles").collect() == [{1}, None, "é"]

sc.parallelize(["N = 7"], 1).saveAsTextFile(f"{url}/one")
part = f"{url}/one/part-00000"
assert sc.wholeTextFiles(f"{url}/one").collect() == [(part, "N = 7\\n")]
assert sc.binaryFiles(f"{url}/one").collect() == [(part, b"N = 7\\n")]
assert sc.binaryRecords(part, 3).collect() == [b"N =", b" 7\\n"]

sc.addFile(part)
sc.addFile(f"{url}/one", recursive=True)
added = sc.parallelize(["part-00000", "one/part-00000"])
assert added.map(lambda name: Path(SparkFiles.get(name)).read_text()).collect() == ["N = 7\\n"] * 2

sc.setCheckpointDir(f"{url}/checkpoints")
squares = sc.range(0, 10, 1, 2).map(lambda n: n * n)
squares.checkpoint()
assert squares.sum() == squares.sum() == 285
assert "/checkpoints/" in squares.getCheckpointFile() and "://" in squares.getCheckpointFile()
""")


def test_data_frames_are_saved_in_each_mode_and_read_back(python):
    python("""
rows = [(1, 'a,"b"', "x/y"), (2, "é", None), (3, "c", "z")]
frame = spark.createDataFrame(rows, "n long, text string, key string").coalesce(1)
for kind, options in {"parquet": {}, "json": {"compression": "gzip"}, "csv": {}}.items():
    path, header = f"{url}/{kind}", {"header": True} if kind == "csv" else {}
    def save(part, mode):
        part.write.save(path, kind, mode, **options, **header)
    def saved():
        return sorted(map(tuple, spark.read.load(path, kind, frame.schema, **header).collect()))
    save(frame, "append")
    assert saved() == rows
    with pytest.raises(AnalysisException, match="already exists"):
        save(frame, "error")
    stale = spark.read.load(path, kind, frame.schema, **header)
    save(frame.limit(2), "ignore")
    save(frame, "append")
    assert saved() == sorted(rows * 2)
    save(frame.filter("n = 3"), "overwrite")
    assert saved() == rows[2:]
with pytest.raises(InputError, match="changed since"):
    stale.collect()

frame.write.parquet(f"{url}/keyed", partitionBy="key")
assert sorted(map(tuple, spark.read.parquet(f"{url}/keyed").collect())) == rows

def fail(batches):
    yield from batches
    raise ValueError("too late")

with pytest.raises(Exception, match="too late"):
    frame.mapInArrow(fail, frame.schema).write.parquet(f"{url}/keyed", "overwrite")
assert spark.read.parquet(f"{url}/keyed").count() == 3
with pytest.raises(AnalysisException, match="no such file"):
    spark.read.csv(f"{url}/absent")
""")


def test_large_text_files_are_read_in_several_ranges(python):
    python("""
from hibana.sql import functions as F

count, text = 30_000, "x" * 100 + "\\n" + "y" * 100
frame = spark.range(0, count, 1, 1).withColumn("text", F.lit(text))
frame.write.csv(f"{url}/quoted")
frame.write.json(f"{url}/lines")
for kind, name in (("csv", "quoted"), ("json", "lines")):
    back = spark.read.load(f"{url}/{name}", kind, frame.schema)
    assert back.rdd.getNumPartitions() == 2
    totals = back.groupBy("text").agg(F.count("id"), F.sum("id")).collect()
    assert list(map(tuple, totals)) == [(text, count, sum(range(count)))]
""")


def test_models_and_graphs(python):
    python("""
import os
from hibana import graph, ml
from hibana.ml import Pipeline, PipelineModel
from hibana.ml.feature import StringIndexer
from hibana.ml.recommendation import ALS

rows = [(f"u{n % 5}", n % 7, float(n % 3 + 1)) for n in range(30)]
ratings = spark.createDataFrame(rows, "name string, item int, rating double").coalesce(1)
stages = [StringIndexer(inputCol="name", outputCol="user"), ALS(rank=2, maxIter=2)]
fitted = Pipeline(stages=stages).fit(ratings)
fitted.save(f"{url}/pipeline")
with pytest.raises(InputError, match="already exists"):
    fitted.save(f"{url}/pipeline")
fitted.write().overwrite().save(f"{url}/pipeline")
loaded = PipelineModel.load(f"{url}/pipeline")
assert loaded.transform(ratings).collect() == fitted.transform(ratings).collect()

ratings.toDF("user", "item", "rating").write.csv(f"{url}/ratings", header=True)
options = {"rank": 2, "lambda_": 0.1, "alpha": 1, "iterations": 1}
model = ml.fit(f"{url}/ratings", folder=f"{url}/model", **options)
assert ml.Model.open(f"{url}/model").verify() == model.verify()
assert ml.fit(f"{url}/ratings", warm_start=model, **options).summary.users == 5

links = spark.createDataFrame([("a", "b", 1), ("b", "c", 2), ("a", "c", 5)], ["from", "to", "cost"])
links.coalesce(1).write.csv(f"{url}/links", header=True)
network = graph.read(f"{url}/links", directed=True)
os.chdir("/")
assert network.route("a", "c").cost == 3
network.save(f"{url}/graph")
assert graph.read(f"{url}/graph").route("a", "c").cost == 3
""")
