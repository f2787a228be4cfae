"""What a report shows of a recommender is what the other commands say of it."""

import json

import pytest
from playwright.sync_api import expect
from reports import HOSTILE, has_no_markup, on_executors, on_threads

SETTINGS = "--rank 4 --iterations 3 --lambda 2 --alpha 3"
TITLES = {f"i{n}": f"{HOSTILE[n % 3]} {n}" for n in range(1000)}


def metrics(page):
    page.locator(".metric").first.wait_for(state="attached")
    read = """all => all.map(metric => [metric.dataset.name,
        [...metric.querySelectorAll('.numeric')].map(figure => Number(figure.textContent))])"""
    return dict(page.locator(".metric").evaluate_all(read))


def evaluation(output):
    return {
        row["metric"]: pytest.approx([float(row["value"]), float(row["baseline"])], 1e-3)
        for row in output.rows
        if row["baseline"]
    }


def lists(page):
    page.locator(".list").first.wait_for()
    read = """all => all.map(list => [list.querySelector('h3').textContent,
        [...list.querySelectorAll('.entry')].map(entry => entry.textContent)])"""
    return dict(page.locator(".list").evaluate_all(read))


def grouped(rows, heading):
    found = {}
    for row in rows:
        found.setdefault(heading(row), []).append(row["title"])
    return found


def curves(page, title):
    """How many points each series of a chart has."""
    lines = page.locator(f".card:has(h2:text('{title}')) .series .line")
    lines.first.wait_for(state="attached")
    return lines.evaluate_all("all => all.map(line => line.getAttribute('d').split('L').length)")


@pytest.fixture
def titles(write):
    write("titles.csv", "item,title\n" + "".join(f"{i},{t}\n" for i, t in TITLES.items()))
    return "--titles titles.csv"


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_training_is_judged_on_rows_that_it_has_not_seen(report, hibana, titles, tmp_path):
    before = set(tmp_path.iterdir())
    output, page = report(f"train ratings.csv --model all {SETTINGS} {titles}")
    assert {path.name for path in set(tmp_path.iterdir()) - before} == {"all", "report.html"}
    assert output.stdout == hibana(f"train ratings.csv --model plain {SETTINGS}").stdout
    assert files_of(tmp_path / "all") == files_of(tmp_path / "plain")

    hibana("split ratings.csv --train train.csv --test test.csv --seed 1000003")
    hibana(f"train train.csv --model part {SETTINGS}")
    assert metrics(page) == evaluation(hibana("evaluate part test.csv"))
    assert curves(page, "Implicit ALS: loss") == curves(page, "Explicit ALS: loss") == [3]
    users = "".join(f" --user {heading.removeprefix('User ')}" for heading in lists(page))
    rows = hibana(f"recommend all -n 5 {titles} {users}").rows
    assert lists(page) == grouped(rows, lambda row: f"User {row['user']}")
    assert has_no_markup(page)


@on_threads
def test_the_training_file_of_a_split_still_has_rows_to_hold_out(report, hibana):
    hibana("split ratings.csv --train train.csv --test test.csv")
    _, page = report(f"train train.csv --model m {SETTINGS}")
    hibana("split train.csv --train inner.csv --test held.csv --seed 1000003")
    hibana(f"train inner.csv --model part {SETTINGS}")
    assert metrics(page) == evaluation(hibana("evaluate part held.csv"))


@on_threads
def test_a_warm_start_does_not_leak_into_the_held_out_figures(report, hibana):
    _, cold = report(f"train ratings.csv --model old {SETTINGS}")
    expected = metrics(cold)
    _, warm = report(f"train ratings.csv --model new --warm-start old {SETTINGS}")
    assert metrics(warm) == expected


@on_executors
def test_tuning_shows_a_curve_for_each_trial(report):
    flags = "--implicit --rank 2,4 --lambda 2 --alpha 3 --iterations 3"
    output, page = report(f"tune ratings.csv --model m {flags}")
    assert curves(page, "ndcg@10") == [3, 3]
    [chosen] = (row for row in output.rows if row["chosen"] == "yes")
    expect(page.get_by_text(f"rank {chosen['rank']}, λ 2, α 3 (chosen)")).to_be_visible()  # noqa: RUF001
    expect(page.get_by_text("flatters")).to_be_visible()


@on_threads
def test_evaluations_and_lists_equal_their_tables(report, hibana, titles):
    hibana("split ratings.csv --train train.csv --test test.csv")
    hibana(f"train train.csv --model m {SETTINGS}")
    output, page = report("evaluate m test.csv -n 5")
    assert metrics(page) == evaluation(output)
    output, page = report(f"recommend m -n 30 {titles}")
    assert lists(page) == grouped(output.rows[:90], lambda row: f"User {row['user']}")
    output, page = report(f"similar m --item i7 --item i8 {titles} --format json")
    assert lists(page) == grouped(json.loads(output.stdout), lambda row: TITLES[row["item"]])
    assert has_no_markup(page)
