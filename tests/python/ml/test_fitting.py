import gc
import pickle
import threading

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hibana import ml
from hibana.errors import InputError
from scipy import sparse

pytestmark = pytest.mark.usefixtures("sc")

FORMS = {
    "pandas": lambda frame: frame,
    "reordered": lambda frame: frame.assign(timestamp=0)[["timestamp", "rating", "item", "user"]],
    "headless": lambda frame: frame.set_axis(range(3), axis=1),
    "text": lambda frame: frame.astype({"user": str, "item": "category"}),
    "arrow": lambda frame: pa.concat_tables([pa.table(frame[:99]), pa.table(frame[99:])]),
    "dict": lambda frame: {name: frame[name].tolist() for name in frame},
    "rows": lambda frame: list(frame.itertuples(index=False, name=None)),
    "named rows": lambda frame: frame[["item", "user", "rating"]].itertuples(),
    "dicts": lambda frame: frame.to_dict("records"),
    "records": lambda frame: frame[["item", "user", "rating"]].to_records(index=False),
    "indexed": lambda frame: frame.set_index(["item", "user"]),
    "grouped": lambda frame: frame.groupby(["item", "user"]).rating.sum(),
    "coo": lambda frame: sparse.coo_array((frame.rating, (frame.user, frame.item))),
    "csc": lambda frame: sparse.csc_matrix((frame.rating, (frame.user, frame.item))),
}


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("form", FORMS)
def test_any_source_gives_the_commands_files(ratings, trained, tmp_path, form):
    ml.fit(FORMS[form](ratings), tmp_path / "model", rank=6)
    assert files(tmp_path / "model") == files(trained / "model")


def test_a_file_and_a_saved_copy_give_the_commands_files(trained, tmp_path):
    ml.fit(trained / "ratings.csv", rank=6).save(tmp_path / "model")
    assert files(tmp_path / "model") == files(trained / "model")


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--implicit --alpha 3 --seed 5", {"only": "implicit", "alpha": 3, "seed": 5}),
        ("--values counts --confidence linear", {"values": "counts", "confidence": "linear"}),
        ("--explicit --no-biases --lambda 2", {"only": "explicit", "biases": False, "lambda_": 2}),
        ("--nonnegative --validation 0.2", {"nonnegative": True, "validation": 0.2}),
        ("--duplicates mean --solver-steps 3", {"duplicates": "mean", "solver_steps": 3}),
        ("--value-column none --user-column 2 --item-column user",
         {"value_column": "none", "user_column": 2, "item_column": "user"}),
    ],
)  # fmt: skip
def test_keywords_mean_what_the_flags_do(ratings, command, tmp_path, flags, options):
    repeated = pd.concat([ratings[:3000], ratings[:50].assign(rating=1.0)])
    repeated.to_csv(tmp_path / "r.csv", index=False)
    short = ["--rank", 4, "--iterations", 3]
    command("train", tmp_path / "r.csv", "--model", tmp_path / "theirs", *short, *flags.split())
    ml.fit(repeated, tmp_path / "ours", rank=4, iterations=3, **options)
    assert files(tmp_path / "ours") == files(tmp_path / "theirs")


def test_the_order_of_the_rows_changes_no_bit(tmp_path):
    """Long rows, whose sums round differently in another order."""
    random = np.random.default_rng(2)
    user, item = np.divmod(random.permutation(100_000), 20_000)
    stars = pd.DataFrame({"user": user, "item": item, "rating": random.integers(1, 11, len(user))})
    for name, table in {"shuffled": stars, "sorted": stars.sort_values("item")}.items():
        ml.fit(table, tmp_path / name, rank=2, iterations=1)
    assert files(tmp_path / "shuffled") == files(tmp_path / "sorted")


def test_many_rows_of_text_ids_give_the_files_model(tmp_path):
    random = np.random.default_rng(1)
    users, items = (random.integers(size, size=150_000).astype(str) for size in (3000, 500))
    plays = pd.DataFrame({"listener": "é" + users, "song": "0" + items, "plays": 4})
    plays.loc[::3, "plays"] = 1
    plays.to_csv(tmp_path / "plays.csv", index=False)
    for name, source in {"file": tmp_path / "plays.csv", "frame": plays}.items():
        model = ml.fit(source, tmp_path / name, rank=2, iterations=1)
    assert model.summary.values == "counts"
    assert files(tmp_path / "frame") == files(tmp_path / "file")


@pytest.mark.parametrize(
    "ids", [[3, -1, 2**63 - 1], [3, 1, 2**64 - 1], ["7", "12", "3"], ["007", "7", "é"]]
)
def test_ids_come_back_as_given(ids):
    model = ml.fit({"user": ids, "item": ids}, rank=2)
    lists = model.recommend(ids[0], 2)
    assert sorted(model.users.tolist()) == sorted(ids)
    assert lists.user.tolist() == [ids[0]] * 2
    assert sorted(lists.item.tolist()) == sorted(ids[1:])


def test_tuning_and_warm_starts_agree_with_the_command(ratings, trained, command, tmp_path):
    path, start = trained / "ratings.csv", trained / "model"
    flags = ["--implicit", "--rank", "2,4", "--lambda", 5, "--alpha", 1, "--iterations", 3]
    table = command("tune", path, "--model", tmp_path / "a", *flags)
    _, trials = ml.tune(
        ratings, tmp_path / "b", only="implicit", rank=[2, 4], lambda_=5, alpha=1, iterations=3
    )
    assert [trial.score for trial in trials] == pytest.approx(table.score.tolist())
    assert [(t.fit.rank, t.chosen) for t in trials] == [
        *zip(table["rank"], table.chosen == "yes", strict=True)
    ]
    assert files(tmp_path / "a") == files(tmp_path / "b")

    command("train", path, "--model", tmp_path / "c", "--warm-start", start)
    ml.fit(ratings, tmp_path / "d", warm_start=ml.Model.open(start))
    assert files(tmp_path / "c") == files(tmp_path / "d")


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ({"user": [1, 2], "item": [1, 2], "rating": [4, np.nan]}, {}, "row 1: the value is miss"),
        ({"user": ["a", None], "item": [1, 2]}, {}, "row 1: the user is missing"),
        ({"user": [1, 2], "item": [1]}, {}, "differ in length"),
        ({"user": [], "item": []}, {}, "no ratings"),
        ([], {}, "no ratings"),
        ({"user": {0: 7}, "item": {0: 8}}, {}, '"user" is of the type dict'),
        ({"user": [1], "item": [1], "a": [1], "b": [2]}, {}, "column with value_column"),
        ({"user": [1], "item": [1]}, {"item_column": "film"}, 'no column "film"'),
        ({"user": [1], "item": [1]}, {"only": "explicit"}, "no column of ratings"),
        ([(1, 1)], {"rank": 0}, "^rank is 0"),
        ([(1, 1)], {"lambda_": -1}, "^lambda_ is -1"),
        ([(1, 1)], {"rank": 2.5}, "rank cannot be 2.5"),
        ([(1, 1)], {"only": "both"}, "one of implicit, explicit"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(scratch, table, options, message):
    with pytest.raises(InputError, match=message):
        ml.fit(table, **options)
    assert not list(scratch.glob("*/model-*"))


def test_the_positions_in_rows_count_from_one():
    model = ml.fit([(5, "film", "ann")], user_column=3, item_column=2, value_column=1, rank=1)
    assert (model.users.tolist(), model.items.tolist()) == (["ann"], ["film"])


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="no option factors"):
        ml.fit([(1, 1)], factors=3)


def test_a_temporary_folder_goes_with_its_model_and_a_pickle_outlives_it(ratings, scratch):
    model = ml.fit(ratings, rank=2, iterations=2)
    factors, pickled = model.factors(), pickle.dumps(model)
    assert len(list(scratch.glob("*/model-*"))) == 1
    del model
    gc.collect()
    assert not list(scratch.glob("*/model-*"))
    np.testing.assert_array_equal(pickle.loads(pickled).factors().users, factors.users)


def test_saving_replaces_only_a_model_and_only_on_request(trained, tmp_path):
    model = ml.fit([(1, 1), (2, 2)], tmp_path / "model")
    other = ml.Model.open(trained / "model")
    with pytest.raises(InputError, match="already holds a model; replace it with overwrite"):
        other.save(tmp_path / "model")
    other.save(tmp_path / "model", overwrite=True)
    assert files(tmp_path / "model") == files(trained / "model")
    with pytest.raises(InputError, match="no part of a model"):
        other.save(tmp_path, overwrite=True)
    model.save(tmp_path / "rescued")
    assert ml.Model.open(tmp_path / "rescued").users.tolist() == [1, 2]


def test_other_threads_run_during_a_fit(ratings, tmp_path):
    """The hidden staging folder exists only inside the native call."""
    fitting = threading.Thread(target=ml.fit, args=(ratings, tmp_path / "model"))
    fitting.start()
    seen = False
    while fitting.is_alive() and not seen:
        seen = any(tmp_path.glob(".hibana-*"))
    fitting.join()
    assert seen


def test_a_script_needs_no_context_and_leaves_no_folder(script, scratch):
    done = script("""
        from hibana import ml
        model = ml.fit([("ann", 1, 5), ("bob", 2, 3), ("bob", 1, 4)])
        print(model.recommend("ann").item.tolist())
    """)
    assert done.stdout == "[2]\n"
    assert "taken as ratings (see values=...)" in done.stderr
    assert not list(scratch.iterdir())
