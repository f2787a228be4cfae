"""Lesson 5, Pregel from Bellman-Ford to priorities: docs/lessons/5-pregel.md"""

from collections.abc import Iterable
from math import inf

from hibana import SparkContext, graph
from meter import Meter
from runner import run_lesson

ROADS = "datasets/samples/roads.csv"
#: What a junction knows: its least cost so far, and whether its neighbours have yet to hear it.
type Junction = tuple[float, bool]


def total_of(costs: Iterable[float]) -> int:
    """The sum of the costs of the junctions that were reached."""
    return int(sum(cost for cost in costs if cost < inf))


def with_joins(sc: SparkContext, meter: Meter) -> int:
    """Bellman-Ford from junction 0, with a job and new datasets in every round."""
    rows = sc.textFile(ROADS, 2).filter(lambda line: not line.startswith("from"))
    roads = rows.map(lambda line: [int(field) for field in line.split(",")])
    roads_out = roads.map(lambda road: (road[0], road[1:])).partitionBy(2).cache()
    junctions = sc.parallelize([(0, (0.0, True))]).partitionBy(2)
    messages = sc.accumulator(0)

    def make_offer(start: tuple[Junction, list[int]]) -> tuple[int, float]:
        messages.add(1)
        (cost, _), (target, length) = start
        return target, cost + length

    def take_offer(both: tuple[Junction | None, float | None]) -> Junction:
        known = inf if both[0] is None else both[0][0]
        offer = inf if both[1] is None else both[1]
        return min(known, offer), offer < known

    while True:
        meter.add("rounds", 1)
        senders = junctions.filter(lambda entry: entry[1][1])
        if senders.count() == 0:
            break
        best_offers = senders.join(roads_out).values().map(make_offer).reduceByKey(min)
        junctions = junctions.fullOuterJoin(best_offers).mapValues(take_offer).cache()
    meter.add("messages", messages.value)
    return total_of(cost for cost, _ in junctions.values().collect())


def with_pregel(network: graph.Graph, pace: float) -> int:
    """The same as a vertex program. A junction keeps its news until a horizon has reached its cost,
    and the horizon moves out by `pace` in each superstep. With no limit, this is Bellman-Ford."""

    def compute(vertex: graph.Vertex[Junction, float], offers: list[float]) -> None:
        cost, has_news = vertex.value
        if offers and offers[0] < cost:
            cost, has_news = offers[0], True
        if has_news and cost <= pace * (vertex.superstep + 1):
            for target, length in vertex.edges:
                vertex.send(target, cost + length)
            has_news = False
        if not has_news:
            vertex.vote_to_halt()
        vertex.value = cost, has_news

    def initial(name: int) -> Junction:
        return (0, True) if name == 0 else (inf, False)

    run = network.pregel(compute, initial=initial, combiner=min, partitions=2)
    return total_of(cost for cost, _ in run.values.values())


def lesson(sc: SparkContext) -> None:
    network = graph.read(ROADS)

    meter = Meter(sc, ["rounds", "messages", "jobs"], "sum of costs")
    meter.report("Bellman-Ford by joins", with_joins(sc, meter))
    meter.report("Bellman-Ford in Pregel", with_pregel(network, inf))
    meter.report("at a pace of 500", with_pregel(network, 500))

    # The library's own search, which is in C++.
    print(f"\nnearest first: {total_of(network.distances(0).cost)}")


# The answer to the exercise follows.


def answer(sc: SparkContext) -> None:
    network = graph.read(ROADS)

    meter = Meter(sc, ["rounds", "messages"], "sum of costs")
    for pace in (1000, 250):
        meter.report(f"at a pace of {pace}", with_pregel(network, pace))


run_lesson(lesson, answer)
