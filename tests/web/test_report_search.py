"""The slider's frames are those of Bellman-Ford, as plain Python runs it."""

import math
import random
import re
from collections import Counter

import pytest
from playwright.sync_api import expect
from reports import frames, labels, on_executors, on_threads


def supersteps(arcs, origins, limit=math.inf):
    """For each superstep, the vertices whose cost falls, with that cost."""
    costs, fell = {}, dict.fromkeys(origins, 0)
    while True:
        costs |= fell
        yield fell
        offers = sorted(((fell[a] + cost, b) for a, b, cost in arcs if a in fell), reverse=True)
        if not offers:
            return
        fell = {b: cost for cost, b in offers if cost < costs.get(b, math.inf) and cost <= limit}


def check(page, arcs, origins, limit=math.inf):
    """Gives each vertex's partition."""
    steps, drawn = list(supersteps(arcs, origins, limit)), frames(page)
    stride = 2 ** max(0, math.ceil(math.log2(len(steps) / 64)))
    assert len(drawn) == math.ceil(len(steps) / stride)
    costs = {}
    for index, frame in enumerate(drawn):
        joined = steps[index * stride : (index + 1) * stride]
        fresh = {vertex: cost for fell in joined for vertex, cost in fell.items()}
        costs |= fresh
        told = {name: re.findall(r"(?:partition|cost) ([\d.]+)", t) for name, _, t in frame["dots"]}
        owners = {name: int(numbers[0]) for name, numbers in told.items()}
        assert {name: float(n[1]) for name, n in told.items() if n[1:]} == costs
        assert {name for name, state, _ in frame["dots"] if state == "fresh"} == fresh.keys()
        work = Counter(owners[vertex] for fell in joined for vertex in fell)
        assert frame["work"] == [f"{work[p]} fell" for p in range(len(frame["work"]))]
        if fresh:
            sent = [[(a, b) for a, b, _ in arcs if a in fell] for fell in joined]
            crossing = sum(
                len({(owners[a], b) for a, b in s if owners[a] != owners[b]}) for s in sent
            )
            assert re.search(
                f"; {sum(map(len, sent))} messages? sent, and {crossing} crossed", frame["sentence"]
            )
    return owners


@pytest.fixture
def arcs(write):
    dice = random.Random(5)
    ends = [(f"v{n}", f"v{(n + dice.randrange(1, 9)) % 60}") for n in range(60) for _ in range(3)]
    arcs = [(a, b, dice.randrange(80) / 4) for a, b in ends]
    write("g.csv", "from,to,cost\n" + "".join(f"{a},{b},{cost}\n" for a, b, cost in arcs))
    return arcs


def test_frames_are_the_supersteps_on_the_commands_partitions(report, arcs):
    output, page = report("distances g.csv --directed --from v0 --partitions 3")
    assert set(check(page, arcs, ["v0"]).values()) == {0, 1, 2}
    expect(page.locator(".search .caption")).to_contain_text("own 3 partitions")
    last = {
        text.split(":")[0]: text.partition("cost ")[2] for text in labels(page, ".search circle")
    }
    assert last == {row["vertex"]: row["cost"].replace("inf", "") for row in output.rows}


@on_executors
def test_a_search_heeds_direction_closures_and_a_limit(report, arcs):
    _, page = report("distances g.csv --directed --to v9 --to v40 --without v5 --limit 22")
    check(page, [(b, a, cost) for a, b, cost in arcs if "v5" not in (a, b)], ["v9", "v40"], 22)
    expect(page.locator(".search .caption")).to_contain_text("found in one process")


@on_threads
def test_a_long_search_joins_supersteps_and_plays(report, write):
    write("g.csv", "from,to,cost\n" + "".join(f"{n},{n + 1},2\n" for n in range(130)))
    _, page = report("route g.csv 0 130 --directed")
    check(page, [(str(n), str(n + 1), 2) for n in range(130)], ["0"])
    page.get_by_role("slider").fill("29")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".frame")).to_contain_text("Supersteps 128 to 130")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


@on_threads
def test_negative_costs_have_a_route_and_no_slider(report, write):
    write("g.csv", "from,to,cost\na,b,3\nb,c,-1\n")
    _, page = report("route g.csv a c --directed")
    assert labels(page, ".routes path") == ["Route: cost 2, 2 hops, by 1 > 2"]
    expect(page.locator(".answer .remark")).to_contain_text("negative")
    assert page.get_by_role("slider").count() == 0
