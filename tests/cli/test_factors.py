"""`export`, and the answers that NumPy can work out again from what it writes."""

import csv
import json
import random
from collections import defaultdict

import numpy as np
import pytest

USERS, ITEMS = 120, 70
FITS = {
    "implicit": "--implicit --confidence linear --alpha 0.5 --lambda 0.3 --lambda-exponent 0.5",
    "explicit": "--explicit --lambda 2",
}


@pytest.fixture
def ratings(write):
    """By user and then by item."""
    draw = random.Random(5)
    table = defaultdict(dict)
    for user in range(USERS):
        for item in {user % ITEMS, *draw.sample(range(ITEMS), 15)}:
            table[user][item] = draw.randint(1, 3) + 2 * (user % 2 == item % 2)
    rows = (f"{u},{i},{value}\n" for u in table for i, value in table[u].items())
    write("r.csv", "user,item,rating\n" + "".join(rows))
    return table


@pytest.fixture(params=FITS)
def fit(request):
    return request.param


@pytest.fixture
def bound():
    return ""


@pytest.fixture
def factors(hibana, ratings, fit, bound, tmp_path):
    hibana(f"train r.csv --model m --rank 5 --iterations 60 {FITS[fit]} {bound}")
    hibana("export m --output f --format npy")
    return [np.load(tmp_path / "f" / f"{fit}-{side}.npy") for side in ("users", "items")]


def assert_lists(rows, key, found, scores):
    """`scores` has a row for each list, with -inf for what it may not hold."""
    assert len(rows) == 4 * len(scores)
    for row in rows:
        line = scores[int(row[key])]
        assert float(row["score"]) == pytest.approx(line[int(row[found])], abs=1e-4)
        assert float(row["score"]) == pytest.approx(np.sort(line)[-int(row["rank"])], abs=1e-4)


def test_lists_are_the_best_products_and_cosines(hibana, ratings, factors):
    users, items = factors
    scores = users @ items.T
    for user, seen in ratings.items():
        scores[user, list(seen)] = -np.inf
    assert_lists(hibana("recommend m -n 4").rows, "user", "item", scores)
    assert_lists(hibana("audience m -n 4").rows, "item", "user", scores.T)
    directions = items[:, :5] / np.linalg.norm(items[:, :5], axis=1, keepdims=True)
    cosines = directions @ directions.T
    np.fill_diagonal(cosines, -np.inf)
    assert_lists(hibana("similar m -n 4").rows, "item", "similar", cosines)


def free_entries(a, b):
    """Those that the minimum does not hold at zero, when the five factors may not be negative."""
    x = np.zeros(len(b))
    for k in 500 * list(range(len(b))):
        x[k] = max(x[k] + (b[k] - a[k] @ x) / a[k, k], 0 if k < 5 else -np.inf)
    return x != 0


def terms(fit, bound, items, past):
    """What each past item adds to each item's score, and the score without them."""
    rated, values = list(past), np.array(list(past.values()), float)
    if fit == "implicit":
        y, base, weights, targets = items.astype(float), 0, 0.5 * values, 1 + 0.5 * values
        prior = y.T @ y + 0.3 * len(past) ** 0.5 * np.eye(5)
    else:
        y, base, weights = items[:, :6].astype(float), items[:, 6], 1
        targets, prior = values - base[rated], 2 * np.eye(6)
    a, pulls = prior + y[rated].T * weights @ y[rated], y[rated].T * targets
    free = free_entries(a, pulls.sum(1)) if bound else np.ones(len(a), bool)
    return y[:, free] @ np.linalg.solve(a[np.ix_(free, free)], pulls[free]), base


@pytest.mark.parametrize("bound", ["", "--nonnegative"])
def test_folding_in_and_explaining_solve_the_normal_equations(
    hibana, write, ratings, factors, fit, bound
):
    write("h.csv", "user,item,rating\nnew,2,1\n7,69,5\nnew,4,5\nnew,7,1\nnew,2,4\n")
    pasts = {"new": {2: 4, 4: 5, 7: 1}, "7": ratings[7] | {69: 5}, "8": ratings[8]}
    flags = "--history h.csv -n 2 --user new --user 7 --user 8"
    explained = hibana(f"explain m {flags} --reasons 99").rows
    for choice in hibana(f"recommend m {flags}").rows:
        past, item = pasts[choice["user"]], int(choice["item"])
        parts, base = terms(fit, bound, factors[1], past)
        scores = parts.sum(1) + base
        scores[list(past)] = -np.inf
        # A trained user's factors were solved before the items' last step.
        near = pytest.approx(float(choice["score"]), abs=0.05 if choice["user"] == "8" else 1e-4)
        assert scores[item] == near
        assert np.sort(scores)[-int(choice["rank"])] == near
        reasons = [r for r in explained if (r["user"], int(r["item"])) == (choice["user"], item)]
        assert {r["score"] for r in reasons} == {choice["score"]}
        assert {int(r["because"]): float(r["value"]) for r in reasons} == past
        found = {int(r["because"]): float(r["contribution"]) for r in reasons}
        assert found == pytest.approx(dict(zip(past, parts[item], strict=True)), abs=1e-4)
        assert list(found.values()) == sorted(found.values(), reverse=True)


@pytest.mark.parametrize("bound", ["", "--nonnegative"])
def test_with_default_settings_a_folded_in_copy_scores_as_the_user(hibana, write, root, fit, bound):
    sample = root / "datasets/samples/ratings.csv"
    header, *lines = sample.read_text().splitlines(keepends=True)
    write("h.csv", header + "".join(f"copy-{line}" for line in lines))
    hibana(f"train --model m --{fit} {bound}", sample)
    trained, folded = (
        {(row["user"].removeprefix("copy-"), row["item"]): float(row["score"]) for row in rows}
        for rows in (hibana(f"recommend m {flags}").rows for flags in ("-n 30", "--history h.csv"))
    )
    shared = folded.keys() & trained.keys()
    assert len(shared) > 0.98 * len(folded) > 4000
    errors = [folded[pair] - trained[pair] for pair in shared]
    assert np.sqrt(np.mean(np.square(errors))) < 0.1 * np.std(list(trained.values()))


def test_both_formats_hold_the_same_ids_and_numbers(hibana, write, tmp_path):
    write("r.csv", 'user,item,rating\n007,"a,b",5\n7,café,1\n7,"a,b",4\n')
    hibana("train r.csv --model m --rank 3 --values ratings")
    assert len(hibana("export m --output c").rows) == 6
    hibana("export m --output n --format npy")
    for side, ids in {"users": ["7", "007"], "items": ["a,b", "café"]}.items():
        assert np.load(tmp_path / f"n/{side}.npy").tolist() == ids
        for fit in FITS:
            header, *rows = csv.reader((tmp_path / f"c/{fit}-{side}.csv").read_text().splitlines())
            assert [row[0] for row in rows] == ids
            matrix = np.load(tmp_path / f"n/{fit}-{side}.npy")
            assert matrix.shape == (2, len(header) - 1)
            assert np.array_equal(np.array([row[1:] for row in rows], np.float32), matrix)


def test_an_export_replaces_only_an_export_and_only_when_told(hibana, write, tmp_path):
    write("r.csv", "user,item\na,x\n")
    hibana("train r.csv --model m")
    hibana("export m --output f")
    assert "--overwrite" in hibana("export m --output f", status=2).stderr
    hibana("export m --output f --overwrite --format npy")
    assert {path.suffix for path in (tmp_path / "f").iterdir()} == {".npy"}
    assert "no part of an export" in hibana("export m --output m --overwrite", status=2).stderr
    own = write("data/users.csv", "id,name\n")
    assert "no part of an export" in hibana("export m --output data --overwrite", status=2).stderr
    assert own.read_text() == "id,name\n"
    assert json.loads((tmp_path / "m/model.json").read_text())["version"] == 2
