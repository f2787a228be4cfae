"""The command failures."""

import pytest


@pytest.fixture
def triangle(write):
    """A triangle with a tail, d."""
    write(
        "g.csv", "from,to,cost,name,capacity\na,b,1,ab,10\nb,c,1,bc,10\na,c,3,ac,5\nc,d,1,cd,10\n"
    )
    write("d.csv", "from,to,volume\na,c,4\nb,c,2\nd,a,1\n")
    return "failures g.csv d.csv --undirected"


def lines(output):
    return output.stdout.splitlines()[1:]


def test_each_link_has_its_worst_failure_or_none_if_none_raises_its_load(hibana, triangle):
    output = hibana(triangle)
    assert len(output.rows) == 8
    assert {"ac,a,c,0,6,1.2,bc", "cd,d,c,1,1,0.1,"} <= set(lines(output))
    assert "stranded by 1 of 4 failures" in output.stderr


def test_each_failure_has_its_fullest_link_and_what_it_strands(hibana, triangle):
    assert lines(hibana(triangle, "--by", "failure")) == [
        "ab,0.8,0",
        "bc,1.2,0",
        "ac,0.6,0",
        "cd,0.6,1",
    ]


def test_a_failed_node_strands_its_own_demands(hibana, triangle):
    output = hibana(triangle, "--by", "failure", "--fail", "nodes")
    assert lines(output) == ["a,0.2,5", "b,0.8,2", "c,0,7", "d,0.6,1"]


def test_depth_2_adds_the_pairs_of_what_is_not_down_already(hibana, triangle):
    output = hibana(triangle, "--by", "failure", "--depth", 2, "--without", "cd")
    assert output.column("failure") == ["ab", "bc", "ac", "ab + bc", "ab + ac", "bc + ac"]
    assert output.column("unrouted") == ["1", "1", "1", "3", "5", "7"]


def test_a_shared_risk_group_fails_together(hibana, write):
    write(
        "g.csv",
        "from,to,cost,name,capacity,groups\n"
        "a,b,1,one,10,river\na,b,1,two,10,river|rail\na,b,5,far,10,\n",
    )
    write("d.csv", "from,to,volume\na,b,8\n")
    output = hibana("failures g.csv d.csv --fail groups --directed")
    assert lines(output) == ["one,a,b,4,8,0.8,rail", "two,a,b,4,4,0.4,", "far,a,b,0,8,0.8,river"]


def test_opposite_rows_fail_as_one_cable_and_shared_names_say_their_kind(hibana, write):
    write("g.csv", "from,to,cost\n1,x,1\nx,1,2\n")
    write("d.csv", "from,to,volume\n1,x,1\nx,1,2\n")
    output = hibana("failures g.csv d.csv --fail links,nodes --by failure")
    assert lines(output) == ["link:1,,3", "vertex:1,,3", "x,,3"]


def test_the_check_names_the_failures_that_break_it(hibana, triangle):
    error = hibana(triangle, "--max-utilization", 1, status=3).stderr
    assert "without bc, link ac from a to c has a utilization of 1.2, over 1" in error
    assert "without cd, a volume of 1 has no route" in error


def test_a_sweep_that_is_empty_or_too_large_is_refused(hibana, triangle, write):
    assert "no shared-risk groups" in hibana(triangle, "--fail", "groups", status=2).stderr
    assert '"routers" is not' in hibana(triangle, "--fail", "links,routers", status=2).stderr
    chain = "".join(f"{i},{i + 1},1\n" for i in range(7100))
    write("chain.csv", "from,to,cost\n" + chain)
    write("all.csv", "from,to,volume\n" + chain)
    write("one.csv", "from,to,volume\n0,1,1\n")
    assert "50000000" in hibana("failures chain.csv all.csv --directed", status=2).stderr
    assert "20000000" in hibana("failures chain.csv one.csv --directed --depth 2", status=2).stderr


def test_output_is_the_same_for_any_master_and_partition_count(hibana, write):
    grid = [(v, v + step) for v in range(36) for step in (1, 6) if v + step < 36]
    write("g.csv", "from,to,capacity\n" + "".join(f"{a},{b},7\n" for a, b in grid))
    demands = [(a, b, (a * b % 11) / 7) for a in range(36) for b in range(0, 36, 2)]
    write("d.csv", "from,to,volume\n" + "".join(f"{a},{b},{v}\n" for a, b, v in demands))
    for line in (
        "traffic g.csv d.csv --through 20",
        "failures g.csv d.csv --fail links,nodes",
        "failures g.csv d.csv --by failure --depth 2",
        "compare g.csv g.csv d.csv --without link:20",
    ):
        alone = hibana(line, "--undirected", "--master", "local[1]")
        assert len(alone.rows) > 10
        assert hibana(line, "--undirected", "--partitions", 7).stdout == alone.stdout
