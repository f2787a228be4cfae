"""Lesson 4, killing an executor and watching recovery: docs/lessons/4-recovery.md"""

from operator import add

from hibana import RDD, SparkContext, StorageLevel
from meter import Meter
from runner import run_lesson


def make_squares(sc: SparkContext) -> RDD[int]:
    return sc.range(10_000, numSlices=8).map(lambda n: n * n).setName("squares")


def lesson(sc: SparkContext) -> None:
    meter = Meter(sc, ["stages", "tasks", "stored", "again"])

    squares = make_squares(sc).cache()
    by_last_digit = squares.map(lambda square: (square % 10, 1)).reduceByKey(add)
    meter.report("sum the squares", squares.sum())
    meter.report("count their last digits", by_last_digit.count())
    meter.report("count them again", by_last_digit.count())

    sc.killExecutor(sc.executorNumbers()[0])
    meter.report("kill one executor", "-")

    meter.report("sum the squares", squares.sum())
    meter.report("count their last digits", by_last_digit.count())


# The answer to the exercise follows.


def answer(sc: SparkContext) -> None:
    meter = Meter(sc, ["stages", "tasks", "stored", "again"])

    squares = make_squares(sc).persist(StorageLevel.MEMORY_AND_DISK_2)
    meter.report("sum the squares", squares.sum())

    executors = sc.executorNumbers()
    sc.killExecutor(executors[0])
    meter.report("kill one, and sum", squares.sum())

    sc.killExecutor(executors[-1])
    meter.report("kill the other, and sum", squares.sum())


run_lesson(lesson, answer)
