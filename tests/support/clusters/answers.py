"""Programs give the same answers on a cluster as on threads, in both deploy modes.

A suite's test file needs only `from clusters.answers import *`, and a fixture `cluster` that gives
a `Terminal` inside `one_test`.
"""

import shutil
import subprocess

import pytest

PYTHON_JOB = """
import os, pickle, sys
from pathlib import Path
from hibana import SparkContext, SparkFiles, ml
from hibana.mllib.recommendation import ALS
from shout import shout

sc = SparkContext()
words = sc.parallelize(list("abacab"), 4)
kept = words.filter(lambda word: word != Path(SparkFiles.get("skip.txt")).read_text()).map(shout)
kept.localCheckpoint()
print(sorted(kept.map(lambda word: (word, 1)).reduceByKey(int.__add__).collect()))

late = Path(os.environ.get("TMPDIR", "/tmp"), f"late{os.getpid()}.py")
late.write_text("TEN = 10")
sc.addPyFile(late)
late.unlink()
offset = sc.broadcast(5)
print(sc.range(4, numSlices=4).map(lambda n: n * __import__(late.stem).TEN + offset.value).sum())

ratings = [(user, user % 7 + item, 1 + item) for user in range(600) for item in range(3)]
model = ml.fit(ratings, rank=2, lambda_=0.1, alpha=1, iterations=1)
again = pickle.loads(pickle.dumps(model))
print((again.recommend(again.users, 2).item == model.recommend(model.users, 2).item).all())
fitted = ALS.train(sc.parallelize(ratings), 2, 1, seed=1)
print(sorted(fitted.predictAll(sc.parallelize([(0, 1), (599, 4)], 2)).collect()))
print(sc.getConf().get("spark.mine"), sys.argv[1:])
sc.stop()
print(model.summary.users, model.verify() > 0)
"""


@pytest.fixture(params=["client", "cluster"])
def submit(request, cluster):
    line = f"hibana submit {cluster.flags} --deploy-mode {request.param}"
    return lambda rest, *words, **options: cluster(f"{line} {rest}", *words, **options).stdout


def lines_in(folder):
    return sorted(line for part in folder.glob("part-*") for line in part.read_text().splitlines())


def test_word_count(cluster, submit):
    cluster("hibana generate text --size 300000 --output text.txt")
    cluster("word_count text.txt here")
    submit("word_count text.txt there")
    assert len(lines_in(cluster.home / "here")) > 100
    assert lines_in(cluster.home / "there") == lines_in(cluster.home / "here")


def test_shortest_paths(cluster, submit):
    cluster("hibana generate road --size 10000 --output roads.csv")
    question = "hibana distances roads.csv --from 0"
    assert submit("--conf hibana.checkpoint.interval=0s", *question.split()) == (
        cluster(question).stdout
    )


def test_als(cluster, submit):
    cluster("hibana generate ratings --size 20000 --output ratings.csv")
    train = "hibana train ratings.csv --rank 8 --iterations 3 --lambda 0.1 --alpha 2 --model"
    cluster(train, "here")
    submit(f"{train} there")
    assert cluster("hibana recommend there").stdout == cluster("hibana recommend here").stdout


def test_python_with_its_files_a_checkpoint_and_models(cluster, submit):
    private = cluster.outside(cluster.private)
    (private / "shout.py").write_text("def shout(word): return word.upper()")
    (private / "skip.txt").write_text("b")
    (private / "job.py").write_text(PYTHON_JOB)
    there = cluster.private
    line = f"-c spark.mine=x --py-files {there}/shout.py --files {there}/skip.txt {there}/job.py"
    words = ["a 'b'\n$(c)", ""]
    expected = cluster(f"hibana submit {line}", *words).stdout
    assert expected.startswith("[('A', 3), ('C', 1)]\n80\nTrue\n")
    assert expected.endswith(f"x {words}\n600 True\n")
    assert submit(line, *words) == expected


def test_a_program_and_a_library_that_the_nodes_lack_are_shipped(cluster, submit):
    private = cluster.outside(cluster.private)
    library, program = private / "libonly_here.so", private / "count"
    subprocess.run(["gcc", "-shared", "-xc", "/dev/null", "-o", library], check=True)
    shutil.copy(cluster.build / "bin" / "word_count", program)
    for change in (["--add-needed", library.name], ["--add-rpath", "$ORIGIN"]):
        subprocess.run(["patchelf", *change, program], check=True)
    (cluster.home / "text.txt").write_text("word " * 12)
    submit(f"{cluster.private}/count text.txt counts")
    assert lines_in(cluster.home / "counts") == ["word\t12"]
