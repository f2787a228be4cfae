"""The commands `info`, `pagerank` and `components`."""

import pytest


def properties(output):
    return {row["property"]: row["value"] for row in output.rows}


def test_pagerank_keeps_the_rank_of_sinks(hibana, write):
    write("g.csv", "from,to\na,b\n")
    output = hibana("pagerank g.csv")
    assert output.column("vertex") == ["a", "b"]
    assert [float(rank) for rank in output.column("rank")] == pytest.approx([20 / 57, 37 / 57])
    assert "as directed" in output.stderr


def test_pagerank_stops_after_the_given_iterations(hibana, write):
    write("g.csv", "from,to\na,b\n")
    ranks = hibana("pagerank g.csv --directed --iterations 1").column("rank")
    assert [float(rank) for rank in ranks] == pytest.approx([0.2875, 0.7125])


def test_components_are_named_by_their_first_vertex_and_ignore_costs(hibana, write):
    write("g.csv", "from,to,cost,weight\nx,10,-1,n/a\n9,x,2,3\nb,a,,\n")
    assert hibana("components g.csv").stdout.split() == [
        "vertex,component",
        "9,9",
        "10,9",
        "a,a",
        "b,a",
        "x,9",
    ]


def test_info_gives_the_layout_counts_and_oddities_of_links(hibana, write):
    write("g.csv", "Metric;Source;Target\n1.5;a;b\n-2;b;a\n0;a;b\n3;c;c\n4;c;a\n")
    assert properties(hibana("info g.csv")) == {
        "format": "table",
        "separator": "semicolon",
        "start column": "Source",
        "end column": "Target",
        "cost column": "Metric",
        "vertices": "3",
        "links": "5",
        "direction": "directed",
        "links with a reverse": "3",
        "parallel links": "1",
        "loops": "1",
        "bridges": "1",
        "cut vertices": "1",
        "lowest cost": "-2",
        "highest cost": "4",
        "zero costs": "1",
        "negative costs": "1",
    }


def test_info_counts_ratings_under_their_header(hibana, write):
    write("r.csv", "userId,movieId,rating\n1,1,4\n1,2,3\n2,1,5\n2,1,2\n")
    found = properties(hibana("info r.csv"))
    assert [found[name] for name in ("users", "items", "ratings")] == ["2", "2", "4"]
    assert found["repeated pairs"] == "1"
    assert "vertices" not in found


def test_info_counts_a_table_with_no_header_both_ways(hibana, write):
    write("t.txt", "1 1 4\n1 2 3\n3 1 5\n")
    found = properties(hibana("info t.txt"))
    assert [found[name] for name in ("vertices", "links", "users", "items")] == ["3", "3", "2", "2"]


def test_info_describes_a_table_whose_cost_is_in_doubt(hibana, write):
    write("g.csv", "from,to,latency,length\na,b,1,2\n")
    output = hibana("info g.csv")
    assert properties(output)["links"] == "1"
    assert "--weight" in output.stderr


@pytest.mark.parametrize(
    ("path", "counts"),
    [
        ("ratings/amazon-digital-music/rating.txt", {"users": 5541, "items": 3568}),
        ("ratings/lastfm-2k/user_artists.dat", {"users": 1892, "ratings": 92834}),
        ("ratings/movietweetings-100k/ratings.dat", {"users": 16554, "items": 10506}),
    ],
)
def test_info_on_public_files(hibana, data, path, counts):
    found = properties(hibana("info", data / path))
    assert {name: int(found[name]) for name in counts} == counts


def test_pagerank_on_a_public_graph(hibana, data):
    rows = hibana("pagerank --iterations 100", data / "graphs/wiki-Vote.txt.gz").rows
    ranks = {row["vertex"]: float(row["rank"]) for row in rows}
    assert sum(ranks.values()) == pytest.approx(1)
    assert ranks["4037"] == pytest.approx(0.0046071735)
