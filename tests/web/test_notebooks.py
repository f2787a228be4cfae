"""What IPython's formatter makes of Hibana's objects, as Chromium draws it."""

import gc
import html
import pickle
import weakref

import pytest
from hibana import SparkContext, graph
from hibana.errors import InputError
from hibana.events import JobStarted
from hibana.sql import SparkSession
from IPython.core.formatters import DisplayFormatter
from playwright.sync_api import expect
from reports import HOSTILE, frames, has_no_markup, labels, on_executors, on_threads, places

HUB, SCRIPT, COMMENT = HOSTILE[:3]


@pytest.fixture
def sc(master):
    with SparkContext(master) as context:
        yield context


@pytest.fixture
def show(sc, open_page, tmp_path):
    """Puts objects into a page as a notebook would, and checks that doing so ran no job."""

    def display(*objects, jobs=False):
        with sc.recordEvents() as events:
            cells = [DisplayFormatter().format(each)[0]["text/html"] for each in objects]
        assert bool(events.of(JobStarted)) == jobs
        (tmp_path / "notebook.html").write_text(
            '<!doctype html><meta charset="utf-8">' + "".join(cells)
        )
        page = open_page(tmp_path / "notebook.html", height=4000)
        assert has_no_markup(page)
        return page

    return display


def cells(page):
    return page.locator("tr").evaluate_all(
        "all => all.map(r => [...r.cells].map(c => c.innerText))"
    )


def small_network():
    links = {
        "from": [HUB, SCRIPT, HUB],
        "to": [SCRIPT, COMMENT, COMMENT],
        "cost": [1, 2, 5],
        "name": ['a"b', "&amp;", "direct"],
        "capacity": [10, 20, 10],
    }
    return graph.from_edges(links, directed=False)


@on_threads
def test_an_rdd_shows_its_stages_without_pickling_its_functions(sc, show):
    factor = [1]
    words = sc.parallelize("abca", 2).map(lambda word: (word, 1)).setName(HUB).cache()
    counts = words.reduceByKey(lambda a, b: a + b).mapValues(lambda n: n * factor[0])
    frame = show(counts).frame_locator("iframe")
    expect(frame.locator(".stage")).to_have_count(2)
    expect(frame.locator(".step.cached .name")).to_have_text(HUB)
    expect(frame.locator(".step .name").last).to_have_text("mapValues")
    factor[0] = 10
    assert dict(counts.collect()) == {"a": 20, "b": 10, "c": 10}


@on_threads
def test_a_graph_and_its_answers_are_drawn(show):
    network = small_network()
    traffic = network.traffic({(HUB, COMMENT): 5})
    page = show(network, network.without(links="&amp;").route(HUB, COMMENT), traffic)
    whole, route, loads = (page.frame_locator("iframe").nth(n) for n in range(3))
    assert set(places(whole)) == {HUB, SCRIPT, COMMENT}
    assert labels(route, ".routes path") == ["Route: cost 5, 1 hop, by direct"]
    assert labels(loads, ".links path") == [
        f"{link}: {a} → {b}, load {load:g}, utilization {share:g}"
        for link, a, b, load, _, share in traffic.by_link
    ]
    assert ["5.0", "1", f"{HUB} > {COMMENT}", "direct"] in cells(page)
    assert all(map(has_no_markup, (whole, route, loads)))


@on_threads
def test_a_table_shows_its_first_rows(show):
    distances = graph.from_edges(
        [("s", f"{n} {HOSTILE[n % 7]}") for n in range(30)], directed=True
    ).distances("s")
    page = show(distances)
    rows = [[name, "1.0", "s"] for name in distances.vertex[:10]]
    assert cells(page) == [["vertex", "cost", "previous"], *rows]
    expect(page.get_by_text("The first 10 of 31 rows")).to_be_visible()


@on_threads
def test_a_frame_runs_a_job_only_when_spark_would(sc, show):
    spark = SparkSession(sc)
    frame = spark.createDataFrame([(name, 1) for name in HOSTILE], [HUB, "n"])
    assert cells(show(frame)) == [["column", "type"], [HUB, "string"], ["n", "bigint"]]
    spark.conf.set("spark.sql.repl.eagerEval.enabled", True)
    spark.conf.set("spark.sql.repl.eagerEval.maxNumRows", 3)
    page = show(frame, jobs=True)
    assert cells(page) == [[HUB, "n"], *([name, "1"] for name in HOSTILE[:3])]
    expect(page.get_by_text("only showing top 3 rows")).to_be_visible()


@on_executors
def test_a_large_graph_is_summarised_only_on_request(show, open_page, write, tmp_path):
    path = write("g.csv", "from,to\n" + "".join(f"{n // 3},{n}\n" for n in range(1, 5000)))
    tree = graph.read(path, directed=False)
    assert "5,000 vertices" in show(tree).inner_text("body")
    tree.draw(search_from=0).save(tmp_path / "tree.html")
    drawn = frames(open_page(tmp_path / "tree.html"))
    assert len(drawn[0]["dots"]) < 260
    assert sum(int(bar.split()[0].replace(",", "")) for f in drawn for bar in f["work"]) == 5000


def test_an_answer_keeps_no_network_alive_and_can_be_pickled():
    network = small_network()
    route, watched = network.route(HUB, COMMENT), weakref.ref(network)
    assert pickle.loads(pickle.dumps(route)) == route
    del network
    small_network().route(HUB, SCRIPT)
    gc.collect()
    assert watched() is None
    assert html.escape(f"{HUB} > {SCRIPT} > {COMMENT}") in route._repr_html_()


@on_threads
def test_only_its_own_answers_are_drawn_on_a_graph(sc):
    other = graph.from_edges([(1, 2)], directed=False)
    with pytest.raises(InputError, match="another graph"):
        small_network().draw(other.distances(1))
    with pytest.raises(InputError, match="another graph"):
        small_network().draw(other.traffic({(1, 2): 1}))
    with pytest.raises(TypeError, match="a str cannot be drawn"):
        other.draw("route")
