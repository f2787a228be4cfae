import gc
import itertools

import numpy as np
import pandas as pd
import pytest
from hibana import ml
from hibana.errors import InputError
from hibana.ml.evaluation import RankingEvaluator, RegressionEvaluator
from hibana.ml.feature import IndexToString, StringIndexer
from hibana.ml.recommendation import ALS, ALSModel
from hibana.ml.tuning import CrossValidator, ParamGridBuilder
from hibana.sql.functions import col, collect_list


@pytest.fixture
def frame(spark, ratings):
    return spark.createDataFrame(ratings)


def matrices(model):
    sides = (side.toPandas().sort_values("id") for side in (model.userFactors, model.itemFactors))
    return [np.stack(side.features) for side in sides]


def test_a_dataframe_gives_the_commands_model(frame, trained, tmp_path):
    ml.fit(frame.repartition(3), tmp_path / "model", rank=6)
    ours, theirs = (folder / "model" / "model.json" for folder in (tmp_path, trained))
    assert ours.read_text() == theirs.read_text()


@pytest.mark.parametrize(("implicit", "nonnegative"), [*itertools.product([False, True], repeat=2)])
def test_items_minimise_mllibs_loss(frame, ratings, implicit, nonnegative):
    """The gradient is zero, or points up from a factor that its bound holds."""
    als = ALS(rank=3, regParam=0.07, alpha=2, implicitPrefs=implicit, nonnegative=nonnegative)
    users, items = matrices(als.setMaxIter(60).fit(frame))
    stars = ratings.pivot(index="user", columns="item", values="rating").fillna(0).to_numpy()
    weights, targets = (1 + 2 * stars, stars > 0) if implicit else (stars > 0, stars)
    counts = (stars > 0).sum(axis=0)[:, None]
    gradient = (weights * (users @ items.T - targets)).T @ users / counts + 0.07 * items
    if nonnegative:
        assert min(users.min(), items.min()) >= 0
        gradient[(items == 0) & (gradient > 0)] = 0
    assert items.shape == (80, 3)
    assert abs(gradient).max() < 2e-3


def test_predictions_and_lists_are_plain_products(spark, frame):
    model = ALS(rank=3, regParam=0.01).fit(frame)
    users, items = matrices(model)
    scores = users @ items.T
    found = model.transform(frame).toPandas()
    np.testing.assert_allclose(found.prediction, scores[found.user, found.item], atol=1e-5)
    assert found.prediction.max() > 5

    some = spark.createDataFrame([(3, 7), (3, 7), (4, 8), (999, 999)], ["user", "item"])
    for lists, table, asked in [
        (model.recommendForAllUsers(4), scores, range(600)),
        (model.recommendForAllItems(4), scores.T, range(80)),
        (model.recommendForUserSubset(some, 4), scores, [3, 4]),
        (model.recommendForItemSubset(some, 4), scores.T, [7, 8]),
    ]:
        rows = sorted(lists.collect())
        assert [row[0] for row in rows] == list(asked)
        entries = np.array([row.recommendations for row in rows])
        best = -np.sort(-table[asked])[:, :4]
        np.testing.assert_allclose(entries[..., 1], best, atol=1e-5)
        chosen = np.take_along_axis(table[asked], entries[..., 0].astype(int), 1)
        np.testing.assert_allclose(chosen, best, atol=1e-5)


def test_cold_rows_are_nan_or_dropped(spark, frame):
    model = ALS(rank=2, maxIter=2).fit(frame)
    pairs = spark.createDataFrame([(1, 1), (999, 1), (1, 2**32 + 1)], ["user", "item"])
    kept = model.transform(pairs)
    dropped = model.setColdStartStrategy("drop").transform(pairs)
    assert np.isnan(kept.toPandas().prediction).tolist() == [False, True, True]
    assert [row[:2] for row in dropped.collect()] == [(1, 1)]


def test_a_temporary_model_lasts_as_long_as_the_lineage_that_needs_it(frame, scratch):
    def rows_by_item():
        predicted = ALS(rank=1, maxIter=1).fit(frame).transform(frame).rdd
        return predicted.map(lambda row: (row.item, 1)).reduceByKey(max)

    for _ in range(4):
        lazy = rows_by_item()
        gc.collect()
        assert lazy.count() == 80
    assert len(list(scratch.glob("*/model-*"))) <= 2


def test_text_ids_and_settings_survive_saving(spark, command, tmp_path):
    rows = [("007", "1", 4.0), ("7", "2", 1.0), ("7", "1", 2.0)]
    model = ALS(userCol="who").fit(spark.createDataFrame(rows, ["who", "item", "rating"]))
    model.save(path := tmp_path / "model")
    with pytest.raises(InputError, match="already exists"):
        model.save(path)
    with pytest.raises(InputError, match="no part of a model"):
        model.write().overwrite().save(tmp_path)
    model.setPredictionCol("guess").write().overwrite().save(path)
    loaded = ALSModel.load(path)
    lists = {row.who: row.recommendations for row in loaded.recommendForAllUsers(1).collect()}
    assert (sorted(lists), lists["007"][0].item) == (["007", "7"], "1")
    assert loaded.getPredictionCol() == "guess"
    assert command("check", path).ratings.tolist() == [3]


def test_the_commands_model_loads_with_factors_whose_product_is_the_prediction(frame, trained):
    model = ALSModel.load(trained / "model")
    users, items = matrices(model)
    found = model.transform(frame).toPandas()
    scores = users @ items.T
    np.testing.assert_allclose(found.prediction, scores[found.user, found.item], atol=1e-5)


def test_regression_metrics_agree_with_numpy(spark):
    label, noise, weight = np.random.default_rng(3).random((3, 500))
    label += 1000
    label.sort()
    table = pd.DataFrame({"label": label, "prediction": label + noise, "w": weight})
    frame = spark.createDataFrame(table[:100]).union(spark.createDataFrame(table[100:]))
    mean = np.average(label, weights=weight)
    mse, mae, spread, explained = (
        np.average(term, weights=weight)
        for term in (noise**2, noise, (label - mean) ** 2, (label + noise - mean) ** 2)
    )
    expected = {"rmse": mse**0.5, "mse": mse, "mae": mae, "r2": 1 - mse / spread, "var": explained}
    for name, value in expected.items():
        evaluator = RegressionEvaluator(metricName=name, weightCol="w")
        assert evaluator.evaluate(frame) == pytest.approx(value, rel=1e-9)
    with pytest.raises(InputError, match="no rows"):
        evaluator.evaluate(frame.limit(0))


def test_a_models_lists_are_ranked_against_collected_items(frame, ratings):
    best = ALS(rank=2, maxIter=2).fit(frame).recommendForAllUsers(4)
    lists = best.select("user", col("recommendations.item").alias("prediction"))
    both = lists.join(frame.groupBy("user").agg(collect_list("item").alias("label")), "user")
    hits = (
        lists.toPandas().explode("prediction").rename(columns={"prediction": "item"}).merge(ratings)
    )
    evaluator = RankingEvaluator(metricName="precisionAtK", k=4)
    assert evaluator.evaluate(both) == pytest.approx(len(hits) / 2400)
    with pytest.raises(InputError, match="predictionCol has the type array<struct"):
        evaluator.evaluate(
            best.withColumn("label", col("recommendations.item")),
            {evaluator.predictionCol: "recommendations"},
        )


def test_cross_validation_scores_each_fold_and_refits_the_best(spark, ratings):
    frame = spark.createDataFrame(ratings.assign(fold=ratings.index % 2))
    als = ALS(rank=3, maxIter=5, coldStartStrategy="drop")
    grid = ParamGridBuilder().addGrid(als.regParam, [1.0, 0.05]).build()
    evaluator = RegressionEvaluator(labelCol="rating")
    search = CrossValidator(estimator=als, estimatorParamMaps=grid, evaluator=evaluator, numFolds=2)
    found = search.fit(frame, {search.foldCol: "fold"})
    halves = [frame.filter(frame["fold"] == fold) for fold in (0, 1)]
    errors = [
        evaluator.evaluate(als.fit(a, grid[1]).transform(b)) for a, b in (halves, halves[::-1])
    ]
    assert found.avgMetrics[1] == pytest.approx(np.mean(errors))
    assert found.bestModel.parent().getRegParam() == 0.05
    assert found.bestModel.model.summary.ratings == len(ratings)
    assert search.fit(frame).avgMetrics == pytest.approx(found.avgMetrics, rel=0.1)


def test_a_saved_pipeline_indexes_and_predicts_as_before(spark, tmp_path):
    rows = [("b", 1, 5.0), ("a", 1, 3.0), ("c", 2, 1.0), ("c", 1, 2.0)]
    frame = spark.createDataFrame(rows, ["name", "item", "rating"])
    indexer = StringIndexer(inputCol="name", outputCol="user")
    fitted = ml.Pipeline(stages=[indexer, ALS(rank=2)]).fit(frame)
    for _ in range(2):
        fitted.write().overwrite().save(tmp_path / "pipeline")
    loaded = ml.PipelineModel.load(tmp_path / "pipeline")
    assert loaded.transform(frame).collect() == fitted.transform(frame).collect()

    indexing = loaded.stages[0]
    back = IndexToString(inputCol="user", outputCol="again", labels=indexing.labels)
    found = back.transform(indexing.transform(frame)).collect()
    assert [(row.user, row.again) for row in found] == [(2, "b"), (1, "a"), (0, "c"), (0, "c")]
    fresh = spark.createDataFrame([("a",), ("z",), (None,)], ["name"])
    for rule, users in {"keep": [1, 3, 3], "skip": [1]}.items():
        assert [r.user for r in indexing.setHandleInvalid(rule).transform(fresh).collect()] == users
    with pytest.raises(Exception, match=r"name holds .* set handleInvalid"):
        indexing.setHandleInvalid("error").transform(fresh).collect()


def test_mistakes_and_missing_features_are_named(frame):
    with pytest.raises(InputError, match='userCol is "userId"; set it to one of the columns user'):
        ALS(userCol="userId").fit(frame)
    with pytest.raises(InputError, match="coldStartStrategy is 'zero'; it must be one of nan"):
        ALS(coldStartStrategy="zero")
    with pytest.raises(TypeError, match="ALS has no parameter factors"):
        ALS(factors=3)
    with pytest.raises(ImportError, match=r"feature\.VectorAssembler .* not supported"):
        from hibana.ml.feature import VectorAssembler  # noqa: F401


def test_ratings_that_were_read_as_text_are_named(spark):
    frame = spark.createDataFrame([("1", "2", "3")], ["user", "item", "stars"])
    with pytest.raises(InputError, match='"stars" is text'):
        ALS(ratingCol="stars").fit(frame)
