"""A model that the command trained, against NumPy and against the command's answers."""

import numpy as np
import pandas as pd
import pytest
from hibana import ml
from hibana.errors import InputError

pytestmark = pytest.mark.usefixtures("sc")


@pytest.fixture(scope="module")
def model(trained):
    return ml.Model.open(trained / "model")


@pytest.fixture(scope="module")
def seen(ratings):
    return pd.crosstab(ratings.user, ratings.item).to_numpy() > 0


def assert_best(found, scores, expected):
    """The rows of `expected` are scores, with -inf for what a list may not hold."""
    found, scores = (column.reshape(len(expected), -1) for column in (found, scores))
    best = -np.sort(-expected)[:, : found.shape[1]]
    np.testing.assert_allclose(scores, best, atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(expected, found, 1), best, atol=1e-5)


def assert_same_lists(lists, table):
    ours = lists.to_pandas()
    assert ours.iloc[:, :3].to_numpy().tolist() == table.iloc[:, :3].to_numpy().tolist()
    assert ours.score.tolist() == pytest.approx(table.score.tolist())


def test_factors_are_read_only_views_of_the_files(model, trained):
    users = model.factors("explicit").users
    stored = np.fromfile(trained / "model" / "explicit.users", np.float32).reshape(600, -1)
    np.testing.assert_array_equal(users, stored[:, :8])
    assert np.shares_memory(users, model.factors("explicit").users)
    assert not users.flags.writeable
    assert [(fit.method, fit.rank) for fit in model.fits.values()] == [
        ("implicit", 6),
        ("explicit", 6),
    ]


def test_predictions_are_products_of_factors_within_the_scale(model, ratings, trained):
    users, items, mean = model.factors("explicit")
    table = np.clip(mean + users @ items.T, 1, 5)
    expected = table[ratings.user, ratings.item]
    for pairs in ([ratings.user, ratings.item], [ratings], [trained / "ratings.csv"]):
        np.testing.assert_allclose(model.predict(*pairs), expected, atol=1e-5)
    np.testing.assert_allclose(model.predict(5, model.items), table[5], atol=1e-5)
    np.testing.assert_allclose(model.predict(model.users, "9"), table[:, 9], atol=1e-5)
    assert model.predict(5, 9) == pytest.approx(table[5, 9])
    assert model.predict(["new", "5"], ["9", "odd"]).tolist() == pytest.approx(
        [mean + items[9, -1], mean + users[5, -2]]
    )


@pytest.mark.parametrize("asked", [None, 17, [17, 3, 17]])
def test_lists_hold_the_best_unseen_items(model, seen, asked):
    users, items, _ = model.factors()
    rows = np.arange(600) if asked is None else np.atleast_1d(asked)
    lists = model.recommend(asked, 5)
    assert_best(lists.item, lists.score, np.where(seen, -np.inf, users @ items.T)[rows])
    assert lists.user.tolist() == rows.repeat(5).tolist()
    assert lists.rank.tolist() == [1, 2, 3, 4, 5] * len(rows)
    assert not lists.fallback.any()


def test_lists_obey_filters_and_may_run_short(model, seen, write):
    users, items, _ = model.factors()
    scores = np.where(seen, -np.inf, users @ items.T)
    scores[:, 40:] = scores[:, [1, 2]] = -np.inf
    lists = model.recommend(n=3, allow=range(40), deny=write("deny.csv", "item\n1\n2\n"))
    assert_best(lists.item, lists.score, scores)
    assert model.recommend(n=10**30).lengths.tolist() == (~seen).sum(axis=1).tolist()
    assert len(model.recommend(1, allow=[])) == len(model.recommend([])) == 0


def test_columns_outlive_their_lists(trained):
    model = ml.Model.open(trained / "model", item_ids=str)
    kept = model.recommend(3)
    items, scores = (lambda lists: (lists.item, lists.score))(model.recommend(3))
    expected = kept.item.tolist(), kept.score.tolist()
    model.recommend(4)
    del model, kept
    assert (items.tolist(), scores.tolist()) == expected
    assert not scores.flags.writeable


def test_a_stranger_gets_the_most_popular(model, seen):
    lists = model.recommend(["stranger"], 4)
    assert_best(lists.item, lists.score, seen.mean(axis=0, keepdims=True))
    assert lists.fallback.all()


def test_similar_items_and_audiences_agree_with_numpy(model, seen):
    users, items, _ = model.factors()
    unit = items / np.linalg.norm(items, axis=1, keepdims=True)
    similar, audience = model.similar(n=4), model.audience([3, 8], 4)
    assert_best(similar.found, similar.score, unit @ unit.T - np.diag([np.inf] * 80))
    assert_best(audience.found, audience.score, np.where(seen.T, -np.inf, items @ users.T)[[3, 8]])
    with pytest.raises(InputError, match="does not know the item 999"):
        model.similar([1, 999])


def test_histories_fold_in_as_the_commands_do(model, ratings, trained, command, tmp_path):
    history = ratings.assign(user=ratings.user + 300)[:4000]
    history.to_csv(path := tmp_path / "history.csv", index=False)
    table = command("recommend", trained / "model", "--history", path, "-n", 2)
    assert_same_lists(model.recommend(n=2, history=history), table)
    assert_same_lists(model.recommend(n=2, history=path), table)
    own = history[history.user == 700].set_index("item").rating
    for given in (own, own.to_dict(), history, path):
        assert_same_lists(model.recommend(700, 2, history=given), table[table.user == 700])
    liked = model.recommend("new", history=[4, 9])
    assert liked.item.tolist() == model.recommend("new", history={4: 5, 9: 5}).item.tolist()


def test_the_reasons_add_up_to_the_score(model):
    history = {4: 5.0, 9: 4.0, 30: 2.0}
    best = model.recommend("new", 1, history=history)
    why = model.explain("new", best.item[0], history=history)
    assert dict(zip(why.because, why.value, strict=True)) == history
    assert why.score == best.score[0] == pytest.approx(why.contribution.sum(), rel=1e-4)
    assert len(model.explain(5, 9, 2).because) == 2


@pytest.mark.parametrize("columns", [["user", "item", "rating"], ["user", "item"]])
def test_evaluation_agrees_with_the_command(model, ratings, trained, command, tmp_path, columns):
    test = ratings.assign(item=ratings.item + 1)[:2000][columns]
    test.to_csv(tmp_path / "test.csv", index=False)
    found = model.evaluate(test, 5)
    assert found == model.evaluate(tmp_path / "test.csv", 5)
    table = command("evaluate", trained / "model", tmp_path / "test.csv", "-n", 5)
    assert (found.rmse is not None) == ("rating" in columns)
    assert found.cold_rows == table.value.iloc[-1] > 0
    for metric, *figures in table[:-1].itertuples(index=False):
        assert getattr(found, metric.removesuffix("@5")) == pytest.approx(figures, rel=1e-5)


def test_an_opened_model_gives_text_ids_on_request(trained):
    model = ml.Model.open(trained / "model", item_ids=str)
    assert (model.users[:2].tolist(), model.items[:2].tolist()) == ([0, 1], ["0", "1"])


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda model: model.recommend(1, 0), InputError, "n is 0"),
        (lambda model: model.recommend(1, 2.5), InputError, "n is 2.5"),
        (lambda model: model.recommend(1.5), TypeError, "the user"),
        (lambda model: model.recommend(history=[1]), TypeError, "needs one user"),
        (lambda model: model.predict([1, 2], [1]), InputError, "2 users and 1 items"),
        (lambda model: model.evaluate(np.eye(3)), TypeError, "no table of ratings"),
        (lambda model: model.open("nowhere"), InputError, "nowhere: is not a model"),
    ],
)
def test_a_bad_question_says_what_is_wrong(model, ask, error, message):
    with pytest.raises(error, match=message):
        ask(model)


def test_a_column_of_items_is_not_taken_for_ratings_of_its_row_numbers(model, ratings):
    for column in (ratings.item[ratings.user == 5], ratings.set_index("user").item.loc[5]):
        with pytest.raises(InputError, match=r"history\.tolist\(\)"):
            model.recommend("new", history=column)
    found = model.recommend("new", history=pd.Series(["4", "9"]))
    assert found.item.tolist() == model.recommend("new", history=[4, 9]).item.tolist()


def test_the_ids_of_a_pandas_row_may_be_floats(model, ratings):
    user, item, _ = ratings.iloc[0]
    assert model.predict(user, item) == model.predict(int(user), int(item))
    assert model.recommend(user).to_pandas().equals(model.recommend(int(user)).to_pandas())
    with pytest.raises(TypeError, match="no exact integer"):
        model.predict(1.5, item)
