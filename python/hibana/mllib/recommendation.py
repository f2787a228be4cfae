"""MLlib's `ALS` on RDDs. docs/python-recommenders.md lists the differences."""

from array import array
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from hibana import _native
from hibana.context import SparkContext
from hibana.errors import InputError
from hibana.ml import _questions as ask
from hibana.ml._options import StrPath
from hibana.rdd import RDD

# These need pyarrow, which a worker that only makes `Rating`s can do without.
lazy from hibana.ml import recommendation
lazy from hibana.sql import DataFrame, SparkSession

__all__ = ["ALS", "MatrixFactorizationModel", "Rating"]

_Axis, _ListKind = _native.ml.Axis, _native.ml.ListKind


class Rating(NamedTuple):
    user: int
    product: int
    rating: float


class MatrixFactorizationModel:
    """Its lists, as in MLlib, include what a user has already rated."""

    def __init__(self, fitted: recommendation.ALSModel) -> None:
        self._fitted = fitted.setParams(
            userCol="user", itemCol="item", predictionCol="rating", coldStartStrategy="drop"
        )

    @property
    def rank(self) -> int:
        return self._fitted.rank

    def predict(self, user: int, product: int) -> float:
        rows = self._row(_Axis.users, user), self._row(_Axis.items, product)
        return float(self._fitted.model._native.score(*rows)[0])

    def predictAll(self, user_product: RDD[tuple[int, int]]) -> RDD[Rating]:
        """Leaves out a pair whose user or product is unknown."""
        pairs = user_product.map(lambda pair: (int(pair[0]), int(pair[1])))
        return self._fitted.transform(_frame(pairs, "user long, item long")).rdd.map(Rating._make)

    def recommendProducts(self, user: int, num: int) -> list[Rating]:
        products = self._fitted.model.items
        best = self._best(_ListKind.top_items, self._row(_Axis.users, user), num, products)
        return [Rating(int(user), product, score) for product, score in best]

    def recommendUsers(self, product: int, num: int) -> list[Rating]:
        users = self._fitted.model.users
        best = self._best(_ListKind.top_users, self._row(_Axis.items, product), num, users)
        return [Rating(user, int(product), score) for user, score in best]

    def recommendProductsForUsers(self, num: int) -> RDD[tuple[int, tuple[Rating, ...]]]:
        return self._fitted.recommendForAllUsers(num).rdd.map(
            lambda row: (row[0], tuple(Rating(row[0], *entry) for entry in row[1]))
        )

    def recommendUsersForProducts(self, num: int) -> RDD[tuple[int, tuple[Rating, ...]]]:
        return self._fitted.recommendForAllItems(num).rdd.map(
            lambda row: (row[0], tuple(Rating(user, row[0], score) for user, score in row[1]))
        )

    def userFeatures(self) -> RDD[tuple[int, array[float]]]:
        return self._fitted.userFactors.rdd.map(lambda row: (row[0], array("d", row[1])))

    def productFeatures(self) -> RDD[tuple[int, array[float]]]:
        return self._fitted.itemFactors.rdd.map(lambda row: (row[0], array("d", row[1])))

    def save(self, sc: SparkContext, path: StrPath) -> None:
        self._fitted.save(path)

    @classmethod
    def load(cls, sc: SparkContext, path: StrPath) -> Self:
        return cls(recommendation.ALSModel.load(path))

    def _row(self, axis: _native.ml.Axis, one: int) -> Any:
        what = "user" if axis is _Axis.users else "product"
        row = self._fitted.model._native.rows(axis, ask.column(int(one), what).native)
        if row[0] == _native.ml.unknown_row:
            raise InputError(f"the model does not know the {what} {one}")
        return row

    def _best(self, kind: _native.ml.ListKind, row: Any, num: int, ids: Any) -> Iterable[Any]:
        lists = self._fitted.model._native.rank(kind, row, ask.length(num, "num"), ask.NO_FILTER)
        return zip(lists.entries(ids).tolist(), lists.scores().tolist(), strict=True)


class ALS:
    """`ratings` holds `Rating`s or tuples of user, product and rating. `blocks` is ignored."""

    @classmethod
    def train(
        cls,
        ratings: RDD[Any] | DataFrame,
        rank: int,
        iterations: int = 5,
        lambda_: float = 0.01,
        blocks: int = -1,
        nonnegative: bool = False,
        seed: int | None = None,
    ) -> MatrixFactorizationModel:
        return _fit(
            ratings,
            rank=rank,
            maxIter=iterations,
            regParam=lambda_,
            nonnegative=nonnegative,
            seed=seed,
        )

    @classmethod
    def trainImplicit(
        cls,
        ratings: RDD[Any] | DataFrame,
        rank: int,
        iterations: int = 5,
        lambda_: float = 0.01,
        blocks: int = -1,
        alpha: float = 0.01,
        nonnegative: bool = False,
        seed: int | None = None,
    ) -> MatrixFactorizationModel:
        return _fit(
            ratings,
            rank=rank,
            maxIter=iterations,
            regParam=lambda_,
            nonnegative=nonnegative,
            seed=seed,
            implicitPrefs=True,
            alpha=alpha,
        )


def _fit(ratings: RDD[Any] | DataFrame, **params: Any) -> MatrixFactorizationModel:
    """As in MLlib, a row may hold its numbers as text."""
    rows: RDD[Any] = ratings.rdd if isinstance(ratings, DataFrame) else ratings
    if not isinstance(rows, RDD):
        raise TypeError(f"the ratings must be an RDD or a DataFrame, not {type(rows).__name__}")
    triples = rows.map(lambda row: (int(row[0]), int(row[1]), float(row[2])))
    frame = _frame(triples, "user long, item long, rating double")
    return MatrixFactorizationModel(recommendation.ALS(**params).fit(frame))


def _frame(rows: RDD[Any], schema: str) -> DataFrame:
    return SparkSession.builder.getOrCreate().createDataFrame(rows, schema)
