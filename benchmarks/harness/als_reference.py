"""Ratings read without Hibana, and the loss of implicit ALS, by which every side is judged."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from .bench import Bench

type Matrix = Any
"""A SciPy CSR matrix with a row for each user."""

type Factors = tuple[NDArray[np.float32], NDArray[np.float32]]
"""Of users and of items, each in the order of their ids."""


def by_user_and_item(users: Any, items: Any, values: Any) -> tuple[Matrix, Matrix]:
    by_user = sparse.csr_matrix((values, (users, items)))
    return by_user, by_user.T.tocsr()


def read_with_pandas(path: Path) -> tuple[Matrix, Matrix]:
    table = (
        pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path, usecols=[0, 1, 2])
    )
    users, items = (pd.factorize(table.iloc[:, i], sort=True)[0].astype(np.int32) for i in (0, 1))
    return by_user_and_item(users, items, table.iloc[:, 2].to_numpy(np.float32))


def read_with_polars(path: Path) -> tuple[Matrix, Matrix]:
    table = (pl.read_parquet if path.suffix == ".parquet" else pl.read_csv)(path, columns=[0, 1, 2])
    user, item, value = map(pl.col, table.columns)
    numbered = [
        ids.replace_strict(ids.unique().sort(), pl.int_range(ids.n_unique(), dtype=pl.Int32))
        for ids in (user, item)
    ]
    columns = table.select(*numbered, value.cast(pl.Float32))
    return by_user_and_item(*(column.to_numpy() for column in columns))


@cache
def load_ratings(bench: Bench, name: str = "ratings") -> Matrix:
    ratings, _ = read_with_polars(bench.input(name))
    users, items = ratings.shape
    bench.input(name, f"{ratings.nnz:,} ratings, {users:,} users, {items:,} items")
    return ratings


@dataclass(frozen=True)
class Problem:
    """Minimise the sum of c (p - x·y)² over all pairs, plus lambda n^exponent |row|² for each row.

    A rated pair has p = 1 and c = 1 + alpha r, and any other has p = 0 and c = 1. A row has n
    ratings.
    """

    rank: int
    iterations: int
    regularization: float = 10
    exponent: int = 0
    alpha: float = 2

    def request(self, folder: Path) -> list[object]:
        """Asks a worker to train, and to leave the factors in the folder."""
        settings = [self.rank, self.iterations, self.regularization, self.exponent, self.alpha]
        return ["als", *settings, folder]

    def read_factors(self, folder: Path, dtype: str = "=f4") -> Factors:
        users, items = (
            np.fromfile(folder / f"{side}.f32", dtype).astype(np.float32).reshape(-1, self.rank)
            for side in ("users", "items")
        )
        return users, items

    def confidence(self, ratings: Matrix) -> Matrix:
        confidence = ratings * self.alpha
        confidence.data += 1
        return confidence

    def loss(self, ratings: Matrix, factors: Factors) -> float:
        """For each rating."""
        users, items = factors
        scores = np.concatenate(
            [
                items[ratings.indices[start:end]] @ user
                for user, (start, end) in zip(users, pairwise(ratings.indptr), strict=True)
            ]
        ).astype(np.float64)
        x, y = users.astype(np.float64), items.astype(np.float64)
        as_if_unrated = np.sum((x.T @ x) * (y.T @ y))
        rated = np.sum(self.confidence(ratings).data * (1 - scores) ** 2 - scores**2)
        counts = np.diff(ratings.indptr), np.bincount(ratings.indices)
        sizes = [n**self.exponent @ (f**2).sum(1) for n, f in zip(counts, (x, y), strict=True)]
        return float(as_if_unrated + rated + self.regularization * sum(sizes)) / int(ratings.nnz)
