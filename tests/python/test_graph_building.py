"""Graphs from files, tables, matrices and NetworkX follow one set of rules."""

import logging
from collections import namedtuple

import duckdb
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hibana import graph
from hibana.errors import InputError
from hibana.graph import Route
from scipy import sparse
from scipy.sparse import csgraph

ROWS = [("s", "m", 0.1), ("m", "t", 0.2), ("s", "t", 0.3), ("x", "s", 1.0)]
FRAME = pd.DataFrame(ROWS, columns=["src", "dst", "weight"])
TABLES = {
    "rows": ROWS,
    "pandas": FRAME[["weight", "dst", "src"]],
    "numbered": pd.DataFrame(ROWS),
    "categories": FRAME.astype({"src": "category", "dst": "category", "weight": "float32"}),
    "arrow": pa.Table.from_pandas(FRAME),
    "pairs": {(a, b): cost for a, b, cost in ROWS},
    "dict": FRAME.to_dict("list"),
    "dicts": FRAME.to_dict("records"),
    "records": FRAME[["dst", "src", "weight"]].to_records(index=False),
    "named rows": list(FRAME[["dst", "src", "weight"]].itertuples()),
    "oddly named rows": list(map(namedtuple("Edge", "u v w")._make, ROWS)),
    "indexed": FRAME.set_index(["dst", "src"]),
    "grouped": FRAME.groupby(["dst", "src"], sort=False).weight.sum(),
}


@pytest.mark.parametrize("form", TABLES)
def test_decimal_costs_tie_exactly_in_any_form_of_table(sc, form):
    links = graph.from_edges(TABLES[form], directed=True)
    assert links.equal_cost_routes("s", "t") == [
        Route(0.3, ["s", "t"], [3]),
        Route(0.3, ["s", "m", "t"], [1, 2]),
    ]
    assert links.distances("s") == {"m": 0.1, "s": 0, "t": 0.3, "x": np.inf}


@pytest.mark.parametrize(
    "ids", [[10, -2, 7], ["10", "007", "7"], ["1", "2", "3"], [2**63 - 1, 1, 5]]
)
def test_ids_come_back_as_they_were_given(sc, ids):
    a, b, c = ids
    links = graph.from_edges([(a, b)], vertices=[c], directed=True)
    assert links.components() == {a: links.components()[b], b: links.components()[a], c: c}
    assert links.route(a, b).vertices == [a, b]
    assert set(links.vertices.tolist()) == set(ids)


def test_many_links_keep_their_ends_and_costs(sc):
    """Small ids are their own codes, and the others are stored."""
    ends = np.random.default_rng(1).choice([0, 5, 2**31 - 1, 2**31, -7, 2**62], (2, 100_000))
    table = {"from": ends[0], "to": ends[1] // 3, "cost": np.arange(100_000)}
    found = graph.from_edges(table, vertices=[2**40], directed=True).links()
    assert np.array_equal([found.source, found.target, found.cost], [*table.values()])


def test_a_file_has_integers_only_if_every_id_is_one(sc, write):
    assert graph.read(write("a.csv", "1,2\n2,10\n"), directed=True).vertices.tolist() == [1, 2, 10]
    mixed = graph.read(write("b.csv", "1,2\n2,007\n"), directed=True)
    assert mixed.route(1, 2).vertices == ["1", "2"]


def test_networkx_nodes_come_back_as_those_nodes(sc):
    thing = object()
    nodes = [(0, 1), 1, "1", frozenset([2]), thing, ""]
    path = nx.path_graph(nodes)
    path.add_node(2.5)
    links = graph.from_networkx(path)
    assert links.route((0, 1), "").vertices == nodes
    assert links.distances(1)[thing] == 3
    assert links.components()[2.5] == 2.5
    assert links.without(vertices=["1"]).route(1, thing) is None
    assert links.matrix([(0, 1)], [thing, 2.5]).cost.tolist() == [[4, np.inf]]
    assert links.traffic({((0, 1), 1): 5}).by_demand.source.tolist() == [(0, 1)]


def test_networkxs_view_of_edges_is_a_list_of_pairs(sc):
    assert graph.from_edges(nx.path_graph(3).edges, directed=False).route(2, 0).links == [2, 1]


def test_a_query_of_duckdb_is_a_table(sc):
    query = duckdb.sql("select 1::decimal(38, 0) as src, 2 as dst, 0.5 as weight")
    assert list(graph.from_edges(query, directed=True).links()) == [(1, 1, 2, 0.5)]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (np.ones((4, 4), int), "from_scipy"),
        (np.array([[0, 1, 2, 3], [1, 2, 3, 0]]), "on its side"),
        (nx.grid_2d_graph(2, 2), "from_networkx"),
        ({"a": {"b": 1}, "b": {"a": 2}}, "of the type dict"),
        ([], "no links"),
    ],
)
def test_a_graph_in_another_shape_is_not_read_as_links(sc, given, cause):
    with pytest.raises((InputError, TypeError), match=cause):
        graph.from_edges(given, directed=True)


def test_costs_with_labels_do_not_go_by_position(sc):
    links = graph.from_edges({"from": [1, 2], "to": [2, 3], "name": ["a", "b"]}, directed=True)
    with pytest.raises(InputError, match=r"costs\.to_dict\(\)"):
        links.with_costs(pd.Series({"b": 5, "a": 7}))
    assert links.with_costs(pd.Series({(2, 3): 5, (1, 2): 7})).links().cost.tolist() == [7, 5]


def test_a_small_graph_needs_no_engine_for_its_routes(monkeypatch):
    monkeypatch.setattr("hibana.graph._forms.application", None)
    links = graph.from_edges(ROWS, directed=True)
    assert (links.num_vertices, links.num_links, links.distances("x")["t"]) == (4, 4, 1.3)


def test_a_small_graphs_costs_are_not_rounded_for_a_plain_route(sc):
    links = graph.from_edges([(1, 2, 1e-20), (2, 3, 1e9)], directed=True)
    assert links.distances(1)[2] == links.route(1, 2).cost == 1e-20


def test_a_missing_cost_is_never_zero(sc):
    with pytest.raises(InputError, match="row 1: the cost is missing"):
        graph.from_edges(FRAME.assign(weight=[1, None, 2, 3]), directed=True)
    with pytest.raises(InputError, match="row 1: there are 2 values"):
        graph.from_edges([(1, 2, 5), (2, 3)], directed=True)
    partly = nx.Graph([("a", "b", {"weight": 2}), ("b", "c")])
    with pytest.raises(InputError, match=r"\('b', 'c'\) has no \"weight\""):
        graph.from_networkx(partly)
    assert graph.from_networkx(partly, weight=None).route("a", "c").cost == 2


def test_a_column_that_could_be_the_cost_must_be_chosen(sc):
    frame = pd.DataFrame({"km": [5], "b": ["y"], "a": ["x"]})
    ends = {"source": "a", "target": "b", "directed": True}
    with pytest.raises(InputError, match=r'"km" could be the cost.*with weight, .* weight=None'):
        graph.from_edges(frame, **ends)
    assert graph.from_edges(frame, weight="km", **ends).route("x", "y").cost == 5
    assert graph.from_edges(frame, weight=None, **ends).route("x", "y").cost == 1


def test_a_direction_in_doubt_stops_routes_and_is_noticed_elsewhere(sc, caplog):
    links = graph.from_edges(ROWS)
    for question in (links.route, links.equal_cost_routes, links.distances):
        with pytest.raises(InputError, match="with directed=True or directed=False"):
            question("s", "t")
    with caplog.at_level(logging.WARNING, "hibana"):
        assert links.betweenness()["s"] == 2
    assert "without directed=False it is read as directed" in caplog.text
    assert graph.from_edges([(1, 2), (2, 1)]).route(1, 2).cost == 1


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("form", [sparse.csr_array, sparse.coo_array, sparse.csc_matrix])
def test_a_matrix_means_what_it_does_to_scipy(sc, form, directed):
    rows, columns = [0, 1, 1, 2, 3, 3, 2], [1, 0, 2, 3, 4, 4, 1]
    matrix = form(sparse.coo_array(([4, 4, 0, 2, 1, 1, 3], (rows, columns)), (6, 6)))
    links = graph.from_scipy(matrix, directed=directed)
    assert np.array_equal(links.matrix(), csgraph.dijkstra(matrix.tocsr(), directed))
    assert links.num_links == (6 if directed else 5)


def test_later_changes_to_the_arrays_do_not_reach_the_graph(sc):
    edges = np.array([[0, 1, 5], [1, 2, 5]])
    links = graph.from_edges(edges, directed=True)
    edges[:] = 9
    assert links.route(0, 2).cost == 10


@pytest.mark.parametrize("form", [dict, pd.DataFrame, pa.table, "nullable", "categories"])
def test_names_and_capacities_may_have_gaps(sc, form):
    table = {"from": [1, 2], "to": [2, 3], "name": [None, "x"], "capacity": [4, None]}
    if form == "nullable":
        table = pd.DataFrame(table).convert_dtypes()
    elif form == "categories":
        table = pd.DataFrame(table).astype("category")
    else:
        table = form(table)
    loads = graph.from_edges(table, directed=True).traffic([(1, 3, 2)]).by_link
    assert loads.link.tolist() == ["1", "x"]
    assert np.array_equal(loads.utilization, [0.5, np.nan], equal_nan=True)


def test_a_bad_capacity_stops_only_traffic(sc, write):
    frame = pd.DataFrame({"from": [1], "to": [2], "capacity": ["10G"]})
    for links in (
        graph.from_edges(frame, directed=True),
        graph.read(write("g.csv", frame.to_csv(index=False)), directed=True),
    ):
        assert len(links.cheapest_routes(1, 2, 3)) == 1
        with pytest.raises(InputError, match="capacity"):
            links.traffic([(1, 2, 1)])


def test_read_options_reach_the_reader(sc, write, tmp_path, caplog):
    path = write("g.csv", "Nach;Von;Zeit\nKöln;Bonn;1,5\nUlm;Köln;?\n".encode("latin-1"))
    options = {"separator": ";", "decimal": ",", "encoding": "latin1", "header": True}
    links = graph.read(
        path,
        directed=True,
        weight="Zeit",
        columns={"from": "Von", "to": 1},
        rejects=tmp_path / "bad.csv",
        **options,
    )
    assert list(links.links()) == [(1, "Bonn", "Köln", 1.5)]
    assert len(caplog.records) == 1
    assert (tmp_path / "bad.csv").exists()
    demands = graph.File(
        write("d.csv", "from;to;volume\nBonn;Köln;2,5\n".encode("latin-1")), **options
    )
    assert links.traffic(demands).by_link.load.tolist() == [2.5]
    with pytest.raises(TypeError, match="no option 'sep'"):
        graph.read(path, sep=";")


def test_a_file_that_changes_is_not_mixed_with_its_old_self(sc, write, monkeypatch):
    small = graph.read(write("g.csv", "1,2,5\n"), directed=True)
    monkeypatch.setattr("hibana.graph._building.SMALL_FILE", 0)
    large = graph.read(write("h.csv", "1,2,5\n"), directed=True)
    write("g.csv", "1,2,66\n")
    write("h.csv", "1,2,66\n")
    assert small.matrix([1], [2]).cost.tolist() == [[5]]
    with pytest.raises(InputError, match="has changed since it was read"):
        large.matrix()


def test_saved_networks_are_the_commands(sc, hibana, write, root, tmp_path):
    links = pd.read_csv(root / "datasets/samples/metro-links.csv")
    demands = root / "datasets/samples/metro-demands.csv"
    write("g.csv", links.to_csv(index=False))
    graph.from_edges(links, directed=False).save(tmp_path / "memory")
    graph.read(tmp_path / "g.csv", directed=False).save(tmp_path / "file")
    for question in (f"failures {{}} {demands} --fail groups", "route {} Centre Airport"):
        expected = hibana(question.format("g.csv --undirected")).stdout
        assert {hibana(question.format(name)).stdout for name in ("memory", "file")} == {expected}
    hibana("save g.csv --undirected --output command")
    assert graph.read(tmp_path / "command").route("Centre", "Mill") == Route(
        20, ["Centre", "Mill"], ["cross"]
    )
    with pytest.raises(InputError, match="memory"):
        graph.from_edges(ROWS).save(tmp_path / "memory")


def test_negative_costs_and_lone_vertices_survive_saving(sc, tmp_path):
    graph.from_edges([(1, 2, -3), (2, 3, 1)], vertices=[9], directed=True).save(tmp_path / "g")
    graph.read(tmp_path / "g").save(tmp_path / "again")
    assert graph.read(tmp_path / "again").distances(1) == {1: 0, 2: -3, 3: -2, 9: np.inf}


def test_info_has_the_commands_figures(sc, hibana, root):
    path = root / "datasets/samples/backbone.csv"
    facts = graph.info(path, directed=False)
    shown = {row["property"]: row["value"] for row in hibana("info --undirected", path).rows}
    for name in ("vertices", "links", "bridges", "cut vertices", "lowest cost", "highest cost"):
        assert facts[name.replace(" ", "_")] == float(shown[name])


def test_a_graph_outlives_the_context_that_built_it(script):
    script("""
        from hibana import SparkContext, graph
        links = graph.from_edges([(1, 2), (3, 4)], directed=False)
        expected = {1: 1, 2: 1, 3: 3, 4: 3}
        assert links.components() == expected
        with SparkContext("local-cluster[2,1,1024]"):
            assert links.components() == expected
        assert links.components() == expected
    """)


def test_a_graph_is_made_from_a_hibana_dataframe(spark):
    frame = spark.createDataFrame(FRAME)
    assert graph.from_edges(frame, directed=True).route("x", "t").cost == 1.3
