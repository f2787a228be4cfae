"""Ratings split for training and testing, and the peers of explicit ALS."""

import ctypes
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from .als_reference import Factors, Matrix, load_ratings
from .bench import CORES, Bench
from .measure import MissingPeerError

COLUMNS = 32
"""Of a factor row on every side: 30 and two for the biases, or 32 where there are no biases."""


@dataclass(frozen=True)
class Outcome:
    seconds: float
    rmse: float


type Peer = Callable[[float, int], Outcome]
"""Fits with this regularisation for each rating, and so many iterations."""


@dataclass(frozen=True)
class Split:
    """A tenth of the ratings is held out, less any whose user or item has no other."""

    path: Path
    training: Matrix
    test: Matrix

    def rmse(self, factors: Factors, offset: float = 0) -> float:
        users, items = factors
        guesses = offset + np.einsum("ij,ij->i", users[self.test.row], items[self.test.col])
        errors = guesses.clip(self.training.data.min(), self.training.data.max()) - self.test.data
        return float(np.sqrt(np.mean(errors**2, dtype=np.float64)))


@cache
def split_ratings(bench: Bench, name: str) -> Split:
    rows = load_ratings(bench, name).tocoo()
    held = np.random.default_rng(bench.seed).random(rows.nnz) < 0.1
    known = [
        np.bincount(ids[~held], minlength=count) > 0
        for ids, count in zip(rows.coords, rows.shape, strict=True)
    ]
    users, items = (
        (np.cumsum(mask, dtype=np.int32) - 1)[ids]
        for mask, ids in zip(known, rows.coords, strict=True)
    )
    training, test = (
        sparse.coo_matrix((rows.data[part], (users[part], items[part])))
        for part in (~held, held & known[0][rows.row] & known[1][rows.col])
    )
    path = bench.derived(bench.input(name), f"training-{bench.seed}.csv")
    if not path.exists():
        table = {"user": training.row, "item": training.col, "rating": training.data}
        pl.DataFrame(table).write_csv(path.with_suffix(".partial"))
        path.with_suffix(".partial").rename(path)
    return Split(path, training, test)


def cmfrec_peer(bench: Bench, split: Split) -> Peer:
    """Conjugate gradient in single precision, with none of the optional work after the fit."""
    from cmfrec import CMF

    bench.facts["cmfrec"] = version("cmfrec")

    def fit(regularization: float, iterations: int) -> Outcome:
        model = CMF(
            k=COLUMNS - 2,
            lambda_=regularization,
            scale_lam=True,
            niter=iterations,
            finalize_chol=False,
            precompute_for_predictions=False,
            nthreads=CORES,
        )
        start = time.perf_counter()
        model.fit(split.training)
        seconds = time.perf_counter() - start
        users = np.column_stack([model.A_, model.user_bias_, np.ones_like(model.user_bias_)])
        items = np.column_stack([model.B_, np.ones_like(model.item_bias_), model.item_bias_])
        return Outcome(seconds, split.rmse((users, items), model.glob_mean_))

    return fit


def structure(*groups: tuple[str, Any]) -> Any:
    """A C struct, from pairs of field names and their type."""
    fields = [(name, kind) for names, kind in groups for name in names.split()]
    return type("Struct", (ctypes.Structure,), {"_fields_": fields})


def libmf_peer(bench: Bench, split: Split) -> Peer:
    if bench.libmf is None:
        raise MissingPeerError("needs --libmf")
    count, real = ctypes.c_int, ctypes.c_float
    problem = structure(("m n", count), ("size", ctypes.c_longlong), ("at", ctypes.c_void_p))
    fitted = structure(("loss m n k", count), ("mean", real), ("p q", ctypes.POINTER(real)))
    library = ctypes.CDLL(str(bench.libmf / "libmf.so.2"))
    library.mf_train.restype = ctypes.POINTER(fitted)
    library.mf_get_default_param.restype = structure(
        ("loss rank threads bins iterations", count),
        ("p1 p2 q1 q2 eta alpha c", real),
        ("nonnegative quiet copy", ctypes.c_bool),
    )
    rows = split.training
    nodes = np.rec.fromarrays([rows.row, rows.col, rows.data], formats="i4,i4,f4")

    def fit(regularization: float, iterations: int) -> Outcome:
        settings = library.mf_get_default_param()
        settings.rank, settings.threads, settings.iterations = COLUMNS, CORES, iterations
        settings.p2 = settings.q2 = regularization
        settings.quiet = True
        ratings = problem(*rows.shape, rows.nnz, nodes.ctypes.data)
        start = time.perf_counter()
        pointer = library.mf_train(ctypes.byref(ratings), settings)
        seconds = time.perf_counter() - start
        model = pointer.contents
        users = np.ctypeslib.as_array(model.p, (model.m, model.k))
        items = np.ctypeslib.as_array(model.q, (model.n, model.k))
        outcome = Outcome(seconds, split.rmse((users, items)))
        library.mf_destroy_model(ctypes.byref(pointer))
        return outcome

    return fit
