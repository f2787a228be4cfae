"""Each lesson and its answer, in both languages and on both masters, against plain Python.

test_docs.py checks that the pages show what the programs print.
"""

import csv
import re
import statistics
from collections import Counter, defaultdict
from math import inf
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from pages import serving

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "datasets" / "samples"
LABEL_WIDTH = 26
on_threads = pytest.mark.parametrize("master", ["local[3]"])


@pytest.fixture(params=["c++", "python"])
def language(request):
    return request.param


@pytest.fixture
def command(language, build, tmp_path):
    (tmp_path / "datasets").symlink_to(SAMPLES.parent)

    def words(name):
        if language == "c++":
            return [build / "bin" / f"lesson_{name}"]
        return [build / "bin" / "hibana-python", "-B", ROOT / "examples" / "lessons" / f"{name}.py"]

    return words


@pytest.fixture
def run(command, program):
    def run_lesson(name, *words, **options):
        path, *script = command(name)
        return program(path)("", *script, *words, **options)

    return run_lesson


def table(output):
    """The numbers of each row, without its time. A result of `-` is left out."""
    rows = output.stdout.partition("\n\n")[0].splitlines()[1:]
    return [tuple(map(float, re.findall(r"[\d.]+", row[LABEL_WIDTH:])[:-1])) for row in rows]


def rows_of(name):
    return list(csv.reader((SAMPLES / name).read_text().splitlines()))[1:]


def test_every_lesson_has_both_programs_a_page_and_a_test():
    names = sorted(path.stem for path in ROOT.glob("examples/lessons/*.cpp"))
    assert names == sorted(path.stem[2:] for path in ROOT.glob("docs/lessons/?-*.md"))
    for name in names:
        assert (ROOT / "examples" / "lessons" / f"{name}.py").exists()
        assert any(test.startswith(f"test_{name}_") for test in globals())


def test_lineage_runs_at_each_action_back_to_a_shuffle(run):
    text = (SAMPLES / "text.txt").read_bytes()
    size, words, distinct = len(text), len(text.split()), len(set(text.split()))
    assert table(run("lineage")) == [
        (0, 0, 0, 0),
        (1, 1, 4, size, words),
        (1, 1, 4, size, words),
        (1, 2, 8, size, distinct),
        (1, 1, 4, 0, distinct),
    ]
    sample = (1, 1, 4, size)
    assert table(run("lineage", "answer")) == [
        sample,
        (1, 2, 8, size, words),
        sample,
        (1, 2, 8, 0, words),
    ]


def test_caching_saves_the_reading_and_none_of_the_tasks(run):
    size = (SAMPLES / "roads.csv").stat().st_size
    costs = [int(cost) for _, _, cost in rows_of("roads.csv")]
    median = statistics.median_low(costs)
    assert table(run("caching")) == [
        (15, 60, 15 * size, 0, median),
        (0, 0, 0, 0),
        (15, 60, size, 4, median),
        (15, 60, 0, 0, median),
    ]
    first, rest = table(run("caching", "answer"))
    quarter = pytest.approx(size / 4, abs=20)
    assert first == (1, 1, quarter, 1, costs[0])
    assert rest == (15, 60, size - first[2], 3, median)


def test_shuffles_that_combine_move_little_and_only_salt_spreads_a_hot_key(run):
    pages = [0, 0] * 40_000 + list(range(1, 2001)) * 40

    def busiest(partitions):
        most = max(Counter(page % partitions for page in pages).values())
        return pytest.approx(100 * most / len(pages), abs=4)

    narrow, grouped, reduced = table(run("shuffles"))
    assert narrow == (1, 4, 0, 0, 80_000)
    assert grouped == (2, 8, grouped[2], busiest(4), 80_000)
    assert reduced == (2, 8, pytest.approx(grouped[2] / 20, rel=0.25), 25, 80_000)
    wider, salted = table(run("shuffles", "answer"))
    assert wider == (2, 20, pytest.approx(grouped[2], rel=0.02), busiest(16), 80_000)
    assert salted == (3, 12, pytest.approx(grouped[2], rel=0.1), pytest.approx(25, abs=1), 80_000)


@pytest.mark.parametrize("master", ["local-cluster[2,1,512]"])
def test_recovery_computes_again_only_what_was_lost(run):
    total = sum(n * n for n in range(10_000))
    digits = len({n * n % 10 for n in range(10)})
    assert table(run("recovery")) == [
        (1, 8, 8, 0, total),
        (2, 16, 8, 0, digits),
        (1, 8, 0, 0, digits),
        (0, 0, 0, 0),
        (1, 8, 4, 4, total),
        (2, 12, 4, 4, digits),
    ]
    assert [row[-2:] for row in table(run("recovery", "answer"))] == [
        (0, total),
        (0, total),
        (8, total),
    ]


@on_threads
def test_recovery_on_threads_says_which_master_it_needs(run):
    assert "local-cluster" in run("recovery", status=2).stderr


def search(roads, pace):
    """The rounds and the messages of a search that passes on only what is within its horizon."""
    best, waiting = defaultdict(lambda: inf), set()
    offers, rounds, messages = [(0, 0)], 0, 0
    while offers or waiting:
        rounds += 1
        for junction, cost in offers:
            if cost < best[junction]:
                best[junction] = cost
                waiting.add(junction)
        senders = {junction for junction in waiting if best[junction] <= pace * rounds}
        waiting -= senders
        offers = [(end, best[start] + cost) for start, end, cost in roads if start in senders]
        messages += len(offers)
    return rounds, messages


@pytest.fixture
def roads():
    return [tuple(map(int, row)) for row in rows_of("roads.csv")]


@pytest.fixture
def costs(roads):
    network = nx.MultiDiGraph()
    network.add_weighted_edges_from(roads)
    return nx.single_source_dijkstra_path_length(network, 0)


def test_pregel_does_the_work_of_the_joins_and_less_at_a_pace(run, language, roads, costs):
    total = sum(costs.values())
    output = run("pregel")
    plain, paced = search(roads, inf), search(roads, 500)
    jobs = [1, 1] if language == "c++" else [plain[0] + 1, paced[0] + 1]
    assert table(output) == [
        (*plain, plain[0] + 1, total),
        (*plain, jobs[0], total),
        (*paced, jobs[1], total),
    ]
    assert output.stdout.endswith(f"nearest first: {total}\n")


@on_threads
def test_pregel_at_a_slow_pace_uses_each_road_once(run, roads, costs):
    total = sum(costs.values())
    fast, slow = table(run("pregel", "answer"))
    assert [fast, slow] == [(*search(roads, pace), total) for pace in (1000, 250)]
    assert slow[1] == sum(start in costs for start, _, _ in roads)


def alternate(users, items, stars, lambda_, iterations):
    """Both sides' vectors after each half-step, by `lstsq` on rows padded for the penalty."""

    def solve(own, other, vectors):
        padding = np.sqrt(lambda_) * np.eye(4)
        systems = (
            (np.vstack([vectors[other[rated]], padding]), np.append(stars[rated], np.zeros(4)))
            for rated in (own == row for row in range(own.max() + 1))
        )
        return np.array([np.linalg.lstsq(*system)[0] for system in systems])

    y = np.cos(np.outer(range(items.max() + 1), range(4)))
    for _ in range(iterations):
        x = solve(users, items, y)
        yield x, y
        y = solve(items, users, x)
        yield x, y


@pytest.fixture(scope="module")
def als_by_numpy():
    """The lesson's losses, and the errors of its answer."""
    columns = zip(*rows_of("ratings.csv"), strict=True)
    users, items = (np.array([int(name[1:]) for name in next(columns)]) for _ in range(2))
    stars = np.array(next(columns), float)

    def squares(x, y):
        return (stars - (x[users] * y[items]).sum(axis=1)) ** 2

    losses = [
        squares(x, y).sum()
        + 5 * ((x[np.unique(users)] ** 2).sum() + (y[np.unique(items)] ** 2).sum())
        for x, y in alternate(users, items, stars, 5, 5)
    ]
    kept, errors = (users + items) % 5 != 0, []
    for lambda_ in (0.01, 5, 50):
        *_, last = alternate(users[kept], items[kept], stars[kept], lambda_, 10)
        errors += [np.sqrt(squares(*last)[part].mean()) for part in (kept, ~kept)]
    return losses, errors


def test_als_never_raises_its_loss_and_shuffles_the_ratings_only_at_first(run, als_by_numpy):
    losses, _ = als_by_numpy
    start, *steps = table(run("als"))
    assert [row[-1] for row in steps] == pytest.approx(losses, abs=0.51)
    assert losses == sorted(losses, reverse=True)
    assert start == (1, 2, (SAMPLES / "ratings.csv").stat().st_size)
    assert [row[:3] for row in steps] == [(2, 3, 0)] + [(2, 2, 0)] * 9


@on_threads
def test_als_overfits_with_a_small_penalty_and_underfits_with_a_large_one(run, als_by_numpy):
    _, errors = als_by_numpy
    assert [row[0] for row in table(run("als", "answer"))] == pytest.approx(errors, abs=0.00051)
    training, held_out = errors[::2], errors[1::2]
    assert training == sorted(training)
    assert min(held_out) == held_out[1]


def test_a_lessons_page_stays_after_its_run(command, tmp_path):
    with serving([*command("caching"), "--ui-wait"], cwd=tmp_path) as served:
        served.await_line("until Ctrl-C")
        assert "count" in served.get("/data.json")
