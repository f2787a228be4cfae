"""The live page of real runs, in Chromium."""

import re

import pytest
from playwright.sync_api import expect
from views import VIEWS, card, read_off, rows, state, tile, view

EXECUTORS = "local-cluster[2,1,1024]"
MARKUP = "<i>hub</i></script><!--"


@pytest.fixture
def command_page(serve, open_page):
    """Runs the command to its end, and opens the page that it keeps up."""

    def run(master, *words):
        flags = ["--master", master, "--ui-wait", "--conf", "hibana.ui.port=0"]
        page = open_page(serve("hibana", *words, *flags).address)
        expect(state(page)).to_have_text("Finished")
        return page

    return run


def test_a_job_is_followed_from_its_running_tasks_to_its_end(drive, master, open_page, tmp_path):
    driver = drive(master)
    page = open_page(driver.address)
    expect(view(page, "Jobs")).to_contain_text("No action has been called yet")
    driver.hold(4)
    expect(rows(view(page, "Jobs"))).to_contain_text(["Running 0 of 4"])
    timeline = view(page, "Timeline")
    expect(timeline.locator(".running")).to_have_attribute("d", re.compile("^(M[^M]+){2}$"))
    expect(read_off(timeline, "Home")).to_contain_text("Running for")

    (tmp_path / "go").touch()
    expect(timeline.locator(".running")).to_have_count(0)
    expect(timeline.locator(".bars")).to_have_attribute("d", re.compile("^(M[^M]+){4}$"))
    expect(tile(view(page, "Jobs"), "Tasks done")).to_have_text("4")
    expect(state(page)).to_have_text("Running")


def test_stages_caches_and_skew_are_shown(drive, open_page):
    driver = drive(EXECUTORS)
    driver.run("""
        keys = sc.range(0, 4000, 1, 4).map(lambda n: (n % 4 if n < 400 else 2, "x" * 50 + str(n)))
        keys.setName("keys").cache().count()
        keys.partitionBy(4, lambda key: key).count()
    """)
    page = open_page(driver.address)
    lineage = view(page, "Lineage")
    expect(lineage.locator(".stage")).to_have_count(2)
    expect(lineage.locator(".arrow.between")).to_have_count(1)
    expect(lineage.locator(".step.cached.reused")).to_contain_text("keys")
    lineage.get_by_label("Job").select_option("1")
    expect(lineage.locator(".step.cached:not(.reused)")).to_contain_text("keys")
    assert page.url.endswith("#lineage/1")

    expect(rows(card(view(page, "Memory"), "Cached datasets"))).to_contain_text(["4 of 41 stage"])
    shuffles = view(page, "Shuffles")
    expect(shuffles.locator("tr.chosen td").nth(4)).to_have_text("3.7×")  # noqa: RUF001
    tallest = read_off(card(shuffles, "Bytes by partition"), "End", "ArrowLeft")
    expect(tallest).to_contain_text(re.compile(r"Partition 2Shuffle read: 2\d\d\sKiB"))


def test_a_killed_executor_and_what_was_recomputed_are_shown(drive, open_page):
    driver = drive(EXECUTORS)
    driver.run("""
        squares = sc.range(0, 100, 1, 4).map(lambda n: n * n).setName("squares").cache()
        squares.count()
        sc.killExecutor(sc.executorNumbers()[0], atTask=1)
        squares.count()
    """)
    page = open_page(driver.address)
    failures = view(page, "Failures")
    expect(tile(failures, "Executors lost")).to_have_text("1")
    expect(tile(failures, "Partitions recomputed")).to_have_text("2")
    expect(card(failures, "Failures")).to_contain_text(re.compile(r"Executor \d was lost"))
    expect(rows(card(failures, "Recomputed"))).to_contain_text(["squaresCache2 partitions"])
    timeline = view(page, "Timeline")
    expect(timeline.locator(".loss")).to_have_count(1)
    expect(timeline.locator(".failed")).to_have_count(1)
    expect(view(page, "Memory").get_by_text("Lost", exact=True)).to_have_count(1)


def test_a_failed_job_is_shown_and_names_stay_text_in_every_view(drive, open_page):
    driver = drive("local[2]", MARKUP)
    driver.run(f"""
        def fail(pair):
            raise ValueError({MARKUP!r})
        pairs = sc.range(0, 8, 1, 2).keyBy(str).setName({MARKUP!r}).cache()
        pairs.reduceByKey(max).count()
        try:
            pairs.map(fail).count()
        except Exception:
            pass
    """)
    page = open_page(driver.address, width=360)
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(rows(view(page, "Jobs")).first).to_contain_text("Failed")
    for name in VIEWS:
        shown = view(page, name)
        if name in ("Jobs", "Memory", "Failures", "Settings", "Lineage"):
            expect(shown).to_contain_text(MARKUP)
        expect(page.locator("i")).to_have_count(0)
        expect(page.locator("html")).to_have_js_property("scrollWidth", 360)


def test_an_update_keeps_the_readers_place(drive, open_page):
    driver = drive("local[2]")
    driver.run("for _ in range(40): sc.range(0, 1, 1, 1).count()")
    page = open_page(driver.address)
    row = rows(view(page, "Jobs")).filter(has=page.get_by_role("cell", name="5", exact=True))
    row.get_by_role("link").focus()
    row.evaluate("row => getSelection().selectAllChildren(row.cells[0])")
    top = row.bounding_box()["y"]
    assert page.evaluate("scrollY") > 0

    driver.run("sc.range(0, 1, 1, 1).count()")
    expect(rows(page.locator("[data-view=jobs]"))).to_have_count(41)
    expect(row.get_by_role("link")).to_be_focused()
    assert page.evaluate("getSelection().toString()").strip() == "5"
    assert row.bounding_box()["y"] == pytest.approx(top, abs=1)
    page.keyboard.press("Enter")
    expect(page.locator("[data-view=lineage]").get_by_label("Job")).to_have_value("5")
    page.go_back()
    expect(row).to_be_visible()


def test_the_page_stays_when_its_driver_is_gone(drive, open_page):
    driver = drive("local[2]")
    driver.run("sc.range(0, 4, 1, 4).count()")
    page = open_page(driver.address, outlives=True)
    expect(state(page)).to_have_text("Running")
    driver.process.kill()
    expect(state(page)).to_have_text("Driver gone")
    expect(tile(view(page, "Jobs"), "Tasks done")).to_have_text("4")


def test_spills_are_charted(serve, open_page):
    flags = ["--master=local[2]", "--conf=hibana.executor.memory=32m", "--conf=hibana.ui.port=0"]
    worker = serve("hibana_dataset_worker", "--ui", *flags)
    print("sort 3000000 1", file=worker.process.stdin, flush=True)
    spills = card(view(open_page(worker.address), "Memory"), "Spilled to disk")
    assert "descents" in worker.process.stdout.readline()
    expect(read_off(spills, "End")).to_contain_text(re.compile(r"Executor 0: [\d.]+\s[KM]iB"))


def test_supersteps_are_charted(command_page, write):
    write("ring.csv", "from,to\n" + "".join(f"{n},{(n + 1) % 30}\n" for n in range(30)))
    loops = view(
        command_page(EXECUTORS, "pagerank", "ring.csv", "--directed", "--iterations", "6"), "Loops"
    )
    active = read_off(card(loops, "Active vertices"), "Home", "ArrowRight")
    expect(active).to_have_text("Superstep 1Active vertices: 30")
    expect(read_off(card(loops, "Computing and waiting"), "End")).to_contain_text("Waiting")
    expect(card(loops, "Work by partition")).to_be_visible()


def test_a_vertex_program_is_not_said_to_have_a_stage(drive, open_page):
    driver = drive("local[2]")
    driver.run("""
        from hibana import graph
        graph.from_edges([(0, 1)], directed=True).pregel(lambda *_: None, max_supersteps=2)
    """)
    expect(view(open_page(driver.address), "Loops")).to_contain_text("pregel (a job for each step)")


def test_the_loss_of_training_is_charted(command_page, write):
    lines = (f"{u},{i},{1 + (u + i) % 5}\n" for u in range(20) for i in range(12) if u * i % 3)
    write("r.csv", "user,item,rating\n" + "".join(lines))
    page = command_page(
        "local[2]", "train", "r.csv", "--model", "m", "--explicit", "--iterations", "4"
    )
    loops = view(page, "Loops")
    expect(tile(loops, "Iteration")).to_have_text("4")
    first, last = (
        float(read_off(card(loops, "Loss"), key).inner_text().rpartition(" ")[2].replace(",", ""))
        for key in ("Home", "End")
    )
    assert last < first
