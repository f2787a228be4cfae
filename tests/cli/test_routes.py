"""The commands `distances` and `route`."""

import gzip
import heapq
import random
from decimal import Decimal

import pytest


def finite_sum(output):
    return sum(Decimal(cost) for cost in output.column("cost") if cost != "inf")


def test_a_route_takes_the_cheaper_way_and_calls_links_by_position(hibana, write):
    write("g.csv", "from,to,cost\ns,t,9\n\n# spare\ns,m,2\nm,t,3\n")
    assert hibana("route g.csv s t --directed").rows == [
        {"cost": "5", "hops": "2", "path": "s > m > t", "links": "2 > 3"}
    ]


def test_a_route_names_the_earliest_of_the_cheapest_parallel_links(hibana, write):
    write("g.csv", "name,from,to,cost\nslow,x,y,7\neast,y,x,4\nwest,x,y,4\n,y,z,1\n")
    assert hibana("route g.csv x z --undirected").column("links") == ["east > 4"]
    assert hibana("route g.csv x z --directed --partitions 3").column("links") == ["west > 4"]


def test_decimal_costs_tie_exactly_and_the_fewest_hops_win(hibana, write):
    write("g.csv", "s,m,0.1\nm,t,0.2\ns,t,0.30\nt,u,0.05\n")
    [row] = hibana("route g.csv s u --directed").rows
    assert (row["cost"], row["path"]) == ("0.35", "s > t > u")


def test_a_route_to_its_own_start_has_no_links(hibana, write):
    write("g.csv", "a,b,5\n")
    assert hibana("route g.csv a a --directed").rows == [
        {"cost": "0", "hops": "0", "path": "a", "links": ""}
    ]


def test_unreachable_is_no_number(hibana, write):
    write("g.csv", "from,to,cost\na,b,5\nc,d,2\n")
    assert hibana("route g.csv a d --directed").rows == [
        {"cost": "inf", "hops": "", "path": "", "links": ""}
    ]
    assert '"cost":null' in hibana("route g.csv a d --directed --format json").stdout.replace(
        " ", ""
    )


def test_distances_list_every_vertex_in_natural_order(hibana, write):
    write("g.txt", "5 9000000000 2\n9000000000 0 3\nx 007 1\n0 10 1\n")
    assert hibana("distances g.txt --from 5 --directed").stdout.split() == [
        "vertex,cost,previous",
        "0,5,9000000000",
        "5,0,",
        "10,6,0",
        "9000000000,2,5",
        "007,inf,",
        "x,inf,",
    ]


def test_sums_pass_32_bits_on_a_long_chain(hibana, write):
    write("g.txt", "".join(f"{v} {v + 1} 30000\n" for v in range(200_000)))
    output = hibana("distances g.txt --from 0 --directed")
    assert output.stdout.endswith("200000,6000000000,199999\n")


@pytest.mark.parametrize(
    ("first", "second", "total"),
    [
        ("9007199254740993", "1", "9007199254740994"),
        ("4000000000", "0.001", "4000000000.001"),
        ("1e25", "0.5", "1e+25"),
    ],
)
def test_costs_are_exact_wherever_integers_can_hold_them(hibana, write, first, second, total):
    write("g.txt", f"a b {first}\nb c {second}\n")
    assert hibana("route g.txt a c --directed").column("cost") == [total]


def test_distances_agree_with_dijkstra_on_any_layout(hibana, write):
    draw = random.Random(1)
    links = [
        (f"n{draw.randrange(300)}", f"n{draw.randrange(300)}", Decimal(draw.randrange(40)) / 8)
        for _ in range(900)
    ]
    write("g.csv.gz", gzip.compress("".join(f"{a},{b},{c}\n" for a, b, c in links).encode()))
    source = links[0][0]
    expected, queue = {}, [(Decimal(0), source)]
    while queue:
        cost, vertex = heapq.heappop(queue)
        if vertex not in expected:
            expected[vertex] = cost
            for start, end, step in links:
                if start == vertex:
                    heapq.heappush(queue, (cost + step, end))

    output = hibana(f"distances g.csv.gz --from {source} --directed")
    found = {row["vertex"]: Decimal(row["cost"]) for row in output.rows if row["cost"] != "inf"}
    assert found == expected
    again = hibana(f"distances g.csv.gz --from {source} --directed --partitions 7")
    assert again.stdout == output.stdout


def test_a_ring_listed_once_needs_a_direction(hibana, write):
    write("g.csv", "from,to,cost\na,b,1\nb,c,1\nc,a,1\n")
    error = hibana("route g.csv a c", status=2).stderr
    assert "--directed" in error
    assert "--undirected" in error
    assert hibana("route g.csv a c --undirected").column("cost") == ["1"]


def test_a_table_with_reverses_for_half_its_rows_is_directed(hibana, write):
    write("g.csv", "a,b\nb,a\nb,c\nc,d\nd,d\n")
    assert hibana("route g.csv d a").column("cost") == ["inf"]


def test_the_cost_column_is_never_guessed(hibana, write):
    write("g.csv", "from,to,latency,length,capacity\na,b,1.5,30,10\n")
    error = hibana("route g.csv a b --directed", status=2).stderr
    assert all(word in error for word in ("latency", "length", "--weight"))
    for weight, cost in {"Latency": "1.5", "4": "30", "capacity": "10", "hops": "1"}.items():
        assert hibana(f"route g.csv a b --directed --weight {weight}").column("cost") == [cost]


@pytest.mark.parametrize(
    "text",
    ["from,to,capacity\n1,2,40\n", "1|2|-1\n2|3|0\n", "# from to relationship\n1 2 -1\n"],
)
def test_with_no_cost_column_links_cost_one_with_a_notice(hibana, write, text):
    write("g.txt", text)
    output = hibana("route g.txt 1 2 --directed")
    assert output.column("cost") == ["1"]
    assert "every link costs 1" in output.stderr


def test_dimacs_files_give_their_direction_and_unlinked_vertices(hibana, write):
    write("arcs.gr", "c roads\np sp 4 2\nc more\na 1 2 7\na 3 2 1\n")
    write("edges.gr", "p tw 4 2\n1 2\n3 2\n")
    assert hibana("distances arcs.gr --from 1").column("cost") == ["0", "7", "inf", "inf"]
    assert hibana("distances edges.gr --from 1").column("cost") == ["0", "1", "2", "inf"]
    assert "--undirected" in hibana("distances arcs.gr --from 1 --undirected", status=2).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to,cost\n1,2,1\n2,3,fast\n", 'g.txt:3: cost "fast" is not a number'),
        ("1 2 -1\n2 3 x\n", 'g.txt:2: cost "x" is not a number'),
        ("from,to,cost\n", "g.txt: there are no links"),
        ("p sp 2 2\na 1 2 1\n", "g.txt:1: declares 2 links, but the file has 1"),
        ("p sp 2 1\na 1 3 1\n", 'g.txt:2: vertex "3" is not a number from 1 to 2'),
        ("p sp 2000000000 1\na 1 2 1\n", "past the limit"),
        ("%%MatrixMarket matrix coordinate real general\n2 3 1\n1 2 1\n", "must be square"),
    ],
)
def test_bad_input_is_named_and_leaves_no_output(hibana, write, tmp_path, text, message):
    write("g.txt", text)
    output = hibana("distances g.txt --from 1 --directed --output out.csv", status=2)
    assert message in output.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["g.txt"]


def test_a_misspelt_vertex_gets_a_suggestion(hibana, write):
    write("g.csv", "from,to,cost\nAmsterdam,Berlin,1\nBerlin,7.0,1\n")
    assert '"7.0"' in hibana("route g.csv Amsterdam 7 --directed", status=2).stderr
    assert '"Berlin"' in hibana("route g.csv Amsterdam berlin --directed", status=2).stderr


@pytest.mark.parametrize(
    ("path", "flags", "vertices", "total"),
    [
        ("roads/dimacs9/USA-road-d.NY.gr.gz", "--from 1 --partitions 7", 264346, "186686642878"),
        ("networks/rocketfuel/1239.weights.intra", "--from San+Jose,+CA4062", 315, "3849.5"),
        ("graphs/wiki-Vote.txt.gz", "--from 30 --directed", 7115, "6920"),
        ("graphs/facebook_combined.txt", "--from 107 --undirected", 4039, "8784"),
    ],
)
def test_distances_on_public_graphs(hibana, data, path, flags, vertices, total):
    output = hibana(f"distances {flags}", data / path)
    assert len(output.rows) == vertices
    assert finite_sum(output) == Decimal(total)
