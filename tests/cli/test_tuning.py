"""`tune`, and the flags of `train` for losses, validation, warm starts and non-negative factors."""

import array
import json
import re

import pytest


@pytest.fixture(autouse=True)
def ratings(hibana):
    hibana("generate ratings --size 20000 --output r.csv")


def fits(tmp_path, name="m"):
    return json.loads((tmp_path / name / "model.json").read_text())["fits"]


def test_losses_are_shown_and_recorded_and_fall(hibana, tmp_path):
    done = hibana("train r.csv --model m --iterations 4 --lambda 5 --show-loss")
    for method in ("implicit", "explicit"):
        shown = re.findall(rf"{method} ALS: iteration \d, loss (\S+)", done.stderr)
        losses = fits(tmp_path)[method]["losses"]
        assert list(map(float, shown)) == pytest.approx(losses, rel=1e-5)
        assert len(losses) == 4
        assert losses == sorted(losses, reverse=True)


def test_validation_takes_the_iteration_that_scored_best(hibana):
    done = hibana("train r.csv --model m --explicit --lambda 0.1 --validation 0.2")
    errors = list(map(float, re.findall(r"trial: .*rmse (\S+)", done.stderr)))
    assert errors[int(done.rows[0]["iterations"]) - 1] == pytest.approx(min(errors), rel=1e-4)


def test_one_line_serves_the_first_night_and_the_next(hibana, tmp_path):
    nightly = "train r.csv --model m --warm-start m --overwrite --resume"
    assert "no model yet" in hibana(nightly).stderr
    first = fits(tmp_path)["implicit"]["losses"]
    with (tmp_path / "r.csv").open("a") as file:
        file.write("newcomer,novelty,5\n")
    done = hibana(nightly)
    known, users = map(int, re.findall(r"knows (\d+) of the (\d+) users", done.stderr)[0])
    assert users == known + 1
    assert fits(tmp_path)["implicit"]["losses"][0] < first[1]
    assert hibana("recommend m --user newcomer -n 1").column("basis") == ["model"]


def test_an_export_that_was_cut_short_never_replaces_the_nightly_model(hibana, write, tmp_path):
    hibana("train r.csv --model m --iterations 1")
    write("cut.csv", "".join((tmp_path / "r.csv").read_text().splitlines(True)[:9000]))
    short = "train cut.csv --iterations 1 --overwrite"
    refusal = hibana(f"{short} --model m --warm-start ./m/", status=2).stderr
    assert "trained on 20000 ratings, and these are only 8999" in refusal
    assert hibana("check m").column("ratings") == ["20000"]
    hibana(f"{short} --model other --warm-start m")
    hibana(f"{short} --model m")


def test_info_describes_a_model(hibana):
    hibana("train r.csv --model m --explicit --rank 3 --iterations 2")
    model, table = (
        {row["property"]: row["value"] for row in hibana(f"info {path}").rows}
        for path in ("m", "r.csv")
    )
    shared = ("users", "items", "ratings", "values", "lowest value", "highest value")
    own = {"format": "model", "explicit rank": "3", "explicit iterations": "2"}
    assert model == own | {name: table[name] for name in shared}


@pytest.mark.parametrize(
    ("before", "after", "says"),
    [
        ("--implicit", "", "explicit ALS starts cold"),
        ("", "--nonnegative", "implicit ALS starts cold"),
        ("--rank 40", "--rank 3", "knows"),
        ("--rank 3", "--rank 40", "knows"),
    ],
)
def test_a_warm_start_may_change_the_settings(hibana, before, after, says):
    hibana(f"train r.csv --model old --iterations 2 {before}")
    assert says in hibana(f"train r.csv --model m --iterations 2 --warm-start old {after}").stderr


def test_nonnegative_factors_are_never_below_zero(hibana, tmp_path):
    hibana("train r.csv --model m --nonnegative --rank 14")
    for name in ("implicit.users", "implicit.items", "explicit.users", "explicit.items"):
        floats = array.array("f", (tmp_path / "m" / name).read_bytes())
        factors = [value for place, value in enumerate(floats) if place % 16 < 14]
        assert min(factors) == 0 < max(factors)


def test_tune_tries_each_combination_and_stores_the_best(hibana, tmp_path):
    done = hibana("tune r.csv --model m --implicit --rank 2,32 --lambda 1e6 --lambda 20 --alpha 3")
    assert sorted((int(row["rank"]), float(row["lambda"])) for row in done.rows) == [
        (2, 20),
        (2, 1e6),
        (32, 20),
        (32, 1e6),
    ]
    best = max(done.rows, key=lambda row: float(row["score"]))
    assert [row for row in done.rows if row["chosen"] == "yes"] == [best]
    settings = " ".join(f"--{key} {best[key]}" for key in ("rank", "iterations", "lambda", "alpha"))
    hibana(f"train r.csv --model same --implicit {settings}")
    assert fits(tmp_path) == fits(tmp_path, "same")


def test_tune_searches_the_settings_that_are_not_given(hibana):
    rows = hibana("tune r.csv --model m --rank 8 --iterations 3").rows
    assert {row["rank"] for row in rows} == {"8"}
    assert len({row["alpha"] for row in rows if row["method"] == "implicit"}) >= 2
    assert [row["metric"] for row in rows if row["chosen"] == "yes"] == ["ndcg@10", "rmse"]


@pytest.mark.parametrize("flags", ["--rank 8,0", "--rank 8,,9", "--lambda 1,x", "--validation 0"])
def test_tune_refuses_a_bad_value_before_reading(hibana, flags):
    assert flags.split()[0] in hibana(f"tune absent.csv --model m {flags}", status=2).stderr
