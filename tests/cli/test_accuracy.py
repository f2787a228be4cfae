"""What `train` reaches with its default settings."""

import gzip
import re
import zlib

import pytest

PUBLIC = {
    "ml-100k/u1.base": (0.922, 0.47),
    "ml-1m/ratings.csv.gz": (0.845, 0.372),
    "ml-latest-small/ratings.csv": (0.848, 0.297),
    "filmtrust/ratings.txt": (0.788, None),
    "movietweetings-100k/ratings.dat": (1.536, None),
    "amazon-digital-music/rating.txt": (0.892, 0.147),
    "lastfm-2k/user_artists.dat": (None, 0.248),
}


@pytest.fixture
def master():
    """The model is the same on every master."""
    return "local[2]"


def split(path, write):
    """Of each pair's last row, those whose checksum is a multiple of five are for testing."""
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    rows = (re.split(r"::|[,\s]", line) for line in content.decode().splitlines())
    values = {f"{user},{item}": value for user, item, value, *_ in rows if value[0].isdigit()}
    parts = [], []
    for pair, value in values.items():
        parts[zlib.crc32(pair.encode()) % 5 == 0].append(f"{pair},{value}\n")
    return write("train.csv", "".join(parts[0])), write("test.csv", "".join(parts[1]))


def scores(hibana, files, flags=""):
    hibana(f"train --model m --overwrite {flags}", files[0])
    return {row["metric"]: float(row["value"]) for row in hibana("evaluate m", files[1]).rows}


@pytest.mark.parametrize("name", PUBLIC)
def test_public_data_is_predicted_and_ranked_well(hibana, data, write, name):
    path = data / "ratings" / name
    files = (path, path.with_suffix(".test")) if path.suffix == ".base" else split(path, write)
    found = scores(hibana, files)
    rmse, ndcg = PUBLIC[name]
    assert rmse is None or found["rmse"] <= rmse
    assert ndcg is None or found["ndcg@10"] >= ndcg


@pytest.mark.parametrize("name", ["amazon-digital-music/rating.txt", "ml-latest-small/ratings.csv"])
def test_fifty_nights_of_warm_starts_predict_as_well_as_a_cold_one(hibana, data, write, name):
    files = split(data / "ratings" / name, write)
    cold = scores(hibana, files, "--explicit")["rmse"]
    for _ in range(48):
        hibana("train --explicit --model m --warm-start m --overwrite", files[0])
    assert scores(hibana, files, "--explicit --warm-start m")["rmse"] <= cold * 1.005


def test_lists_from_two_ratings_a_user_are_nearly_as_good_as_the_most_popular(hibana, data, write):
    training, test = split(data / "ratings/movietweetings-10k/ratings.dat", write)
    hibana("train --model m --implicit", training)
    (row,) = (row for row in hibana("evaluate m", test).rows if row["metric"] == "ndcg@10")
    assert float(row["value"]) >= 0.9 * float(row["baseline"])


def test_lambda_trials_give_one_model_on_any_master_and_bear_dislikes(hibana, write, tmp_path):
    pairs = [f"{n // 4},{zlib.crc32(bytes(n)) % (1 + n % 300)}" for n in range(8000)]
    write("liked.csv", "".join(f"{pair},1\n" for pair in pairs))
    write("disliked.csv", "".join(f"{pair},-1\n" for pair in pairs))
    training = "train --rank 16 --values counts --show-loss"
    assert "lambda trial" in hibana(f"{training} liked.csv --model a").stderr
    hibana(f"{training} liked.csv --model b --master local-cluster[2,1,1024] --partitions 3")
    assert (tmp_path / "a/model.json").read_text() == (tmp_path / "b/model.json").read_text()
    hibana(f"{training} disliked.csv --model c")


@pytest.fixture
def sparse(hibana, write, tmp_path):
    hibana("generate ratings --size 100000 --output all.csv")
    return split(tmp_path / "all.csv", write)


def test_a_weak_signal_is_found_as_well_as_by_the_best_fixed_lambda(hibana, sparse):
    flags = [f"--explicit --lambda-exponent 1 --lambda {value}" for value in (0.1, 0.15, 0.2)]
    best = min(scores(hibana, sparse, fixed)["rmse"] for fixed in flags)
    assert scores(hibana, sparse, "--explicit")["rmse"] <= best * 1.002


def test_nonnegative_factors_are_as_good_as_with_the_best_fixed_lambda(hibana, sparse):
    flags = "--explicit --nonnegative"
    best = min(scores(hibana, sparse, f"{flags} --lambda {value}")["rmse"] for value in (4, 7, 12))
    assert scores(hibana, sparse, flags)["rmse"] <= best * 1.002


def test_too_high_a_rank_does_no_harm(hibana, sparse):
    usual, high = (scores(hibana, sparse, f"--explicit --rank {n}")["rmse"] for n in (30, 254))
    assert high <= usual * 1.002
