"""`hibana history` on the logs of real runs, in Chromium."""

import re

import pytest
from playwright.sync_api import expect
from views import VIEWS, read_off, rows, state, tile, view

MARKUP = "<i>hub</i></script>"


@pytest.fixture
def history(serve, tmp_path):
    (tmp_path / "events").mkdir()
    return serve("hibana", "history", "events", "--port", "0")


def test_the_list_leads_to_finished_and_failed_runs(drive, history, open_page):
    for name, code in [(MARKUP, "sc.range(0, 6, 1, 3).count()"), ("bad", "raise KeyError('oh')")]:
        drive("local[2]", name).process.communicate(f"{code}\n")
    page = open_page(history.address, scheme="dark")
    expect(rows(page)).to_contain_text([re.compile("^bad.*oh.*Failed"), f"{MARKUP}Finished"])

    page.get_by_role("link", name=MARKUP).click()
    expect(state(page)).to_have_text("Finished")
    expect(tile(view(page, "Jobs"), "Tasks done")).to_have_text("3")
    for name in VIEWS:
        view(page, name)
    expect(page.locator("i")).to_have_count(0)
    page.get_by_role("link", name="All runs").click()
    page.get_by_role("link", name="bad").click()
    expect(page.get_by_role("alert")).to_contain_text("oh")


def test_a_run_is_followed_until_its_driver_crashes(drive, master, history, open_page):
    driver = drive(master)
    driver.hold(2)
    page = open_page(history.address)
    page.get_by_role("link", name="lesson").click()
    expect(view(page, "Timeline").locator(".running")).to_have_count(1)
    driver.process.kill()
    expect(state(page)).to_have_text("Crashed")
    expect(page.get_by_role("alert")).to_contain_text("stops short")
    expect(rows(view(page, "Jobs"))).to_contain_text(["Unfinished"])


def test_a_long_run_has_exact_totals_and_says_what_it_joined(serve, history, open_page):
    flags = [
        "--master=local[4]",
        "--ui",
        "--conf=hibana.ui.port=0",
        "--conf=hibana.events.dir=events",
    ]
    serve("hibana_dataset_worker", *flags).process.communicate("empty-jobs 3000\n")
    page = open_page(history.address)
    rows(page).get_by_role("link").click()
    jobs = view(page, "Jobs")
    expect(tile(jobs, "Tasks done")).to_have_text("12,000")
    expect(jobs).to_contain_text(re.compile(r"2,7\d\d older jobs are not listed"))
    timeline = view(page, "Timeline")
    expect(timeline).to_contain_text("joined with their neighbours")
    expect(read_off(timeline, "End")).to_contain_text("Stage 3000")

    ticks = timeline.locator(".axis")
    whole = ticks.text_content()
    timeline.get_by_role("button", name="Zoom in").click()
    expect(ticks).not_to_have_text(whole)
    timeline.get_by_role("button", name="Fit").click()
    expect(ticks).to_have_text(whole)
    brush = timeline.locator(".overlay")
    brush.drag_to(brush, source_position={"x": 100, "y": 30}, target_position={"x": 200, "y": 30})
    expect(ticks).not_to_have_text(whole)


def test_a_run_that_is_not_there_is_refused_in_words(history, open_page):
    page = open_page(f"{history.address}&run=absent", outlives=True)
    expect(page.get_by_role("alert")).to_contain_text("absent")
