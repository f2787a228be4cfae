"""Lesson 2, what caching saves in an iterative job: docs/lessons/2-caching.md"""

from hibana import RDD, SparkContext
from meter import Meter
from runner import run_lesson


def read_costs(sc: SparkContext) -> RDD[int]:
    """The last field of each row of `from,to,cost`."""
    return (
        sc.textFile("datasets/samples/roads.csv", 4)
        .filter(lambda line: not line.startswith("from"))
        .map(lambda line: int(line.split(",")[-1]))
    )


def count_at_most(costs: RDD[int], guess: int) -> int:
    return costs.filter(lambda cost: cost <= guess).count()


def median(costs: RDD[int]) -> int:
    """The least number that half of the costs do not pass, found by halving its range."""
    count = costs.count()
    low, high = 0, 16_383
    while low < high:
        guess = (low + high) // 2
        if 2 * count_at_most(costs, guess) >= count:
            high = guess
        else:
            low = guess + 1
    return low


def lesson(sc: SparkContext) -> None:
    meter = Meter(sc, ["jobs", "tasks", "read", "stored"], "median")

    costs = read_costs(sc)
    meter.report("with no cache", median(costs))

    costs.cache()
    meter.report("call cache()", "-")
    meter.report("with the cache", median(costs))
    meter.report("once more", median(costs))


# The answer to the exercise follows.


def answer(sc: SparkContext) -> None:
    meter = Meter(sc, ["jobs", "tasks", "read", "stored"])

    costs = read_costs(sc).cache()
    meter.report("take the first cost", costs.first())
    meter.report("find the median", median(costs))


run_lesson(lesson, answer)
