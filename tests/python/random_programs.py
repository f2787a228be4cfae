"""Usage: random_programs.py PACKAGE MASTER PROGRAMS

Runs seeded random programs on `hibana` or `pyspark`, and prints a line of results for each.
"""

import importlib
import itertools
import random
import sys
from operator import add

# How much of the layout Spark defines after an operator: all of it, only which partition holds each
# element, or nothing. An operator that can follow only a defined layout says so.
ORDER, PLACE, NOTHING = 2, 1, 0
KEYS = [None, 0, 1, 2, 7, -1, -9, 2**70, 2.5, "", "a", "b", "é", b"a", (), (1, "a"), (None, (2,))]


def pairs(sc, draw, sizes=(9, 30, 41)):
    data = [(draw.choice(KEYS), draw.randrange(-5, 50)) for _ in range(draw.choice(sizes))]
    return sc.parallelize(data, draw.randint(1, 3))


def total(values):
    return sum(value or 0 for value in values)


def combined(rdd, n):
    lists = rdd.combineByKey(lambda v: [v], lambda vs, v: [*vs, v], add, n)
    return lists.mapValues(lambda values: max(values) + len(values))


def cogrouped(rdd, n):
    return rdd.mapValues(lambda sides: sum(total(side) * 3**i for i, side in enumerate(sides)))


# Each takes the RDD, another, and a small number: (layout needed, layout left, operator).
OPERATORS = {
    "map": (NOTHING, ORDER, lambda a, b, n: a.map(lambda p: (p[1] % (n + 3), p[1] * n))),
    "filter": (NOTHING, ORDER, lambda a, b, n: a.filter(lambda p: p[1] % (n + 1))),
    "flatMap": (NOTHING, ORDER, lambda a, b, n: a.flatMap(lambda p: [p] * (p[1] % 3))),
    "mapValues": (NOTHING, ORDER, lambda a, b, n: a.mapValues(lambda v: v + n)),
    "flatMapValues": (NOTHING, ORDER, lambda a, b, n: a.flatMapValues(lambda v: range(v % 3))),
    "keyBy": (NOTHING, ORDER, lambda a, b, n: a.values().keyBy(lambda v: str(v % 7))),
    "cache": (NOTHING, ORDER, lambda a, b, n: a.cache()),
    "mapPartitionsWithIndex": (
        PLACE,
        ORDER,
        lambda a, b, n: a.mapPartitionsWithIndex(lambda i, ps: ((k, v + i) for k, v in ps)),
    ),
    "zipWithIndex": (ORDER, ORDER, lambda a, b, n: a.keys().zipWithIndex()),
    "zipWithUniqueId": (ORDER, ORDER, lambda a, b, n: a.keys().zipWithUniqueId()),
    "zip": (ORDER, ORDER, lambda a, b, n: a.keys().zip(a.values())),
    "union": (NOTHING, ORDER, lambda a, b, n: a.union(b)),
    "cartesian": (
        NOTHING,
        PLACE,
        lambda a, b, n: a.keys().cartesian(b.context.parallelize([1, n], 1)),
    ),
    "coalesce": (NOTHING, NOTHING, lambda a, b, n: a.coalesce(n)),
    "repartition": (NOTHING, NOTHING, lambda a, b, n: a.repartition(n)),
    "sortBy": (NOTHING, NOTHING, lambda a, b, n: a.sortBy(repr, n != 2, n)),
}
# These put each key where its hash says, whatever came before.
SHUFFLES = {
    "partitionBy": lambda a, b, n: a.partitionBy(n),
    "partitionBy length": lambda a, b, n: a.partitionBy(n, lambda key: len(repr(key))),
    "reduceByKey": lambda a, b, n: a.reduceByKey(add, n),
    "reduceByKey as is": lambda a, b, n: a.reduceByKey(max),
    "foldByKey": lambda a, b, n: a.foldByKey(0, add, n),
    "aggregateByKey": lambda a, b, n: a.aggregateByKey(
        set(), lambda seen, v: seen.add(v) or seen, set.union, n
    ).mapValues(len),
    "combineByKey": lambda a, b, n: combined(a, n),
    "groupByKey": lambda a, b, n: a.groupByKey(n).mapValues(total),
    "groupBy": lambda a, b, n: a.groupBy(lambda p: p[1] % 4, n).mapValues(len),
    "distinct": lambda a, b, n: a.distinct(n),
    "join": lambda a, b, n: a.join(b).mapValues(total),
    "leftOuterJoin": lambda a, b, n: a.leftOuterJoin(b, n).mapValues(total),
    "rightOuterJoin": lambda a, b, n: a.rightOuterJoin(b, n).mapValues(total),
    "fullOuterJoin": lambda a, b, n: a.fullOuterJoin(b, n).mapValues(total),
    "cogroup": lambda a, b, n: cogrouped(a.cogroup(b, n), n),
    "subtractByKey": lambda a, b, n: a.subtractByKey(b.filter(lambda p: p[1] < 9), n),
    "subtract": lambda a, b, n: a.subtract(a.filter(lambda p: p[1] % 2), n),
    "intersection": lambda a, b, n: a.intersection(a.filter(lambda p: p[1] % 3)),
}


def in_order(elements):
    return sorted(map(repr, elements))


def rounded(stats):
    return {name: round(float(figure), 6) for name, figure in stats.asDict().items()}


# Each takes an RDD that is not empty: (layout needed, action).
ACTIONS = {
    "count": (NOTHING, lambda a: a.count()),
    "take": (ORDER, lambda a: a.take(7)),
    "first": (ORDER, lambda a: a.first()),
    "toLocalIterator": (NOTHING, lambda a: in_order(a.toLocalIterator())),
    "reduce": (NOTHING, lambda a: a.values().reduce(add)),
    "treeReduce": (NOTHING, lambda a: a.values().treeReduce(add)),
    "fold": (PLACE, lambda a: a.values().fold(1, add)),
    "aggregate": (PLACE, lambda a: a.aggregate(5, lambda n, p: n + p[1], add)),
    "treeAggregate": (PLACE, lambda a: a.treeAggregate(5, lambda n, p: n + p[1], add)),
    "sum": (NOTHING, lambda a: a.values().sum()),
    "max": (NOTHING, lambda a: a.max(key=repr)),
    "min": (NOTHING, lambda a: a.values().min()),
    "top": (NOTHING, lambda a: a.top(3, key=repr)),
    "takeOrdered": (NOTHING, lambda a: a.values().takeOrdered(4)),
    "stats": (NOTHING, lambda a: rounded(a.values().stats())),
    "histogram": (NOTHING, lambda a: a.values().histogram(4)),
    "histogram of edges": (NOTHING, lambda a: a.values().histogram([0, 3, 20, 49])),
    "countByKey": (NOTHING, lambda a: in_order(a.countByKey().items())),
    "countByValue": (NOTHING, lambda a: in_order(a.countByValue().items())),
    "collectAsMap": (ORDER, lambda a: in_order(a.collectAsMap().items())),
    "lookup": (NOTHING, lambda a: in_order(a.lookup(1))),
    "reduceByKeyLocally": (NOTHING, lambda a: in_order(a.reduceByKeyLocally(add).items())),
    "sortByKey": (NOTHING, lambda a: a.keyBy(repr).sortByKey(False, 2).collect()),
}


def deck(names, draw):
    """Deals every name before any comes again."""
    for _ in itertools.count():
        yield from draw.sample(sorted(names), len(names))


def run_programs(sc, count):
    draw = random.Random(1)
    operators, shuffles, actions = (deck(each, draw) for each in (OPERATORS, SHUFFLES, ACTIONS))
    for _ in range(count):
        rdd, layout, names = pairs(sc, draw), ORDER, []
        source = rdd
        for hand in [operators, *draw.sample([operators, shuffles, shuffles], 3)]:
            name, other, n = next(hand), pairs(sc, draw, (0, 5, 20, 30)), draw.randint(1, 3)
            if hand is shuffles:
                rdd, layout = SHUFFLES[name](rdd, other, n), PLACE
            elif layout >= OPERATORS[name][0]:
                rdd, layout = OPERATORS[name][2](rdd, other, n), min(layout, OPERATORS[name][1])
            else:
                rdd = rdd.union(OPERATORS[name][2](source, other, n))
            names.append(name)
        parts = rdd.glom().collect()
        results = [in_order(part) for part in (parts if layout else [itertools.chain(*parts)])]
        for name in itertools.islice(actions, 3):
            needed, action = ACTIONS[name]
            chosen = (
                rdd if any(parts) and layout >= needed else source + sc.parallelize([(1, 1)], 1)
            )
            names.append(name)
            results.append(action(chosen))
        print("program", names, source.glom().collect(), results, flush=True)


if __name__ == "__main__":
    package = importlib.import_module(sys.argv[1])
    conf = package.SparkConf().setMaster(sys.argv[2]).set("spark.ui.enabled", "false")
    conf.set("spark.driver.host", "127.0.0.1").set("spark.driver.bindAddress", "127.0.0.1")
    with package.SparkContext(conf=conf) as context:
        run_programs(context, int(sys.argv[3]))
