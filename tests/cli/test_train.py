"""How `train` reads ratings, and what it refuses."""

import json
import random

import pytest

PAIRS = "user,item\na,x\nb,y\n"


def manifest(tmp_path):
    return json.loads((tmp_path / "m" / "model.json").read_text())


def test_seen_items_never_come_back(hibana, write):
    write("r.csv", "user,item\nu1,p\nu1,q\nu2,p\nu2,q\nu2,r\n")
    hibana("train r.csv --model m")
    assert [(r["user"], r["item"]) for r in hibana("recommend m -n 5").rows] == [("u1", "r")]


def test_ids_of_any_kind_come_back_as_written(hibana, write):
    write("r.csv", "user,item\n7,a\n007,a\n4294967303,a\n9007199254740993,a\nacct-x,b\n")
    hibana("train r.csv --model m")
    assert [(r["user"], r["item"]) for r in hibana("recommend m -n 1").rows] == [
        ("7", "b"),
        ("4294967303", "b"),
        ("9007199254740993", "b"),
        ("007", "b"),
        ("acct-x", "a"),
    ]


def test_columns_are_found_by_name_and_items_may_be_quoted(hibana, write):
    write(
        "r.csv",
        'Timestamp,User ID,Movie,Rating\n2024-03-01 10:00,u1,"Salt, Pepper",4.5\n'
        "2024-03-02 11:30,u2,Thyme,2\n",
    )
    hibana("train r.csv --model m")
    assert hibana("recommend m --user u2").column("item") == ["Salt, Pepper"]


@pytest.mark.parametrize(
    ("heading", "values", "kind"),
    [
        ("value", [1, 4, 5, 3], "ratings"),
        ("value", [0, 10, 7, 8], "ratings"),
        ("value", [20, 100, 80, 65], "ratings"),
        ("value", [-10, 10, 2, 3], "ratings"),
        ("value", [1, 1, 1, 1, 1, 1, 2, 5], "counts"),
        ("value", [1, 1], "counts"),
        ("rating", [1, 1, 1, 1, 1, 1, 2, 5], "ratings"),
        ("rating", [3, 900, 700], "counts"),
        ("plays", [1, 4, 5, 3], "counts"),
    ],
)
def test_values_are_ratings_only_on_a_bounded_scale(hibana, write, heading, values, kind):
    write("r.csv", f"user,item,{heading}\n" + "".join(f"u,{i},{v}\n" for i, v in enumerate(values)))
    done = hibana("train r.csv --model m")
    assert f"taken as {kind}" in done.stderr
    assert done.column("method") == ["implicit", "explicit"][: 2 if kind == "ratings" else 1]


@pytest.mark.parametrize(
    ("flags", "value"),
    [("", 4), ("--values counts", 9), ("--duplicates mean", 3), ("--duplicates sum", 9)],
)
def test_repeated_pairs_are_merged_and_reported(hibana, write, tmp_path, flags, value):
    write("r.csv", "user,item,rating\nu,i,2\nu,i,3\nu,i,4\n")
    assert "2 rows repeat" in hibana(f"train r.csv --model m {flags}").stderr
    assert manifest(tmp_path)["ratings"]["mean"] == value


def test_the_last_rating_stands_across_partitions(hibana, write, tmp_path):
    draw = random.Random(1)
    rows = [
        (f"u{draw.randrange(300)}", draw.randrange(40), draw.randint(1, 5)) for _ in range(30000)
    ]
    last = {(user, item): value for user, item, value in rows}
    write("all.txt", "".join(f"{u} {i} {v}\n" for u, i, v in rows))
    write("last.txt", "".join(f"{u} {i} {v}\n" for (u, i), v in sorted(last.items())))
    hibana("train all.txt --model m --iterations 2 --partitions 5")
    repeated = manifest(tmp_path)
    hibana("train last.txt --model m --iterations 2 --overwrite")
    assert repeated["ratings"]["repeats"] == len(rows) - len(last)
    assert repeated["files"] == manifest(tmp_path)["files"]


def test_a_negative_count_pushes_similar_items_down(hibana, write):
    fans = "".join(f"{k}{u},{k}{i},1\n" for k in "ab" for u in range(20) for i in range(3))
    write("r.csv", f"user,item,plays\n{fans}me,a0,1\nme,b0,1\nme,a1,-5\n")
    hibana("train r.csv --model m")
    assert hibana("recommend m --user me").column("item")[-1] == "a2"


@pytest.mark.parametrize("value", ["nan", "inf", "", "good", "1e40"])
def test_a_value_that_is_no_number_gets_its_line(hibana, write, tmp_path, value):
    write("r.csv", f"user,item,rating\nu,i,4\nu,j,3\nv,j,{value}\n")
    assert "r.csv:4" in hibana("train r.csv --model m", status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["r.csv"]


def test_an_unknown_column_of_numbers_must_be_chosen_or_declined(hibana, write, tmp_path):
    write("r.csv", "user,item,minutes\nu,i,400\nv,j,2\n")
    message = hibana("train r.csv --model m", status=2).stderr
    assert "minutes" in message
    assert "--value-column" in message
    for column, highest in [("minutes", 400), ("none", 1)]:
        hibana(f"train r.csv --model m --overwrite --value-column {column}")
        assert manifest(tmp_path)["ratings"]["highest"] == highest


@pytest.mark.parametrize(
    ("text", "flags", "says"),
    [
        (PAIRS, "--rank 0", "--rank"),
        (PAIRS, "--rank 100000", "--rank"),
        (PAIRS, "--iterations 0", "--iterations"),
        (PAIRS, "--lambda -1", "--lambda"),
        (PAIRS, "--validation 1", "--validation"),
        (PAIRS, "--validation 0.0001", "too few ratings"),
        (PAIRS, "--warm-start nowhere", "nowhere: is not a model"),
        (PAIRS, "--implicit --explicit", "exclude"),
        (PAIRS, "--explicit", "no column of ratings"),
        (PAIRS, "--explicit --alpha 2", "--alpha"),
        ("u i 3\n", "--explicit --values counts", "counts"),
        ("u i 1e20\n", "--confidence linear --alpha 1", "--confidence damped"),
        ("user,item\n", "", "r.csv"),
    ],
)
def test_what_cannot_be_trained_is_refused(hibana, write, tmp_path, text, flags, says):
    write("r.csv", text)
    assert says in hibana(f"train r.csv --model m {flags}", status=2).stderr
    assert not (tmp_path / "m").exists()


def test_a_model_is_replaced_only_on_request_and_only_by_a_whole_one(hibana, write, tmp_path):
    write("r.csv", PAIRS)
    write("bad.csv", "user,item,rating\na,x,1\nb,y,?\n")
    hibana("train r.csv --model m --rank 2")
    assert "--overwrite" in hibana("train r.csv --model m", status=2).stderr
    hibana("train bad.csv --model m --overwrite", status=2)
    assert manifest(tmp_path)["fits"]["implicit"]["rank"] == 2
    hibana("train r.csv --model m --rank 3 --overwrite")
    assert manifest(tmp_path)["fits"]["implicit"]["rank"] == 3


def test_overwrite_never_removes_what_is_no_model(hibana, write):
    ratings = write("work/r.csv", PAIRS)
    assert "r.csv" in hibana("train work/r.csv --model work --overwrite", status=2).stderr
    hibana("train work/r.csv --model work/r.csv --overwrite", status=2)
    assert ratings.read_text() == PAIRS


def test_the_seed_changes_the_factors(hibana, write, tmp_path):
    write("r.csv", PAIRS)
    checksums = []
    for seed in (1, 2, 1):
        hibana(f"train r.csv --model m --overwrite --seed {seed}")
        checksums.append(manifest(tmp_path)["files"]["implicit.items"])
    assert checksums[0] == checksums[2] != checksums[1]


def test_the_training_example_beats_its_baselines(program, build):
    lines = program(build / "bin" / "train_recommender")("m").stdout.splitlines()
    (rmse, biases), (ndcg, popular) = (
        (float(line.split()[1].rstrip(",")), float(line.split()[3])) for line in lines[:2]
    )
    assert rmse < biases / 2
    assert ndcg > 2 * popular
    assert [int(line.split()[-1]) % 6 for line in lines[2:]] == [7 % 6] * 3
