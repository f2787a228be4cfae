"""Pregel with Python functions."""

import math
import operator

import networkx as nx
import pytest
from hibana import graph
from hibana.errors import TaskError


@pytest.mark.parametrize("combiner", [None, min])
def test_shortest_paths_by_messages_are_networkxs(sc, combiner):
    oracle = nx.les_miserables_graph()

    def compute(vertex, messages):
        assert combiner is None or len(messages) <= 1
        best = min(messages, default=0 if vertex.id == "Myriel" else math.inf)
        if best < vertex.value:
            vertex.value = best
            for target, cost in vertex.edges:
                vertex.send(target, best + cost)
        vertex.vote_to_halt()

    links = graph.from_networkx(oracle)
    result = links.pregel(compute, initial=math.inf, combiner=combiner, partitions=3)
    assert result.halted
    assert result.values == nx.single_source_dijkstra_path_length(oracle, "Myriel")


def test_pagerank_with_an_aggregator_is_the_built_in_one(sc):
    links = graph.from_networkx(nx.gnm_random_graph(20, 30, seed=1, directed=True))

    def compute(vertex, messages):
        spread = 0.15 + 0.85 * vertex.aggregated("stranded") if vertex.superstep else 1
        vertex.value = spread / vertex.num_vertices + 0.85 * sum(messages)
        if vertex.out_degree:
            vertex.send_along_edges(vertex.value / vertex.out_degree)
        else:
            vertex.aggregate("stranded", vertex.value)

    stranded = {"stranded": graph.Aggregator(0.0, operator.add)}
    result = links.pregel(compute, combiner=operator.add, aggregators=stranded, max_supersteps=9)
    assert not result.halted
    assert result.values.value == pytest.approx(links.pagerank(iterations=8).rank)


def test_a_trace_shows_each_superstep_and_a_message_wakes_a_vertex(sc):
    def compute(vertex, messages):
        vertex.value.extend(messages)
        if vertex.id == "a" or messages:
            vertex.send_along_edges(vertex.id)
        vertex.aggregate("ran", 1)
        vertex.vote_to_halt()

    links = graph.from_edges([("a", "b"), ("b", "c"), ("c", "d")], directed=True)
    ran = {"ran": graph.Aggregator(100, operator.add)}
    steps = links.without(3).pregel(compute, initial=[], aggregators=ran, trace=True).supersteps
    assert [(s.active, s.awake, s.aggregates["ran"], list(s.sent)) for s in steps] == [
        (4, 0, 104, [("a", "b", "a")]),
        (1, 0, 101, [("b", "c", "b")]),
        (1, 0, 101, []),
    ]
    assert [step.values["c"] for step in steps] == [[], [], ["b"]]


def test_messages_come_in_the_order_of_their_senders_on_any_partitions(sc):
    def compute(vertex, messages):
        vertex.value = messages
        if vertex.superstep == 0:
            vertex.send(3, vertex.id)
        vertex.vote_to_halt()

    links = graph.from_networkx(nx.empty_graph(9))
    for partitions in (1, 4, 20):
        assert links.pregel(compute, partitions=partitions).values[3] == list(range(9))


def test_a_programs_mistake_arrives_with_its_cause(sc):
    with pytest.raises(TaskError, match="sends to 7, which is no vertex"):
        graph.from_edges([(1, 2)], directed=True).pregel(lambda vertex, _: vertex.send(7, 0))


def test_a_program_runs_without_a_context_and_leaves_none(script):
    script("""
        from hibana import SparkContext, graph
        links = graph.from_edges([(1, 2)], directed=True)
        assert links.pregel(lambda v, _: v.vote_to_halt(), initial=str).values == {1: "1", 2: "2"}
        SparkContext().stop()
    """)
