"""hibana.ml's side of the rows in harness/python_ml_rows.py: a line of JSON for each request."""

import json
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from hibana import ml

type Reply = dict[str, float]


@cache
def ratings_as(form: str, path: str) -> Any:
    if form == "file":
        return path
    import pandas as pd

    frame = pd.read_csv(path).iloc[:, :3]
    users, items, values = (frame[name] for name in frame)
    if form == "scipy":
        from scipy import sparse

        return sparse.csr_array((values, (users, items)))
    return frame.astype({users.name: str, items.name: str}) if form == "text" else frame


@cache
def model_in(folder: str) -> ml.Model:
    return ml.Model.open(folder)


def fit(form: str, path: str, rank: str, iterations: str, folder: str) -> Reply:
    ratings = ratings_as(form, path)
    start = time.perf_counter()
    ml.fit(
        ratings,
        folder,
        only="implicit",
        rank=int(rank),
        iterations=int(iterations),
        lambda_=10,
        alpha=1,
        confidence="linear",
        overwrite=True,
    )
    return {"seconds": time.perf_counter() - start}


def top_ten(folder: str, count: str) -> Reply:
    model = model_in(folder)
    start = time.perf_counter()
    columns = model.recommend(model.users[: int(count)]).to_dict()
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "total_score": columns["score"].sum(dtype=np.float64)}


def each_top_ten(folder: str, count: str) -> Reply:
    """A call for each user, whose items and scores are read. `seconds` is the mean."""
    model = model_in(folder)
    users = model.users[: int(count)].tolist()
    start = time.perf_counter()
    answers = [(best.item, best.score) for best in map(model.recommend, users)]
    seconds = (time.perf_counter() - start) / len(users)
    return {"seconds": seconds, "total_score": sum(s.sum(dtype=np.float64) for _, s in answers)}


REQUESTS: dict[str, Callable[..., Reply]] = {
    "fit": fit,
    "top-10": top_ten,
    "each-top-10": each_top_ten,
}

for line in sys.stdin:
    name, *words = line.rstrip("\n").split("\t")
    print(json.dumps(REQUESTS[name](*words)), flush=True)
