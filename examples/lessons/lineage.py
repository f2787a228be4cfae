"""Lesson 1, laziness and lineage: docs/lessons/1-lineage.md"""

from operator import add

from hibana import RDD, SparkContext
from meter import Meter
from runner import run_lesson


def read_words(sc: SparkContext) -> RDD[str]:
    return sc.textFile("datasets/samples/text.txt", 4).flatMap(str.split)


def once(word: str) -> tuple[str, int]:
    return word, 1


def lesson(sc: SparkContext) -> None:
    meter = Meter(sc, ["jobs", "stages", "tasks", "read"])

    words = read_words(sc)
    counts = words.map(once).reduceByKey(add)
    meter.report("define words and counts", "-")

    meter.report("count the words", words.count())
    meter.report("count the words again", words.count())
    meter.report("count distinct words", counts.count())
    meter.report("count those again", counts.count())

    print(f"\n{counts.toDebugString().decode()}")


# The answer to the exercise follows.


def answer(sc: SparkContext) -> None:
    meter = Meter(sc, ["jobs", "stages", "tasks", "read"])

    in_order = read_words(sc).map(once).sortByKey()
    meter.report("define the sort", "-")
    meter.report("count", in_order.count())

    in_order_from_cache = read_words(sc).map(once).cache().sortByKey()
    meter.report("define it on a cache", "-")
    meter.report("count", in_order_from_cache.count())


run_lesson(lesson, answer)
