"""Recommends films with MLlib's ALS, given a file of ratings and a folder to write in.

A test runs it as it is and with `hibana` for the package's name, and compares the two `report`s.
"""

import sys

from pyspark.ml import Pipeline
from pyspark.ml.evaluation import RankingEvaluator, RegressionEvaluator
from pyspark.ml.feature import StringIndexer
from pyspark.ml.recommendation import ALS, ALSModel
from pyspark.ml.tuning import ParamGridBuilder, TrainValidationSplit
from pyspark.sql import SparkSession
from pyspark.sql.functions import col

path, folder = sys.argv[1:]
spark = SparkSession.builder.getOrCreate()
names = spark.read.csv(path, header=True, inferSchema=True)
indexer = StringIndexer(inputCols=["name", "title"], outputCols=["userId", "movieId"])
indexing = Pipeline(stages=[indexer]).fit(names)
ratings = indexing.transform(names).cache()
training, test = ratings.filter(col("fold") > 0), ratings.filter(col("fold") == 0)

als = ALS(
    rank=4,
    maxIter=8,
    userCol="userId",
    itemCol="movieId",
    ratingCol="rating",
    coldStartStrategy="drop",
    seed=1,
).setNumBlocks(1)
evaluator = RegressionEvaluator(metricName="rmse", labelCol="rating", predictionCol="prediction")
grid = ParamGridBuilder().addGrid(als.regParam, [0.5, 0.05]).build()
search = TrainValidationSplit(estimator=als, estimatorParamMaps=grid, evaluator=evaluator, seed=1)
best = search.fit(training).bestModel
best.write().overwrite().save(f"{folder}/model")
model = ALSModel.load(f"{folder}/model")

predictions = model.transform(test).cache()
frames = {
    "predictions": predictions,
    "userFactors": model.userFactors,
    "forUsers": model.recommendForAllUsers(3),
    "forItems": model.recommendForAllItems(3),
    "forSomeUsers": model.recommendForUserSubset(test.filter(col("userId") < 5), 3),
    "forSomeItems": model.recommendForItemSubset(test.filter(col("movieId") < 5), 3),
}
plays = als.copy({als.implicitPrefs: True, als.alpha: 2.0, als.nonnegative: True}).fit(training)
lists = spark.createDataFrame(
    [
        ([1.0, 6.0, 2.0, 7.0, 3.0], [1.0, 2.0, 3.0, 4.0, 5.0, 9.0]),
        ([4.0, 1.0, 1.0, 2.0], [1.0, 2.0, 2.0]),
        ([2.0], [1.0, 2.0]),
        ([1.0, 2.0], []),
        ([], [3.0]),
    ],
    "prediction array<double>, label array<double>",
)
ranking = [
    "meanAveragePrecision",
    "meanAveragePrecisionAtK",
    "precisionAtK",
    "ndcgAtK",
    "recallAtK",
]
report = {
    "ranking": [round(RankingEvaluator(metricName=m, k=3).evaluate(lists), 12) for m in ranking],
    "schemas": {name: frame.schema.jsonValue() for name, frame in frames.items()},
    "rows": {name: frame.count() for name, frame in frames.items()},
    "labels": indexing.stages[0].labelsArray,
    "settings": [model.rank, best._java_obj.parent().getRegParam(), model.getColdStartStrategy()],
    "defaults": {p.name: v for p, v in ALS().extractParamMap().items() if p.name != "seed"},
    "metrics": {
        name: evaluator.evaluate(predictions, {evaluator.metricName: name})
        for name in ("rmse", "mae", "r2", "var")
    }
    | {"implicit": evaluator.evaluate(plays.transform(test))},
}
