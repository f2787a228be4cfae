"""Graph files as their publishers wrote them."""

import pytest

COUNTS = {
    "graphalytics/example/example-directed-input": (10, 17),
    "graphalytics/example/example-directed.e": (10, 17),
    "graphalytics/validation/bfs/dir-input": (10, 17),
    "graphalytics/validation/bfs/undir-input": (10, 28),
    "graphalytics/validation/cdlp/dir-input": (8, 18),
    "graphalytics/validation/cdlp/undir-input": (8, 26),
    "graphalytics/validation/lcc/dir-input": (10, 17),
    "graphalytics/validation/lcc/undir-input": (9, 24),
    "graphalytics/validation/pr/dir-input": (50, 246),
    "graphalytics/validation/pr/undir-input": (50, 226),
    "graphalytics/validation/sssp/dir-input.e": (10, 13),
    "graphalytics/validation/sssp/undir-input.e": (12, 14),
    "graphalytics/validation/wcc/dir-input": (8, 10),
    "graphalytics/validation/wcc/undir-input": (8, 14),
    "graphs/ca-CondMat.txt": (23133, 186936),
    "graphs/chesapeake.mtx": (39, 170),
    "graphs/email-Enron.txt": (36692, 367662),
    "graphs/email-Eu-core.txt": (1005, 25571),
    "graphs/facebook_combined.txt": (4039, 88234),
    "graphs/hep-th.graph": (8361, 15751),
    "graphs/wb-cs-stanford.mtx": (9914, 36854),
    "graphs/wiki-Vote.txt.gz": (7115, 103689),
    "networks/as/20120601.as-rel.txt": (41203, 121309),
    "networks/as/as-caida20071105.txt": (26475, 106762),
    "networks/as/as20graph.txt": (6474, 26467),
    "networks/repetita/Abilene.graph": (11, 28),
    "networks/repetita/Cogentco.graph": (197, 490),
    "networks/repetita/Geant2012.graph": (40, 122),
    "networks/repetita/rf1239_real_hard.graph": (315, 1944),
    "networks/repetita/rf1755_real_hard.graph": (87, 322),
    "networks/repetita/rf3257_real_hard.graph": (161, 656),
    "networks/rocketfuel/1239.latencies.intra": (315, 1944),
    "networks/rocketfuel/1239.weights.intra": (315, 1944),
    "networks/sndlib/abilene.txt": (12, 15),
    "networks/sndlib/abilene.xml": (12, 15),
    "networks/sndlib/geant.txt": (22, 36),
    "networks/sndlib/geant.xml": (22, 36),
    "networks/sndlib/germany50.txt": (50, 88),
    "networks/sndlib/germany50.xml": (50, 88),
    "networks/sndlib/nobel-eu.txt": (28, 41),
    "networks/sndlib/polska.txt": (12, 18),
    "networks/topohub/caida-7018.gml": (594, 1674),
    "networks/topohub/germany50.json": (50, 88),
    "networks/topology-zoo/Abilene.gml": (11, 14),
    "networks/topology-zoo/Abilene.graphml": (11, 14),
    "networks/topology-zoo/Arpanet19728.gml": (29, 32),
    "networks/topology-zoo/Arpanet19728.graphml": (29, 32),
    "networks/topology-zoo/AttMpls.gml": (25, 57),
    "networks/topology-zoo/AttMpls.graphml": (25, 57),
    "networks/topology-zoo/Cogentco.gml": (197, 245),
    "networks/topology-zoo/Cogentco.graphml": (197, 245),
    "networks/topology-zoo/Garr201201.gml": (61, 89),
    "networks/topology-zoo/Garr201201.graphml": (61, 89),
    "networks/topology-zoo/Geant2012.gml": (40, 61),
    "networks/topology-zoo/Geant2012.graphml": (40, 61),
    "networks/topology-zoo/Kdl.gml": (754, 899),
    "networks/topology-zoo/Kdl.graphml": (754, 899),
    "networks/topology-zoo/Ntt.gml": (47, 216),
    "networks/topology-zoo/Ntt.graphml": (47, 216),
    "networks/topology-zoo/TataNld.gml": (145, 194),
    "networks/topology-zoo/TataNld.graphml": (145, 194),
    "networks/topology-zoo/Uninett2010.gml": (74, 101),
    "networks/topology-zoo/Uninett2010.graphml": (74, 101),
    "roads/dimacs10/luxembourg.osm.graph": (114599, 119666),
    "roads/dimacs9/USA-road-d.NY.gr.gz": (264346, 733846),
    "roads/dimacs9/USA-road-t.NY.gr.gz": (264346, 733846),
    "roads/dimacs9/rome99.gr": (3353, 8870),
    "roads/pace16/FLA.gr.gz": (1070376, 1343951),
    "roads/pace16/NE.gr.gz": (1524453, 1934010),
    "roads/tntp/Anaheim_net.tntp": (416, 914),
    "roads/tntp/ChicagoRegional_net.tntp": (12982, 39018),
    "roads/tntp/SiouxFalls_net.tntp": (24, 76),
    "roads/tntp/Sydney_net.tntp": (33113, 75379),
    "roads/tntp/berlin-center_net.tntp": (12981, 28376),
}


@pytest.mark.parametrize("path", COUNTS)
def test_every_graph_has_its_published_counts(hibana, data, path):
    found = {row["property"]: row["value"] for row in hibana("info", data / path).rows}
    assert (int(found["vertices"]), int(found["links"])) == COUNTS[path]


def test_routers_are_named_by_their_labels(hibana, data):
    path = data / "networks/topology-zoo/Abilene.graphml"
    assert hibana("route", path, "New York", "Seattle", "--weight", "hops").column("path") == [
        "New York > Chicago > Indianapolis > Kansas City > Denver > Seattle"
    ]


@pytest.mark.parametrize(
    ("path", "source", "total"),
    [("networks/topology-zoo/Kdl.gml", 0, 16388), ("graphs/chesapeake.mtx", 1, 65)],
)
def test_hop_counts_add_up_to_the_known_total(hibana, data, path, source, total):
    assert sum(map(int, hibana("distances", data / path, "--from", source).column("cost"))) == total


@pytest.mark.parametrize(("kind", "flag"), [("dir", "--directed"), ("undir", "--undirected")])
def test_distances_match_the_published_graphalytics_output(hibana, data, kind, flag):
    folder = data / "graphalytics/validation/sssp"
    published = dict(line.split() for line in (folder / f"{kind}-output").read_text().splitlines())
    rows = hibana("distances", folder / f"{kind}-input.e", "--from", 1, flag).rows
    assert {row["vertex"]: float(row["cost"]) for row in rows} == pytest.approx(
        {vertex: float(cost) for vertex, cost in published.items()}
    )
