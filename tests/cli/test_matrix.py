"""Costs to a vertex, from several, within a limit, and between many."""

import subprocess
from decimal import Decimal

import pytest

LINE = "from,to,cost\na,b,1.5\nb,c,1\nc,d,2\ne,d,0.5\n"


def lines(output):
    return output.stdout.splitlines()[1:]


def test_costs_to_a_vertex_follow_the_direction_of_links(hibana, write):
    write("g.csv", LINE)
    output = hibana("distances g.csv --to c --directed")
    assert lines(output) == ["a,2.5,b", "b,1,c", "c,0,", "d,inf,", "e,inf,"]


def test_several_sources_give_the_nearest_and_a_limit_includes_itself(hibana, write):
    write("g.csv", LINE)
    line = "distances g.csv --from a --from e --directed --limit"
    assert hibana(line, "2.5").stdout.splitlines() == [
        "vertex,cost,previous,nearest",
        *["a,0,,a", "b,1.5,a,a", "c,2.5,b,a", "d,0.5,e,e", "e,0,,e"],
    ]
    assert lines(hibana(line, "2.499"))[2] == "c,inf,,"


def test_a_route_may_pass_a_limit_and_come_back_under_it(hibana, write):
    write("g.csv", "a,b,9\nb,c,-8\n")
    output = hibana("distances g.csv --from a --limit 2 --directed")
    assert output.column("cost") == ["0", "inf", "1"]


def test_a_matrix_keeps_the_order_of_lists_as_a_spreadsheet_saves_them(hibana, write):
    write("g.csv", LINE)
    write("from.csv", '\ufeffVertex\r\nc\r\n\r\n# depots\r\n"a"\r\n')
    write("to.txt", "d\n b ")
    line = "matrix g.csv --from from.csv --to to.txt --directed"
    assert lines(hibana(line)) == ["c,d,2", "c,b,inf", "a,d,4.5", "a,b,1.5"]
    assert lines(hibana(line, "--limit", 2)) == ["c,d,2", "a,b,1.5"]


def test_every_listed_pair_has_a_row(hibana, write):
    write("g.csv", LINE)
    write("pairs.csv", "target,source,note\nd,a,x\nb,a,\na,b,\nb,a,\n")
    output = hibana("matrix g.csv --pairs pairs.csv --limit 2 --directed")
    assert lines(output) == ["a,d,inf", "a,b,1.5", "b,a,inf", "a,b,1.5"]


def test_a_matrix_is_the_same_for_any_partition_count(hibana, write):
    write("g.txt", "".join(f"{v} {v + 1} 2\n" for v in range(29)))
    expected = [f"{a},{b},{2 * abs(a - b)}" for a in range(30) for b in range(30)]
    for partitions in (1, 7, 500):
        assert lines(hibana("matrix g.txt --undirected --partitions", partitions)) == expected


def test_rows_flow_long_before_a_huge_matrix_is_done(hibana, write, tmp_path):
    write("g.txt", "".join(f"{v} {v + 1} 1\n" for v in range(50_000)))
    command = ["timeout", "60", *hibana.command("matrix g.txt --directed")]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        first = [process.stdout.readline() for _ in range(3)]
    assert first == ["from,to,cost\n", "0,0,0\n", "0,1,1\n"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("matrix g.csv --from list.txt", 'list.txt:2: in g.csv, there is no vertex "x"'),
        ("matrix g.csv --pairs pairs.csv", 'pairs.csv:3: in g.csv, there is no vertex "x"'),
        ("matrix g.csv --pairs pairs.csv --to list.txt", "not both"),
        ("matrix g.csv --pairs pairs.csv --output pairs.csv", "would replace the input"),
        ("matrix g.csv --limit far", '--limit: "far" is not a number'),
        ("distances g.csv --from a --to b", "not both"),
    ],
)
def test_a_bad_list_or_flag_is_named(hibana, write, line, message):
    write("g.csv", LINE)
    write("list.txt", "a\nx\n")
    write("pairs.csv", "from,to\na,b\nb,x\n")
    assert message in hibana(f"{line} --directed", status=2).stderr


def test_no_route_between_the_zones_of_anaheim_passes_through_a_third(hibana, write, data):
    write("zones.txt", "".join(f"{zone}\n" for zone in range(1, 39)))
    network = data / "roads/tntp/Anaheim_net.tntp"
    costs = hibana("matrix --from zones.txt --to zones.txt", network).column("cost")
    assert len(costs) == 38 * 38
    assert round(sum(map(Decimal, costs)), 4) == Decimal("17490.3212")
    plain = hibana("distances --from 5", network).stdout
    assert hibana("distances --from 5 --limit 1e9", network).stdout == plain
