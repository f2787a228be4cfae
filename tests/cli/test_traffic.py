"""The commands traffic and compare."""

import json
import os
import subprocess
from collections import Counter

import pytest

SQUARE = "from,to,cost,name,capacity\na,b,1,ab,10\nb,d,1,bd,10\na,c,1,ac,10\nc,d,1,cd,\n"


@pytest.fixture
def square(write):
    write("g.csv", SQUARE)
    write("d.csv", "from,to,volume\na,d,8\nb,a,1\n")


def loads(output):
    return {row["from"] + row["to"]: row["load"] for row in output.rows}


def lines(output):
    return output.stdout.splitlines()[1:]


def test_traffic_splits_at_each_hop_and_not_for_each_route(hibana, write):
    write("g.csv", "from,to\ns,a\na,e\ne,t\ns,b\nb,c\nb,d\nc,t\nd,t\n")
    write("d.csv", "from,to,volume\ns,t,12\n")
    assert hibana("traffic g.csv d.csv --directed").column("load") == list("66663333")


def test_each_direction_has_a_row_and_no_capacity_means_no_utilization(hibana, square):
    output = hibana("traffic g.csv d.csv --undirected")
    assert output.stdout.splitlines()[0] == "link,from,to,load,capacity,utilization"
    assert lines(output)[:2] == ["ab,a,b,4,10,0.4", "ab,b,a,1,10,0.1"]
    assert lines(output)[6:] == ["cd,c,d,4,,", "cd,d,c,0,,"]


def test_decimal_costs_tie_and_decimal_volumes_add_up(hibana, write):
    write("g.csv", "from,to,cost\ns,m,0.1\nm,t,0.2\ns,t,0.3\nx,y,1\n")
    write("d.csv", "from,to,volume\ns,t,0.2\ns,t,0.4\nx,y,1e14\n")
    assert hibana("traffic g.csv d.csv --directed").column("load")[:3] == ["0.3"] * 3


def test_through_lists_each_demands_share_of_a_link(hibana, square):
    assert lines(hibana("traffic g.csv d.csv --undirected --through ab")) == ["a,d,8,4", "b,a,1,1"]
    assert (
        "nowhere" in hibana("traffic g.csv d.csv --undirected --through nowhere", status=2).stderr
    )


def test_closures_move_traffic_and_strand_what_has_no_way_left(hibana, square):
    assert loads(hibana("traffic g.csv d.csv --undirected --without bd"))["cd"] == "8"
    output = hibana("traffic g.csv d.csv --undirected --without b --by demand")
    assert lines(output) == ["a,d,8,2", "b,a,1,inf"]
    assert "no route for 1 of 2 demands, with a volume of 1" in output.stderr


def test_a_failed_check_exits_with_3_and_still_writes_the_table(hibana, square, tmp_path):
    line = "traffic g.csv d.csv --undirected --default-capacity 10 --max-utilization"
    hibana(line, 0.4)
    output = hibana(line, 0.39, "--output", "out.csv", "--timings", status=3)
    assert "link ab from a to b has a utilization of 0.4, over 0.39" in output.stderr
    assert "compute" in json.loads(output.stderr.splitlines()[-1])
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 9
    assert "a volume of 1 has no route" in hibana(line, 5, "--without", "b", status=3).stderr


def test_a_reader_that_leaves_early_does_not_pass_the_check(hibana, square, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = hibana.command("traffic g.csv d.csv --undirected --max-utilization 0.1")
    assert subprocess.run(command, cwd=tmp_path, stdout=writer, timeout=60).returncode == 3
    os.close(writer)


def test_bad_requests_are_refused_with_the_cause(hibana, square, write):
    write("negative.csv", SQUARE.replace("b,d,1", "b,d,-0.5"))
    for line, cause in {
        "traffic negative.csv d.csv": "link bd costs -0.5",
        "traffic g.csv d.csv --max-utilization=-1": "from 0 up",
        "traffic g.csv d.csv --output d.csv": "d.csv",
        "compare g.csv negative.csv d.csv --output g.csv": "g.csv",
    }.items():
        assert cause in hibana(line, "--directed", status=2).stderr


def test_compare_lists_a_demand_that_moves_at_the_same_cost(hibana, square):
    assert lines(hibana("compare g.csv g.csv d.csv --undirected")) == []
    assert lines(hibana("compare g.csv g.csv d.csv --undirected --without cd")) == ["a,d,8,2,2"]
    output = hibana("compare g.csv g.csv d.csv --undirected --old-without ab")
    assert lines(output) == ["a,d,8,2,2", "b,a,1,3,1"]


def test_compare_matches_unnamed_links_whatever_their_rows(hibana, write):
    write("old.csv", "from,to,cost,capacity\nx,y,1,4\na,b,5,4\na,b,1,4\n")
    write("new.csv", "from,to,cost,capacity\nb,a,1,2\nb,z,0.5,4\n")
    write("d.csv", "from,to,volume\na,b,2\nx,y,3\nb,z,1\n")
    line = "compare old.csv new.csv d.csv --undirected"
    assert lines(hibana(line)) == ["x,y,3,1,inf", "b,z,1,inf,0.5"]
    by_link = lines(hibana(line, "--by", "link", "--max-utilization", 1, status=3))
    assert by_link[::2] == ["1,x,y,3,0,0.75,", "2,a,b,0,0,0,", "3,a,b,2,2,0.5,1", "2,b,z,0,1,,0.25"]


def test_the_loads_of_a_real_backbone_have_the_known_sums(hibana, data):
    stem = data / "networks/repetita/rf1239_real_hard"
    output = hibana("traffic", f"{stem}.graph", f"{stem}.0000.demands")
    assert len(output.rows) == 1944
    assert sum(map(float, output.column("load"))) == pytest.approx(2023493260.109, rel=1e-11)
    assert sum(map(float, output.column("utilization"))) == pytest.approx(221.9997085, rel=1e-9)


@pytest.mark.parametrize("model", ["org", "uni", "deg"])
def test_germany50_has_its_published_loads(hibana, data, write, model):
    """TopoHub routes by hops, both ways, and gives each load as a percentage of the highest."""
    path = data / "networks/topohub/germany50.json"
    network = json.loads(path.read_text())
    name = {str(node["id"]): node["name"] for node in network["nodes"]}
    links = [(name[str(link["source"])], name[str(link["target"])]) for link in network["edges"]]
    degree = Counter(end for link in links for end in link)
    pairs = [(a, b) for a in degree for b in degree if a < b]
    measured = network["graph"]["demands"]
    demands = {
        "org": [(name[a], name[b], v) for a, row in measured.items() for b, v in row.items()],
        "uni": [(a, b, 1) for a, b in pairs],
        "deg": [(a, b, degree[a] * degree[b]) for a, b in pairs],
    }[model]
    write(
        "d.csv", "from,to,volume\n" + "".join(f"{a},{b},{v}\n{b},{a},{v}\n" for a, b, v in demands)
    )

    found = {
        ends: float(x) for ends, x in loads(hibana("traffic --weight hops", path, "d.csv")).items()
    }
    percent = {ends: 100 * load / max(found.values()) for ends, load in found.items()}
    published = {}
    for (a, b), link in zip(links, network["edges"], strict=True):
        published |= {a + b: link["ecmp_fwd"][model], b + a: link["ecmp_bwd"][model]}
    assert percent == pytest.approx(published, abs=0.00501)


def test_the_volume_column_is_never_guessed(hibana, square, write):
    write("d.csv", "from,to,priority,gbps\na,d,1,8\n")
    assert '"volume"' in hibana("traffic g.csv d.csv --undirected", status=2).stderr


def test_a_check_with_nothing_to_check_is_an_error(hibana, square, write):
    write("bare.csv", "from,to,cost\na,b,1\nb,d,1\n")
    write("none.csv", "from,to,volume\n")
    for files, cause in (("bare.csv d.csv", "needs capacities"), ("g.csv none.csv", "no demands")):
        command = f"traffic {files} --undirected --max-utilization 0.8"
        assert cause in hibana(command, status=2).stderr


def test_a_limit_may_be_a_percentage_and_a_bare_one_never_passes_an_overload(hibana, square):
    check = "traffic g.csv d.csv --undirected --default-capacity 10 --max-utilization"
    hibana(f"{check} 40%")
    hibana(f"{check} 1000%")
    assert "from 0 up" in hibana(f"{check}=-5%", status=2).stderr
    assert "of 0.4, over 0.35" in hibana(f"{check} 35%", status=3).stderr
    assert "for 35%, give 0.35" in hibana(f"{check} 35", status=2).stderr


@pytest.mark.parametrize(
    ("command", "column", "expected"),
    [
        ("traffic g.csv", "utilization", {"ab": "0.4", "cd": "2"}),
        ("failures g.csv", "worst_utilization", {"ab": "0.8", "cd": "4"}),
        ("compare --by link g.csv g.csv", "old_utilization", {"ab": "0.4", "cd": "2"}),
    ],
)
def test_a_default_capacity_is_for_the_links_that_have_none(
    hibana, square, command, column, expected
):
    line = f"{command} d.csv --undirected --max-utilization 0.95"
    assert "cannot check link cd, with traffic" in hibana(line, status=2).stderr
    rows = hibana(f"{line} --default-capacity 2", status=3).rows
    assert {row["from"] + row["to"]: row[column] for row in rows}.items() >= expected.items()
    assert "above 0" in hibana(f"{line} --default-capacity 0", status=2).stderr


def test_a_check_skips_a_link_with_no_capacity_only_if_nothing_crosses_it(hibana, square, write):
    write("d.csv", "from,to,volume\na,b,1\n")
    line = "g.csv d.csv --undirected --max-utilization 0.8"
    assert "skips 1 of 4 links" in hibana(f"traffic {line}").stderr
    assert "cannot check link cd" in hibana(f"failures {line}", status=2).stderr


def gml(*labels):
    nodes = " ".join(f'node [ id {i + 1} label "{label}" ]' for i, label in enumerate(labels))
    return f"graph [ {nodes} edge [ source 1 target 2 cost 1 ] ]"


def test_compare_refuses_a_name_that_could_mean_two_vertices(hibana, write):
    write("old.gml", gml("A", "B"))
    write("d.csv", "from,to,volume\n1,2,5\n")
    for labels, cause in (
        (("A", "B", "B"), "label of several"),
        (("A", "B", "1"), "id of another"),
    ):
        write("new.gml", gml(*labels))
        assert cause in hibana("compare old.gml new.gml d.csv", status=2).stderr
    write("new.gml", gml("A", "3", "C"))
    assert lines(hibana("compare old.gml new.gml d.csv")) == ["A,B,5,1,inf"]
