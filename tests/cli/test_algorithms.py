"""Strong components, communities, clustering, betweenness and personalised PageRank."""

import pytest

TAILED_TRIANGLE = "from,to\na,b\nb,c\nc,a\nc,d\n"


def values(output):
    return dict(tuple(row.values()) for row in output.rows)


def test_strong_components_need_a_way_back(hibana, write):
    write("g.csv", TAILED_TRIANGLE)
    output = hibana("components g.csv --strong")
    assert values(output) == {"a": "a", "b": "a", "c": "a", "d": "d"}
    assert "as directed" in output.stderr
    assert hibana("components g.csv --strong --undirected").column("component") == ["a"] * 4


def test_communities_part_two_triangles(hibana, write):
    write("g.csv", TAILED_TRIANGLE + "d,e\ne,f\nf,d\n")
    assert hibana("communities g.csv --undirected").column("community") == list("aaaccc")
    assert hibana("communities g.csv --iterations 1").column("community") == list("baacdd")


def test_clustering_counts_each_neighbour_once_and_each_direction_apart(hibana, write):
    write("g.csv", TAILED_TRIANGLE + "a,b\nb,a\nc,c\n")
    assert hibana("clustering g.csv --triangles").column("triangles") == list("1110")
    for flag, expected in (
        ("--undirected", [1, 1, 1 / 3, 0]),
        ("--directed", [0.5, 0.5, 1 / 3, 0]),
    ):
        assert list(map(float, hibana("clustering g.csv", flag).column("coefficient"))) == expected


def test_betweenness_splits_decimal_ties_and_parallel_links(hibana, write):
    write("g.csv", "from,to,cost,name\ns,m,0.1,x\ns,m,0.1,y\nm,t,0.2,z\ns,t,0.3,w\n")
    output = hibana("betweenness g.csv")
    assert values(output) == {"m": "0.666666666666667", "s": "0", "t": "0"}
    assert output.stderr.count("as directed") == 1
    assert hibana("betweenness g.csv --undirected --of links --without y").stdout.split() == [
        "link,from,to,betweenness",
        "x,s,m,1.5",
        "y,s,m,0",
        "z,m,t,1.5",
        "w,s,t,0.5",
    ]
    assert hibana("betweenness g.csv --weight hops").column("betweenness") == ["0"] * 3


def test_normalized_betweenness_is_a_share_of_all_pairs(hibana, write):
    write("g.csv", "from,to\nhub,x\nhub,y\nhub,z\n")
    shares = "betweenness g.csv --undirected --normalize"
    assert hibana(shares).column("betweenness") == ["1", "0", "0", "0"]
    assert hibana(shares, "--of", "links").column("betweenness") == ["0.5"] * 3


def test_sampled_betweenness_depends_on_the_seed_and_not_on_the_layout(hibana):
    hibana("generate road --size 400 --output g.csv")
    first = hibana("betweenness g.csv --samples 20").stdout
    assert hibana("betweenness g.csv --samples 20 --partitions 5").stdout == first
    assert hibana("betweenness g.csv --samples 20 --seed 2").stdout != first
    assert "at least 1" in hibana("betweenness g.csv --samples 0", status=2).stderr


def test_personalised_pagerank_starts_again_at_its_sources(hibana, write):
    write("g.csv", "from,to\nalpha,b\nc,b\n")
    for sources, expected in (("alpha", [20, 17, 0]), ("alpha --from c", [10, 17, 10])):
        ranks = hibana(f"pagerank g.csv --directed --from {sources}").column("rank")
        assert [37 * float(rank) for rank in ranks] == pytest.approx(expected)
    assert "alpha" in hibana("pagerank g.csv --from alph", status=2).stderr


def test_personalised_pagerank_takes_an_id_or_a_label(hibana, write):
    nodes = 'node [ id 7 label "Ulm" ] node [ id 8 label "Kiel" ]'
    write("g.gml", f"graph [ directed 1 {nodes} edge [ source 7 target 8 ] ]")
    for name in ("8", "Kiel"):
        assert values(hibana("pagerank g.gml --from", name)) == {"Kiel": "1", "Ulm": "0"}


# For each algorithm: the command, the column, and the tolerance that LDBC allows.
GRAPHALYTICS = {
    "bfs": ("distances --from 1 --weight hops", "cost", {"abs": 0}),
    "cdlp": ("communities", "community", {"abs": 0}),
    "lcc": ("clustering", "coefficient", {"abs": 1e-6}),
    "pr": ("pagerank", "rank", {"rel": 1e-4}),
    "sssp": ("distances --from 1", "cost", {"rel": 1e-4}),
    "wcc": ("components", "component", {"abs": 0}),
}
ITERATIONS = {
    "cdlp": {"dir": 5, "undir": 5, "example": 2},
    "pr": {"dir": 14, "undir": 26, "example": 2},
}


@pytest.mark.parametrize("kind", ["dir", "undir", "example"])
@pytest.mark.parametrize("algorithm", GRAPHALYTICS)
def test_results_match_the_published_graphalytics_outputs(hibana, data, algorithm, kind):
    command, column, tolerance = GRAPHALYTICS[algorithm]
    if algorithm in ITERATIONS:
        command += f" --iterations {ITERATIONS[algorithm][kind]}"
    if kind == "example":
        graph = data / "graphalytics/example/example-directed.e"
        output = graph.with_name(f"example-directed-{algorithm.upper()}")
    else:
        output = data / f"graphalytics/validation/{algorithm}/{kind}-output"
        graph = output.with_name(f"{kind}-input")
        if algorithm == "sssp":  # the others are adjacency lists, which hold both directions
            graph = graph.with_suffix(".e")
            command += f" --{kind}ected"
    lines = output.read_text().replace(str(2**63 - 1), "inf").splitlines()
    published = {vertex: float(value) for vertex, value in map(str.split, lines)}
    found = {row["vertex"]: float(row[column]) for row in hibana(command, graph).rows}
    assert found == pytest.approx(published, **tolerance)


def test_public_graphs_have_their_published_triangles_and_strong_components(hibana, data):
    path = data / "graphs/wiki-Vote.txt.gz"
    assert sum(map(int, hibana("clustering --triangles", path).column("triangles"))) == 3 * 608389
    components = hibana("components --strong", path).column("component")
    assert components.count("3") == 1300
    path = data / "graphs/facebook_combined.txt"
    coefficients = list(map(float, hibana("clustering --undirected", path).column("coefficient")))
    assert sum(coefficients) / len(coefficients) == pytest.approx(0.6055, abs=5e-5)


def test_no_route_passes_through_a_zone_of_a_public_road_network(hibana, data):
    found = values(hibana("betweenness", data / "roads/tntp/Anaheim_net.tntp"))
    assert {found[str(zone)] for zone in range(1, 39)} == {"0"}
    assert max(map(float, found.values())) > 1000
