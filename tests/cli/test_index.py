"""The route index: it changes no answer, and takes new costs and closures."""

import random

import pytest

NET = (
    "from,to,cost,name,groups,time\na,n,1,north,tunnel,7\nn,z,2,hill,,7\na,m,2,middle,tunnel,1\n"
    "m,z,1,vale,,9\na,s,4,south,,2\ns,z,3,shore,,2\ns,z,5.5,ferry,,1\nx,y,0,far,,1\n"
)


def lines(output):
    return output.stdout.splitlines()[1:]


@pytest.fixture
def indexed(hibana, write):
    write("net.csv", NET)
    write("ends.txt", "z\na\nx\n")
    write("pairs.csv", "from,to\na,z\nz,s\na,y\n")
    write("slow.csv", "link,cost\nnorth,0.25\nvale,9\n")
    return hibana("index net.csv --undirected --weight cost --output idx")


def test_an_index_states_its_size(indexed):
    assert indexed.column("property") == ["vertices", "links", "shortcuts", "width", "height"]
    assert indexed.column("value")[:2] == ["7", "8"]


@pytest.mark.usefixtures("indexed")
@pytest.mark.parametrize(
    "line",
    [
        "route {} a z --undirected --weight cost",
        "route {} a x",
        "route {} a z --without tunnel",
        "route {} a z --all --weight hops",
        "route {} a z --k 4 --costs slow.csv",
        "route {} a z --disjoint group",
        "distances {} --from a",
        "matrix {} --without m --costs slow.csv",
        "matrix {} --from ends.txt --to ends.txt --limit 3",
        "matrix {} --pairs pairs.csv --weight hops",
    ],
)
def test_an_index_changes_no_answer(hibana, line):
    expected = hibana(line.format("net.csv"), *({"--undirected"} - set(line.split())))
    assert hibana(line.format("idx")).stdout == expected.stdout


@pytest.mark.usefixtures("indexed")
def test_costs_and_closures_are_stored_until_they_are_changed(hibana):
    update = "index idx --output idx --overwrite"
    hibana(update, "--costs", "slow.csv", "--without", "hill")
    assert lines(hibana("route idx a z --weight cost")) == ["7,2,a > s > z,south > shore"]
    hibana(update, "--reopen")
    assert lines(hibana("route idx a z")) == ["2.25,2,a > n > z,north > hill"]
    hibana("index net.csv --undirected --weight time --like idx --output timed")
    assert lines(hibana("route timed a z --weight time")) == ["3,2,a > s > z,south > ferry"]


@pytest.mark.parametrize(
    ("table", "costs"),
    [
        ("from,to,cost\nb,a,4\n", ["4", "4"]),
        ("a,b,8\na,b,6\n", ["6", "8"]),
        ("name,to,from,cost\nq,b,a,0.5\n", ["0.5", "1"]),
    ],
)
def test_a_row_of_costs_fits_all_parallel_links_or_one(hibana, write, table, costs):
    write("g.csv", "from,to,cost,name\na,b,1,p\na,b,2,q\n")
    write("new.csv", table)
    assert hibana("route g.csv a b --k 2 --undirected --costs new.csv").column("cost") == costs


@pytest.mark.usefixtures("indexed")
def test_mistakes_are_named(hibana, write, tmp_path):
    write("gap.csv", "from,to,cost\na,n,1\na,z,2\n")
    write("twice.csv", "link,cost\nhill,1\nhill,2\n")
    write("delay.csv", "link,delay\nhill,1\n")
    write("huge.csv", "link,cost\nhill,1e18\n")
    write("other/notes.txt", "mine")
    for line, message in [
        ("route idx a z --costs gap.csv", "gap.csv:3: in idx, there is no link from a to z"),
        ("route idx a z --costs twice.csv", "2 rows fit link hill"),
        ("route idx a z --weight time", "keeps only the cost that it was built with"),
        ("matrix idx --directed", "built from undirected links"),
        ("route idx a z --costs delay.csv", 'under the heading "cost"'),
        ("index idx --costs huge.csv --output idx --overwrite", "link ferry would be rounded"),
        ("traffic idx pairs.csv", "this is a route index"),
        ("pagerank idx", "this is a route index"),
        ("info idx", "this is a route index"),
        ("save idx --output new", "this is a route index"),
        ("index net.csv --undirected --output idx", "give --overwrite"),
        ("index net.csv --undirected --output other --overwrite", "is no index"),
        ("index net.csv --undirected --output new --reopen", "needs an index"),
        ("index net.csv --undirected --output new --like other", "other: this is no route index"),
    ]:
        assert message in hibana(line, status=2).stderr
    assert (tmp_path / "other/notes.txt").read_text() == "mine"


def test_new_costs_come_from_the_column_of_the_cost_in_use(hibana, write):
    write("net.csv", NET)
    write("copy.csv", NET.replace("south,,2", "south,,3"))
    write("short.csv", "from,to,time\na,s,3\n")
    write("named.csv", "link,cost\nsouth,3\n")
    hibana("index net.csv --undirected --weight time --output idx")
    hibana("save net.csv --undirected --weight time --output saved")
    for graph in ("net.csv --undirected --weight time", "idx", "saved"):
        for costs in ("copy.csv", "short.csv", "named.csv"):
            assert lines(hibana(f"route {graph} a z --costs {costs}")) == [
                "4,2,a > s > z,south > ferry"
            ]


def test_an_index_takes_the_name_of_the_cost_that_it_found_for_itself(hibana, write):
    write("net.csv", NET)
    hibana("index net.csv --undirected --output idx")
    assert hibana("route idx a z --weight cost").column("cost") == ["3"]


def test_a_saved_network_can_be_indexed(hibana, write):
    write("net.csv", NET)
    hibana("save net.csv --undirected --output saved")
    hibana("index saved --output idx")
    assert lines(hibana("route idx z a")) == ["3,2,z > n > a,hill > north"]


def test_negative_costs_are_answered_and_their_cycles_refused(hibana, write):
    write("g.csv", "a,b,4\nb,c,-3\na,c,2\nc,b,3\n")
    write("new.csv", "c,b,2\n")
    hibana("index g.csv --directed --output idx")
    assert lines(hibana("route idx a c")) == ["1,2,a > b > c,1 > 2"]
    assert "negative cycle b > c > b" in hibana("matrix idx --costs new.csv", status=2).stderr


def test_a_network_with_no_separators_is_refused(hibana, write, tmp_path):
    pick = random.Random(1).randrange
    write("g.txt", "".join(f"{pick(10_000)} {pick(10_000)}\n" for _ in range(100_000)))
    assert "width of 2000" in hibana("index g.txt --undirected --output idx", status=2).stderr
    assert not (tmp_path / "idx").exists()


def test_the_stored_sample_of_version_1_opens(hibana, root):
    folder = root / "tests/graph/index/version-1"
    assert lines(hibana("route", folder, "a", "z")) == ["3,2,a > m > z,middle > vale"]
    assert lines(hibana("route", folder, "z", "s", "--k", 2))[1] == "5.5,1,z > s,ferry"
    assert lines(hibana("matrix", folder, "--without", "tunnel"))[4] == "a,z,7"


@pytest.mark.parametrize(
    "name", ["roads/dimacs9/USA-road-d.NY.gr.gz", "roads/tntp/Anaheim_net.tntp"]
)
def test_real_roads_get_the_same_answers(hibana, write, data, name):
    write("some.txt", "".join(f"{vertex}\n" for vertex in range(1, 400, 37)))
    hibana("index --output idx", data / name)
    for line in ("matrix --from some.txt --to some.txt", "route"):
        ends = [1, 400] if line == "route" else []
        assert hibana(line, "idx", *ends).stdout == hibana(line, data / name, *ends).stdout
