"""`route --all`, `--k` and `--disjoint`, closures and negative costs."""

import random

import pytest

FERRIES = "from,to,cost,name\np,q,3,day\np,q,6,night\nq,r,2,bus\nq,q,0,tour\n"
DUCTS = (
    "from,to,cost,groups\n"
    "a,n,1,tunnel\nn,z,1,\na,m,2,pier|tunnel\nm,z,1,\na,s,4,\ns,n,0,\ns,z,6,\nn,z,2,\n"
)


def routes(output, column="path"):
    return [(row["cost"], row[column]) for row in output.rows]


def test_decimal_costs_tie_and_a_cable_of_no_cost_repeats_no_route(hibana, write):
    write("g.csv", "a,b,0.1\nb,d,0.2\na,c,0.3\nc,d,0\na,d,0.31\n")
    assert routes(hibana("route g.csv d a --all --undirected")) == [
        ("0.3", "d > b > a"),
        ("0.3", "d > c > a"),
    ]


def test_parallel_links_are_different_routes_and_a_loop_is_in_none(hibana, write):
    write("g.csv", FERRIES)
    assert routes(hibana("route g.csv p r --k 5 --directed"), "links") == [
        ("5", "day > bus"),
        ("8", "night > bus"),
    ]


def test_closures_take_down_links_vertices_and_groups(hibana, write):
    write("f.csv", FERRIES)
    assert hibana("route f.csv r p --without day --undirected").column("links") == ["bus > night"]
    write("g.csv", DUCTS)
    line = "route g.csv a z --directed --without tunnel"
    assert routes(hibana(line)) == [("5", "a > s > n > z")]
    assert routes(hibana(line, "--without", "n")) == [("10", "a > s > z")]
    assert routes(hibana(line, "--without", "s", "--all")) == [("inf", "")]


def test_the_cheapest_pair_may_leave_out_the_cheapest_route(hibana, write):
    write("g.csv", "a,m,2\nm,n,1\nn,z,2\na,n,6\nm,z,7\n")
    assert routes(hibana("route g.csv a z --disjoint link --undirected")) == [
        ("8", "a > n > z"),
        ("9", "a > m > z"),
    ]


def test_each_kind_of_pair_keeps_apart_what_it_names(hibana, write):
    write("g.csv", DUCTS)
    line = "route g.csv a z --directed --disjoint"
    assert routes(hibana(line, "group"), "links") == [("2", "1 > 2"), ("6", "5 > 6 > 8")]
    assert hibana(line, "link", "--without", "m").column("cost") == ["2", "6"]
    assert hibana(line, "node", "--without", "m").column("cost") == ["2", "10"]
    none = hibana(line, "group", "--without", "s")
    assert routes(none) == [("inf", "")]
    assert "no such disjoint pair" in none.stderr


def test_past_its_budget_the_group_search_gives_bounds_and_no_pair(hibana, write):
    write("g.csv", DUCTS)
    output = hibana("route g.csv a z --directed --disjoint group --budget 60", status=2)
    assert output.stdout == ""
    assert "budget of 60 steps; that pair costs from 5 to 8" in output.stderr


def test_astronomically_many_routes_are_refused(hibana, write):
    write("g.txt", "".join(f"{v} {v + 1} 1\n" * 2 for v in range(80)))
    for flags in ("--all", "--k 99999999999"):
        output = hibana(f"route g.txt 0 80 --directed {flags}", status=2)
        assert output.stdout == ""
        assert "limit of 10000 routes" in output.stderr
    assert len(hibana("route g.txt 0 14 --directed --all --max-routes 16384").rows) == 2**14


def test_negative_costs_give_the_cheapest_route_and_one_notice(hibana, write):
    write("g.csv", "here,there,cost\na,z,1\na,m,6\nm,z,-7.5\nx,y,-1\ny,x,0\n")
    output = hibana("route g.csv a z --directed")
    assert routes(output) == [("-1.5", "a > m > z")]
    notices = output.stderr.splitlines()
    assert len(notices) == len(set(notices)) > 0


def test_a_negative_cycle_is_named(hibana, write):
    write("g.csv", "from,to,cost,name\na,m,6,in\nm,z,-7.5,down\nz,m,7,up\n")
    for line in ("distances g.csv --from a", "route g.csv a z --k 2", "matrix g.csv"):
        error = hibana(f"{line} --directed", status=2).stderr
        assert "negative cycle m > z > m (links down > up) costs -0.5" in error


@pytest.mark.parametrize("direction", ["--directed", "--undirected"])
def test_the_partitioned_graph_and_the_atlas_give_the_same_bytes(hibana, write, direction):
    draw = random.Random(4)
    names = [*range(60), *(f"n{v}" for v in range(60)), "007"]
    links = [(draw.choice(names), draw.choice(names), draw.randrange(4) / 10) for _ in range(500)]
    write("g.csv", "from,to,cost\n" + "".join(f"{a},{b},{c}\n" for a, b, c in links))
    start = links[0][0]
    plain = hibana(f"distances g.csv --from {start} {direction} --partitions 3")
    assert hibana(f"distances g.csv --from {start} {direction} --limit 1e9").stdout == plain.stdout
    far = max((row for row in plain.rows if row["cost"] != "inf"), key=lambda row: row["cost"])
    line = f"route g.csv {start} {far['vertex']} {direction}"
    [route] = hibana(line).rows
    assert int(route["hops"]) > 1
    assert hibana(line, "--k", 3).rows[0] == route
    assert hibana(line, "--all").rows[0] == route


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("p r --all --k 2", "only one of"),
        ("p r --k 0", "at least one route"),
        ("p r --budget 5", "--budget needs --disjoint group"),
        ("p r --max-routes 5", "--max-routes needs"),
        ("p p --disjoint node", "two different ends"),
        ("p r --without nigt", 'did you mean "night"'),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(hibana, write, flags, message):
    write("g.csv", FERRIES)
    assert message in hibana(f"route g.csv {flags} --directed", status=2).stderr
