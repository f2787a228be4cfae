"""Python gives the command's tables, from files and from memory alike."""

import io

import pandas as pd
import pytest
from hibana import graph
from hibana.graph import Route


@pytest.fixture(params=["files", "pandas"])
def given(request, sc, root, write):
    """Copies a sample to the test's folder, and gives its path or its table."""

    def sample(name):
        path = write(f"{name}.csv", (root / "datasets/samples" / f"metro-{name}.csv").read_text())
        return path if request.param == "files" else pd.read_csv(path)

    return sample


def network(table):
    build = graph.from_edges if isinstance(table, pd.DataFrame) else graph.read
    return build(table, directed=False)


def same(table, output):
    expected = pd.read_csv(io.StringIO(output.stdout))
    found = pd.read_csv(io.StringIO(table.to_pandas().to_csv(index=False)))
    expected = expected.rename(columns={"from": "source", "to": "target"})
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, check_exact=True)


def test_traffic_and_failures_are_the_commands(given, hibana):
    links, demands = network(given("links")), given("demands")
    files = "links.csv demands.csv --undirected"
    traffic = links.without("spur").traffic(demands)
    same(traffic.by_link, hibana(f"traffic {files} --without spur"))
    same(traffic.by_demand, hibana(f"traffic {files} --without spur --by demand"))
    assert (traffic.unrouted, traffic.breach) == (28, None)
    same(links.demands_through(demands, "cross"), hibana(f"traffic {files} --through cross"))

    sweep = links.failures(demands, fail=["nodes", "groups"], depth=2, max_utilization=0.8)
    flags = f"{files} --fail nodes,groups --depth 2"
    checked = hibana(f"failures {flags} --max-utilization 0.8", status=3)
    same(sweep.by_link, checked)
    assert sweep.breach in checked.stderr
    same(sweep.by_failure, hibana(f"failures {flags} --by failure"))


def test_a_comparison_is_the_commands(given, hibana):
    change = network(given("links")).compare(network(given("plan")), given("demands"))
    line = "compare links.csv plan.csv demands.csv --undirected"
    same(change.by_demand, hibana(line))
    same(change.by_link, hibana(f"{line} --by link"))


def test_vertex_values_are_the_commands(given, hibana):
    links = network(given("links"))
    for line, table in {
        "distances --to Mill --to Park --limit 10": links.distances_to("Mill", "Park", limit=10),
        "pagerank --iterations 5 --from Mill": links.pagerank(iterations=5, sources=["Mill"]),
        "communities --iterations 3": links.communities(iterations=3),
        "clustering": links.clustering(),
        "betweenness --samples 3 --seed 5": links.betweenness(samples=3, seed=5),
        "betweenness --of links": links.link_betweenness(),
    }.items():
        same(table, hibana(f"{line} links.csv --undirected"))


def test_routes_keep_apart_the_groups_of_a_table(given):
    assert network(given("links")).disjoint_routes("Centre", "Mill", "group") == (
        Route(20, ["Centre", "Mill"], ["cross"]),
        Route(30, ["Centre", "Quarry", "Park", "Mill"], ["ring-5", "ring-4", "ring-3"]),
    )


def test_indexes_are_the_commands(given, hibana, write, tmp_path):
    links = network(given("links"))
    costs = write("costs.csv", "link,cost\nspur,0.5\n")
    links.index().with_costs(costs).without("bridge").save(tmp_path / "ours")
    hibana("index links.csv --undirected --costs costs.csv --without bridge --output theirs")
    assert hibana("matrix ours").stdout == hibana("matrix theirs").stdout
    opened = graph.RouteIndex.open(tmp_path / "theirs")
    same(opened.pairs_within(30), hibana("matrix ours --limit 30"))
    assert opened.reopened().route("Centre", "Mill").links == ["cross"]
    again = links.with_costs({"spur": 0.5}).index(like=opened)
    assert again.matrix(write("from.txt", "Park\n"), ["Airport"]).cost.tolist() == [[0.5]]
    assert again.pair_costs(write("pairs.csv", "to,from\nPark,Mill\n")).source.tolist() == ["Mill"]
