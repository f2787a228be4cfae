"""Every program in examples/ gives a checked result, and the same one on both masters."""

import csv
import json
import math
import re
import subprocess
from collections import Counter, defaultdict

import pytest


@pytest.fixture
def example(program, build):
    """Runs an example on the test's master and on one thread, and gives the output they share.

    `{out}` in the arguments is a fresh path: "out" for the test's master.
    """

    def run(name, line="", *words):
        binary = program(build / "bin" / name)
        output = binary(line.format(out="out"), *words).stdout
        assert binary(line.format(out="twin"), *words, "--master", "local[1]").stdout == output
        return output

    return run


def numbers(text):
    return [float(number) for number in re.findall(r"\d+\.\d+", text)]


def test_every_example_has_a_test_here(root):
    for source in root.glob("examples/*.cpp"):
        assert any(name.startswith(f"test_{source.stem}_") for name in globals()), source.name


def test_word_count_agrees_with_a_counter(example, root, write, tmp_path):
    text = (root / "datasets" / "samples" / "text.txt").read_text()
    write("text.txt", text)
    example("word_count", "text.txt {out}")
    lines = [line for part in tmp_path.glob("out/part-*") for line in part.read_text().splitlines()]
    common = [f"{word}\t{n}" for word, n in Counter(text.split()).items() if n >= 10]
    assert len(common) > 10
    assert sorted(lines) == sorted(common)


def test_train_recommender_beats_its_baselines_and_keeps_to_the_users_club(example):
    output = example("train_recommender", "{out}")
    rmse, biases_only, ndcg, most_popular = numbers(output)
    assert rmse < 0.6 * biases_only
    assert ndcg > 3 * most_popular
    assert [int(item) % 6 for item in re.findall(r"item (\d+)", output)] == [7 % 6] * 3


def test_serve_model_answers_as_the_commands_do_while_its_model_is_replaced(
    hibana, build, root, write, tmp_path
):
    ratings = root / "datasets" / "samples" / "ratings.csv"
    hibana("train --model m", ratings)
    write("h.csv", "user,item\nnew,i165\nnew,i206\n")
    users = ["new", *(f"u{n}" for n in range(20))]
    flags = "-n 3 --reasons 1 --history h.csv " + " ".join(f"--user {user}" for user in users)
    expected = {user: f"{user}:" for user in users}
    for row in hibana(f"explain m {flags}").rows:
        expected[row["user"]] += f" {row['item']} (for {row['because']})"
    popular = hibana("recommend m --user nobody -n 3").column("item")

    with subprocess.Popen(
        [build / "bin" / "serve_model", tmp_path / "m"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as service:
        print("nobody", file=service.stdin, flush=True)
        assert service.stdout.readline().split() == ["nobody:", *popular]
        hibana("train h.csv --model m --overwrite")
        replies, _ = service.communicate("\n".join(["new i165 i206", *users[1:]]), timeout=60)
    assert sorted(replies.splitlines()) == sorted(expected.values())


def test_pi_is_right_to_three_places(example):
    assert numbers(example("pi")) == [pytest.approx(math.pi, abs=1e-3)]


def test_cheapest_route_goes_round_the_dearer_direct_link(example):
    assert example("cheapest_route") == "Oslo Malmo Berlin Wien costs 12\n"


def test_widest_path_goes_round_the_narrow_direct_link(example):
    assert example("widest_path").splitlines() == ["a 400", "b 40", "c 100", "d 40", "e 0"]


def test_mean_ratings_agrees_with_the_csv_module(example, root, tmp_path):
    ratings = root / "datasets" / "samples" / "ratings.csv"
    example("mean_ratings", f"'{ratings}' {{out}}")
    stars = defaultdict(list)
    for row in csv.DictReader(ratings.read_text().splitlines()):
        stars[row["item"]].append(float(row["rating"]))
    lines = [line for part in tmp_path.glob("out/part-*") for line in part.read_text().splitlines()]
    assert sorted(map(json.loads, lines), key=lambda row: row["item"]) == [
        {"item": item, "mean": pytest.approx(sum(each) / len(each)), "ratings": len(each)}
        for item, each in sorted(stars.items())
    ]


def test_best_customers_ranks_totals_and_counts_stray_orders(example):
    lines = example("best_customers").splitlines()
    assert lines == ["north shop 55", "south shop 45", "2 orders match no customer"]


def test_capacity_study_rejects_the_network_and_accepts_the_plan(example, root):
    files = [root / f"datasets/samples/metro-{name}.csv" for name in ("demands", "links", "plan")]
    today, plan = example("capacity_study", "", *files).splitlines()
    # Without ring-1, the 30 for Mill and the 25 for Harbour all take a link that holds 40.
    assert "without ring-1, link cross from Centre to Mill has a utilization of 1.375" in today
    assert today.endswith("without spur, a volume of 28 has no route")
    assert plan.endswith(": survives every failure")
