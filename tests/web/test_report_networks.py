"""What a report draws of a network is what the command's table says."""

import math
import random
import re

import pytest
from playwright.sync_api import expect
from reports import labels, on_executors, on_threads, places

METRO = "metro-links.csv metro-demands.csv --undirected"


def figures(page, selector):
    """The numbers that each mark gives after its name."""
    found = {}
    for text in labels(page, selector):
        name, *rest = re.split(
            r"[:,] (?:highest )?(?:load|utilization|cost|rank|betweenness) ", text
        )
        found[name] = list(map(float, rest))
    return found


def loads(rows, *columns):
    return {
        f"{row['link']}: {row['from']} → {row['to']}": [float(row[c]) for c in columns if row[c]]
        for row in rows
    }


def route_texts(rows):
    return [f"cost {row['cost']}, {row['hops']} hops, by {row['links']}" for row in rows]


def drawn_routes(page):
    return [text.partition(": ")[2] for text in reversed(labels(page, ".answer .routes path"))]


def test_a_route_follows_its_own_links(report):
    output, page = report("route backbone.csv Alder Yew --undirected")
    assert drawn_routes(page) == route_texts(output.rows)
    assert len(labels(page, ".answer .links path")) == 20
    assert "express-spare: Birch – Damson, cost 26" in labels(page, ".answer .links path")  # noqa: RUF001
    course = page.locator(".answer .routes path").get_attribute("d")
    for link in output.rows[0]["links"].split(" > "):
        assert page.locator(f".answer [aria-label^='{link}:']").get_attribute("d") in course


@on_threads
def test_alternatives_are_drawn_with_the_closed_links(report):
    output, page = report("route backbone.csv Alder Yew --undirected --k 3 --without express")
    assert drawn_routes(page) == route_texts(output.rows)
    assert [text.split(":")[0] for text in labels(page, ".answer .links .down")] == ["express"]


@on_threads
def test_a_map_zooms_and_tells_what_is_pointed_at(report):
    _, page = report("distances backbone.csv --undirected --from Alder")
    page.locator(".answer [data-name=Yew]").hover()
    expect(page.locator(".answer .tooltip")).to_have_text("Yew: cost 47")
    span = math.dist(places(page)["Alder"], places(page)["Yew"])
    page.locator(".answer").get_by_role("button", name="Zoom in").click()
    page.evaluate("new Promise(requestAnimationFrame)")
    assert math.dist(places(page)["Alder"], places(page)["Yew"]) == pytest.approx(2 * span, 0.01)


@on_threads
@pytest.mark.parametrize("command", ["pagerank", "betweenness"])
def test_vertices_show_their_values(report, command):
    output, page = report(f"{command} backbone.csv --undirected")
    rows = [list(row.values()) for row in output.rows]
    assert figures(page, ".answer circle") == {name: [float(value)] for name, value in rows}


@on_executors
def test_each_component_has_one_colour(report, write):
    write("g.csv", "from,to\na,b\nb,c\nx,y\nz,z\n")
    output, page = report("components g.csv --undirected")
    expected = [f"{row['vertex']}: component {row['component']}" for row in output.rows]
    assert sorted(labels(page, ".answer circle")) == expected
    colours = page.locator(".answer circle").evaluate_all("all => all.map(dot => dot.style.color)")
    assert (
        len(set(colours))
        == len(set(zip(colours[::-1], output.column("component"), strict=True)))
        == 3
    )


@on_threads
def test_links_show_their_loads(report):
    output, page = report(f"traffic {METRO}")
    assert figures(page, ".links path") == loads(output.rows, "load", "utilization")


@on_executors
def test_each_of_the_worst_failures_shows_the_traffic_without_it(report, hibana):
    output, page = report(f"failures {METRO} --fail links,groups")
    assert figures(page, ".links path") == loads(output.rows, "worst_load", "worst_utilization")
    rows = hibana(f"failures {METRO} --fail links,groups --by failure").rows
    rows.sort(key=lambda row: (-float(row["unrouted"]), -float(row["max_utilization"])))
    worst = [row["failure"] for row in rows]
    expect(page.locator(".card:has(h2:text('worst failures')) td:first-child")).to_have_text(worst)
    for name in worst[:5]:
        page.get_by_role("button", name=f"Without {name}").click()
        expected = loads(hibana(f"traffic {METRO} --without {name}").rows, "load", "utilization")
        drawn = figures(page, ".links path:not(.down)")
        assert drawn == {link: expected[link] for link in drawn}
        assert all(expected[link][0] == 0 for link in expected.keys() - drawn.keys())


@on_threads
def test_a_comparison_draws_the_links_of_both_networks(report):
    output, page = report(f"compare metro-plan.csv {METRO} --by link")
    kept = [row for row in output.rows if row["link"] != "tunnel"]
    assert figures(page, ".links path:not(.down)") == loads(kept, "new_load", "new_utilization")
    assert [text.split(":")[0] for text in labels(page, ".links .down")] == ["tunnel"] * 2
    page.get_by_role("button", name="Before").click()
    assert figures(page, ".links path") == loads(output.rows, "old_load", "old_utilization")
    page.get_by_role("button", name="Change").click()
    pairs = loads(output.rows, "old_load", "new_load")
    assert figures(page, ".links path") == {link: [new - old] for link, (old, new) in pairs.items()}


@on_threads
def test_longitude_shrinks_with_latitude_and_north_is_up(report, write):
    nodes = {"a": "lon 10 lat 59", "b": "lon 14 lat 59", "c": "lon 10 lat 61", "d": ""}
    text = "".join(f'node [ id "{name}" {place} ]\n' for name, place in nodes.items())
    edges = "".join(f'edge [ source "a" target "{name}" ]\n' for name in "bcd")
    write("g.gml", f"graph [\n{text}{edges}]\n")
    _, page = report("distances g.gml --from a")
    a, b, c, d = (places(page)[name] for name in nodes)
    assert (b[0] - a[0]) / (a[1] - c[1]) == pytest.approx(2 * math.cos(math.radians(60)), 0.01)
    assert math.dist(a, d) > 0


def write_grid(write, side):
    """A DIMACS grid with its coordinates. Vertex 1 is at the south-west corner."""
    cells = [(1 + x + side * y, x, y) for y in range(side) for x in range(side)]
    arcs = [(v, v + 1) for v, x, _ in cells if x + 1 < side]
    arcs += [(v, v + side) for v, _, y in cells if y + 1 < side]
    lines = "".join(f"a {u} {v} 1\na {v} {u} 1\n" for u, v in arcs)
    write("g.gr", f"p sp {side * side} {2 * len(arcs)}\n{lines}")
    write("g.co", "".join(f"v {v} {x * 1000} {y * 1000}\n" for v, x, y in cells))


def vertices_in(page):
    more = (re.match(r"\d+ and ([\d,]+) more", text) for text in labels(page, ".answer circle"))
    return sum(1 + int(found[1].replace(",", "")) if found else 1 for found in more)


@pytest.mark.parametrize(
    ("master", "flags"), [("local-cluster[2,1,2048]", ""), ("local[2]", "--without vertex:500")]
)
def test_a_large_map_is_summarised_and_its_route_shows(report, write, tmp_path, flags):
    write_grid(write, 150)
    _, page = report(f"route g.gr 1 22500 {flags}")
    assert (tmp_path / "report.html").stat().st_size < 1_500_000
    assert vertices_in(page) == 22500
    at = places(page)
    assert len(at) < 7500
    course = page.locator(".answer .routes path").get_attribute("d")
    stops = [tuple(map(float, stop.split(","))) for stop in course[1:].split("L")]
    assert len(stops) == 299
    assert math.dist(stops[0], at["1"]) + math.dist(stops[-1], at["22500"]) < 1
    assert at["1"][0] < at["22500"][0]
    assert at["1"][1] > at["22500"][1]


@on_executors
def test_each_dot_of_a_large_social_graph_shows_its_highest_rank(report, hibana):
    hibana("generate social --size 8000 --output g.csv")
    output, page = report("pagerank g.csv --directed --partitions 3")
    assert vertices_in(page) == len(output.rows)
    dots = {name.split()[0]: rank for name, [rank] in figures(page, ".answer circle").items()}
    assert 200 < len(dots) < 260
    ranks = {row["vertex"]: float(row["rank"]) for row in output.rows}
    assert dots.items() < ranks.items()
    assert max(ranks, key=ranks.get) in dots


@on_threads
def test_a_bundle_has_the_figures_of_the_link_that_it_names(report, write):
    draw, side = random.Random(1), 40
    ends = [(v, v + 1) for v in range(side**2) if (v + 1) % side]
    ends += [(v, v + side) for v in range(side**2 - side)]
    links = [f"{a},{b},1,L{a}-{b},{draw.choice([10, 1000])}\n" for a, b in ends]
    write("g.csv", "from,to,cost,name,capacity\n" + "".join(links))
    demands = ["{},{},8\n".format(*draw.sample(range(side**2), 2)) for _ in range(200)]
    write("d.csv", "from,to,volume\n" + "".join(demands))
    output, page = report("traffic g.csv d.csv --undirected")
    table = {(row["link"], float(row["load"]), float(row["utilization"])) for row in output.rows}
    bundles = figures(page, ".answer .links path")
    assert len(bundles) > 100
    assert {(name.split()[-1], *shown) for name, shown in bundles.items()} <= table


def test_vertices_that_no_seed_reaches_are_not_one_component(report, write):
    write("g.csv", "from,to\n" + "".join(f"a{i},b{i}\n" for i in range(3000)))
    _, page = report("components g.csv --undirected")
    [rest] = (text for text in labels(page, ".answer circle") if "near no seed" in text)
    assert "component" not in rest


@on_threads
def test_bad_coordinates_cost_only_the_map_its_shape(report, write):
    write_grid(write, 3)
    write("g.co", "v 1 0 0\nv 77 1 1\n")
    output, page = report("route g.gr 1 9")
    assert drawn_routes(page) == route_texts(output.rows)
    expect(page.locator(".answer .remark")).to_contain_text("g.co:2")
