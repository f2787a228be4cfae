"""Lesson 3, shuffles, stages and skew: docs/lessons/3-shuffles.md"""

from operator import add

from hibana import RDD, SparkContext
from meter import Meter
from runner import run_lesson

type Visit = tuple[int, int]  # A page, and 1.


def visit(number: int) -> Visit:
    """Every other visit is to page 0. The rest go to pages 1 to 2,000 in turn."""
    return 0 if number % 2 == 0 else 1 + number // 2 % 2000, 1


# A whole number is its own hash, so a key goes to the partition that is its remainder.
def count_by_grouping(visits: RDD[Visit], partitions: int) -> RDD[Visit]:
    return visits.groupByKey(partitions).mapValues(len)


def count_by_reducing(visits: RDD[Visit]) -> RDD[Visit]:
    return visits.reduceByKey(add, 4)


def lesson(sc: SparkContext) -> None:
    meter = Meter(sc, ["stages", "tasks", "shuffled", "busiest"], "most visits")

    visits = sc.range(160_000, numSlices=4).map(visit)
    meter.report("filter for page 0", visits.filter(lambda v: v[0] == 0).count())
    meter.report("group by page", count_by_grouping(visits, 4).values().max())
    meter.report("reduce by page", count_by_reducing(visits).values().max())


# The answer to the exercise follows.


def salted_visit(number: int) -> Visit:
    """The number of the visit picks one of four keys. Only the hot page's visits use all four."""
    return 4 * visit(number)[0] + number // 2 % 4, 1


def unsalted(count: Visit) -> Visit:
    return count[0] // 4, count[1]


def answer(sc: SparkContext) -> None:
    meter = Meter(sc, ["stages", "tasks", "shuffled", "busiest"], "most visits")

    numbers = sc.range(160_000, numSlices=4)
    visits = numbers.map(visit)
    meter.report("group in 16 partitions", count_by_grouping(visits, 16).values().max())

    parts = count_by_grouping(numbers.map(salted_visit), 4)
    counts = count_by_reducing(parts.map(unsalted))
    meter.report("group by salted page", counts.values().max())


run_lesson(lesson, answer)
