"""Routes and algorithms against NetworkX and SciPy."""

import itertools
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hibana import graph
from hibana.errors import InputError
from scipy.sparse import csgraph


@pytest.fixture(params=[True, False], ids=["directed", "undirected"])
def oracle(request):
    chance = random.Random(7)
    made = nx.gnm_random_graph(60, 150 if request.param else 90, seed=3, directed=request.param)
    for _, _, data in made.edges(data=True):
        data["weight"] = chance.randint(1, 4)
    return made


@pytest.fixture
def links(sc, oracle):
    return graph.from_networkx(oracle)


def costs_of(oracle, **options):
    return csgraph.dijkstra(nx.to_scipy_sparse_array(oracle, sorted(oracle)), **options)


def groups_of(labels):
    return {frozenset(v for v in labels if labels[v] == label) for label in labels.values()}


@pytest.mark.parametrize("few_links", [0, 10**6], ids=["partitioned", "whole"])
@pytest.mark.parametrize("rename", [int, "v{:02}".format], ids=["integers", "text"])
def test_distances_and_routes_are_scipys(sc, oracle, rename, few_links, monkeypatch):
    monkeypatch.setattr("hibana.graph._forms.FEW_LINKS", few_links)
    named = nx.relabel_nodes(oracle, rename)
    links = graph.from_networkx(named, partitions=3)
    found = links.distances(rename(1))
    assert np.array_equal(found.cost, costs_of(oracle, indices=1))
    for vertex, cost, previous in found.to_arrow().to_pandas().itertuples(index=False):
        route = links.route(rename(1), vertex)
        if cost in (0, np.inf):
            assert pd.isna(previous)
            assert route == (None if cost else graph.Route(0, [vertex], []))
        else:
            assert route.vertices[-2] == previous
            assert route.cost == cost == nx.path_weight(named, route.vertices, "weight")
    assert found.to_pandas()["previous"].isna().tolist() == found.previous.mask.tolist()


@pytest.mark.parametrize("last", [7, 2**31 - 2, 2**31 - 1, 2**40, -3])
def test_ids_and_costs_of_any_width_come_from_the_partitions(sc, last, monkeypatch):
    monkeypatch.setattr("hibana.graph._forms.FEW_LINKS", 0)
    rows = [(1, last, abs(last)), (last, 2, 0)]
    found = graph.from_edges(rows, vertices=[3], directed=True, partitions=2).distances(1)
    assert found == {1: 0, last: abs(last), 2: abs(last), 3: np.inf}
    assert found.previous.compressed().tolist() == ([last, 1] if last > 0 else [1, last])


def test_distances_reach_the_nearest_of_several_within_a_limit(links, oracle):
    found = links.distances(1, 2, limit=5)
    assert np.array_equal(found.cost, costs_of(oracle, indices=[1, 2], min_only=True, limit=5))
    for vertex, nearest in zip(found.vertex, found.nearest.tolist(), strict=True):
        assert nearest is None or costs_of(oracle, indices=nearest)[vertex] == found.cost[vertex]
    assert np.array_equal(links.distances_to(4).cost, costs_of(oracle)[:, 4])


@pytest.mark.parametrize("indexed", [False, True])
def test_matrices_and_pairs_are_scipys(links, oracle, indexed):
    links = links.index() if indexed else links
    expected, near = costs_of(oracle), costs_of(oracle, limit=4)
    assert np.array_equal(links.matrix(), expected)
    sources, targets = [5, 1, 5], [9, 5, 5, 0, *range(60)]
    assert np.array_equal(links.matrix(sources, targets, limit=4), near[sources][:, targets])
    assert list(links.pairs_within(4)) == [(*p, near[*p]) for p in np.argwhere(near <= 4)]
    pairs = [(3, 7), (7, 3), (9, 9)]
    assert links.pair_costs(pairs).cost.tolist() == [expected[pair] for pair in pairs]
    assert links.matrix([], [1]).cost.shape == (0, 1)
    assert len(links.pair_costs([])) == 0
    if indexed:
        assert [links.cost(*pair) for pair in pairs] == [expected[pair] for pair in pairs]


def test_a_matrix_of_many_blocks_has_decimal_costs_in_their_places(sc):
    cells = np.arange(800)
    line = graph.from_edges([(at, at + 1, 0.25) for at in cells[:-1]], directed=True)
    steps = cells - cells[:, None]
    for links in (line, line.index()):
        for limit in (np.inf, 150, 1):
            near = (steps >= 0) & (steps / 4 <= limit)
            assert np.array_equal(links.matrix(limit=limit), np.where(near, steps / 4, np.inf))


def test_alternatives_are_networkxs(links, oracle):
    for end in sorted(nx.descendants(oracle, 1))[:12]:
        equal = {tuple(route.vertices) for route in links.equal_cost_routes(1, end)}
        assert equal == set(map(tuple, nx.all_shortest_paths(oracle, 1, end, "weight")))
        paths = itertools.islice(nx.shortest_simple_paths(oracle, 1, end, "weight"), 5)
        costs = [nx.path_weight(oracle, path, "weight") for path in paths]
        assert [route.cost for route in links.cheapest_routes(1, end, 5)] == costs
        assert bool(links.disjoint_routes(1, end)) == (nx.edge_connectivity(oracle, 1, end) > 1)


def test_algorithms_are_networkxs(links, oracle):
    def same(found, expected):
        assert dict(found) == pytest.approx(expected, abs=1e-8)

    exactly = {"weight": None, "tol": 1e-13, "max_iter": 1000}
    same(links.pagerank(), nx.pagerank(oracle, **exactly))
    same(links.pagerank(damping=0.5, sources=[3]), nx.pagerank(oracle, 0.5, {3: 1}, **exactly))
    same(links.betweenness(normalize=True), nx.betweenness_centrality(oracle, weight="weight"))
    same(
        {(a, b): value for _, a, b, value in links.link_betweenness()},
        nx.edge_betweenness_centrality(oracle, normalized=False, weight="weight"),
    )
    same(links.breadth_first(1), dict.fromkeys(oracle, np.inf) | nx.shortest_path_length(oracle, 1))
    both_ways = oracle.to_undirected()
    assert groups_of(links.components()) == set(map(frozenset, nx.connected_components(both_ways)))
    strong = nx.strongly_connected_components(oracle.to_directed())
    assert groups_of(links.components(strong=True)) == set(map(frozenset, strong))
    assert links.triangles() == nx.triangles(both_ways)
    assert set(links.cut_vertices()) == set(nx.articulation_points(both_ways))
    if not oracle.is_directed():
        same(links.clustering(), nx.clustering(oracle))
        assert {(a, b) for _, a, b in links.bridges()} == set(nx.bridges(oracle))


@pytest.mark.parametrize("indexed", [False, True])
def test_closures_and_new_costs_leave_the_original_alone(links, oracle, indexed):
    links = links.index() if indexed else links
    before = costs_of(oracle)
    first, second, *_ = oracle.edges
    changed = links.without(links=[first]).with_costs({second: 0.5})
    oracle.remove_edges_from([first, first[::-1]])
    oracle.edges[second]["weight"] = 0.5
    assert np.array_equal(changed.matrix(), costs_of(oracle))
    assert np.array_equal(links.matrix(), before)
    assert np.array_equal(changed.reopened().with_costs(links.links().cost).matrix(), before)


def test_algorithms_see_only_what_is_open(links, oracle):
    changed = links.without(vertices=[0, 5])
    oracle.remove_edges_from([edge for edge in oracle.edges if {0, 5} & set(edge)])
    expected = nx.pagerank(oracle, 0.85, {3: 1}, weight=None, tol=1e-13, max_iter=1000)
    assert dict(changed.pagerank(sources=[3])) == pytest.approx(expected, abs=1e-8)
    hops = dict.fromkeys(oracle, np.inf) | nx.shortest_path_length(oracle, 1)
    assert changed.breadth_first(1) == hops


def test_negative_costs_are_taken_and_a_negative_cycle_is_named(sc):
    rows = [("a", "b", 4), ("b", "c", -3), ("a", "c", 2)]
    assert graph.from_edges(rows, directed=True).route("a", "c").cost == 1
    with pytest.raises(InputError, match=r"negative cycle b > c > b.*with without\(\)"):
        graph.from_edges([*rows, ("c", "b", 2)], directed=True).distances("a")


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda links: links.route("Oslo", "--Bern"), '"--Bern"'),
        (lambda links: links.matrix(["Oslo", "Berm"]), r"the sources: row 1: .*Bern"),
        (lambda links: links.cheapest_routes("Oslo", "Bern", 0), "k is 0"),
        (lambda links: links.pagerank(iterations=2.5), "iterations is 2.5"),
        (lambda links: links.equal_cost_routes("Oslo", "Bern", max_routes=1), "max_routes"),
        (lambda links: links.disjoint_routes("Oslo", "Bern", "edge"), "by is 'edge'"),
        (lambda links: links.distances("Oslo", limit=np.nan), "limit is nan"),
        (lambda links: links.with_costs([1, 2, 3]), "3 costs for 2 links"),
        (lambda links: links.with_costs({("Bern", "Oslo"): 1}), "row 0: .* no link from Bern"),
        (lambda links: links.traffic([("Oslo", "Bern", -1)]), "row 0: the volume is negative"),
        (lambda links: links.without(1).save("unused"), "keeps no closures"),
    ],
)
def test_a_bad_question_is_refused_in_pythons_words(sc, ask, cause):
    with pytest.raises(InputError, match=cause):
        ask(graph.from_edges([("Oslo", "Bern", 1)] * 2, directed=True))


def test_numpy_and_pandas_see_the_values_and_not_the_vertices(sc):
    ranks = graph.from_edges([(10, 30), (20, 30)], directed=True).pagerank()
    assert np.sum(ranks) == pytest.approx(1)
    assert pd.DataFrame({"rank": ranks})["rank"].tolist() == ranks.array.tolist()
    assert pd.Series(ranks).to_dict() == dict(ranks)
    assert pd.Series([30]).map(ranks).tolist() == [ranks[30]]


def test_the_ends_in_a_pandas_row_may_be_floats(sc):
    table = pd.DataFrame({"from": [1], "to": [2], "cost": [0.5]})
    start, end, cost = table.iloc[0]
    assert graph.from_edges(table, directed=True).route(start, end).cost == cost


def test_a_check_needs_capacities_and_a_fraction(sc):
    bare = graph.from_edges([("a", "b", 1)], directed=True)
    demands = {("a", "b"): 9}
    with pytest.raises(InputError, match=r"use with_default_capacity\(\)"):
        bare.traffic(demands, max_utilization=0.8)
    sized = bare.with_default_capacity(10)
    assert sized.traffic(demands).by_link.capacity.tolist() == [10]
    assert "0.9, over 0.8" in sized.traffic(demands, max_utilization=0.8).breach
    with pytest.raises(InputError, match=r"max_utilization is 80.* give 0\.8"):
        sized.failures(demands, max_utilization=80)
