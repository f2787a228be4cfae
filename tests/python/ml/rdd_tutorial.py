"""Recommends films with MLlib's older ALS on RDDs, given a file of ratings and a folder.

A test runs it as it is and with `hibana` for the package's name, and compares the two `report`s.
"""

import sys

from pyspark import SparkContext
from pyspark.mllib.recommendation import ALS, MatrixFactorizationModel, Rating

path, folder = sys.argv[1:]
sc = SparkContext.getOrCreate()
cells = sc.textFile(path, 1).map(lambda line: line.split(",")).filter(lambda c: c[0] != "rating")
ratings = cells.map(lambda c: Rating(int(c[1][1:]), int(c[2][1:]), float(c[0]))).cache()
ALS.train(ratings, 10, 8, 0.2, blocks=1, seed=1).save(sc, f"{folder}/rdd-model")
model = MatrixFactorizationModel.load(sc, f"{folder}/rdd-model")

predictions = model.predictAll(ratings.map(lambda r: (r[0], r[1]))).collect()
stars = {(r.user, r.product): r.rating for r in ratings.collect()}
errors = [(stars[user, product] - rating) ** 2 for user, product, rating in predictions]
best = model.recommendProducts(7, 3)
answers = {
    "products": best,
    "users": model.recommendUsers(7, 3),
    "forUsers": model.recommendProductsForUsers(2).first(),
    "forProducts": model.recommendUsersForProducts(2).first(),
    "features": model.productFeatures().first(),
}


def shape(value):
    return type(value).__name__, [*map(shape, value)] if hasattr(value, "__len__") else None


report = {
    "shapes": {name: shape(answer) for name, answer in answers.items()},
    "sizes": [model.rank, len(predictions)],
    "agree": abs(model.predict(7, best[0].product) - best[0].rating) < 1e-4,
    "metrics": {"mse": sum(errors) / len(errors)},
}
