"""Lesson 6, alternating least squares step by step: docs/lessons/6-als.md"""

from collections.abc import Iterable
from math import sqrt

import numpy as np
from hibana import RDD, Broadcast, SparkContext
from meter import Meter
from numpy.typing import NDArray
from runner import run_lesson

RANK = 4
type Vector = NDArray[np.float64]
#: A vector for each user, or for each item. Every executor gets a copy.
type Factors = Broadcast[dict[int, Vector]]
type Rating = tuple[int, int, float]  # A user, an item and the stars.
#: The items that a user rated, with the stars, or an item's users.
type Row = Iterable[tuple[int, float]]


def read_ratings(sc: SparkContext) -> RDD[Rating]:
    def parse(line: str) -> Rating:
        user, item, stars = line.split(",")
        return int(user.removeprefix("u")), int(item.removeprefix("i")), float(stars)

    lines = sc.textFile("datasets/samples/ratings.csv", 4)
    return lines.filter(lambda line: not line.startswith("user")).map(parse).cache()


def least_squares(row: Row, others: Factors, lambda_: float) -> Vector:
    """The vector x that minimises the sum of (stars - x'y)^2 over a row, plus lambda |x|^2."""
    y = np.array([others.value[other] for other, _ in row])
    stars = np.array([stars for _, stars in row])
    return np.linalg.solve(y.T @ y + lambda_ * np.eye(RANK), y.T @ stars)


def guess(item: int) -> tuple[int, Vector]:
    """Any first guess will do that differs from item to item."""
    return item, np.cos(np.arange(RANK) * item)


class Als:
    users: Factors

    def __init__(self, ratings: RDD[Rating], lambda_: float) -> None:
        self.lambda_ = lambda_
        self.by_user = ratings.map(lambda r: (r[0], (r[1], r[2]))).groupByKey().cache()
        self.by_item = ratings.map(lambda r: (r[1], (r[0], r[2]))).groupByKey().cache()
        self.items = ratings.context.broadcast(self.by_item.keys().map(guess).collectAsMap())

    def solve_users(self) -> None:
        self.users = self.solve(self.by_user, self.items)

    def solve_items(self) -> None:
        self.items = self.solve(self.by_item, self.users)

    def solve[R: Row](self, rows: RDD[tuple[int, R]], others: Factors) -> Factors:
        lambda_ = self.lambda_  # A function that named `self` would take the datasets with it.
        vectors = rows.mapValues(lambda row: least_squares(row, others, lambda_))
        return rows.context.broadcast(vectors.collectAsMap())

    def squared_error(self, ratings: RDD[Rating]) -> float:
        x, y = self.users, self.items
        return float(ratings.map(lambda r: (r[2] - x.value[r[0]] @ y.value[r[1]]) ** 2).sum())

    def loss(self, ratings: RDD[Rating]) -> float:
        vectors = [*self.users.value.values(), *self.items.value.values()]
        return self.squared_error(ratings) + self.lambda_ * sum(float(v @ v) for v in vectors)


def lesson(sc: SparkContext) -> None:
    meter = Meter(sc, ["jobs", "stages", "read"], "loss")

    ratings = read_ratings(sc)
    als = Als(ratings, 5)
    meter.report("guess the items", "-")
    for iteration in range(1, 6):
        als.solve_users()
        meter.report(f"{iteration}: solve the users", round(als.loss(ratings)))
        als.solve_items()
        meter.report(f"{iteration}: solve the items", round(als.loss(ratings)))


# The answer to the exercise follows.


def is_held_out(rating: Rating) -> bool:
    return (rating[0] + rating[1]) % 5 == 0


def answer(sc: SparkContext) -> None:
    ratings = read_ratings(sc)
    test = ratings.filter(is_held_out)
    training = ratings.filter(lambda rating: not is_held_out(rating))

    meter = Meter(sc, [], "RMSE")
    for lambda_ in (0.01, 5, 50):
        als = Als(training, lambda_)
        for _ in range(10):
            als.solve_users()
            als.solve_items()
        for name, part in (("training", training), ("held out", test)):
            rmse = sqrt(als.squared_error(part) / part.count())
            meter.report(f"lambda {lambda_}, {name}", f"{rmse:.3f}")


run_lesson(lesson, answer)
