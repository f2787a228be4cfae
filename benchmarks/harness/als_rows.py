"""The rows on recommenders."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from implicit.cpu.als import AlternatingLeastSquares

from .als_reference import Problem, load_ratings, read_with_pandas, read_with_polars
from .bench import CORES, EXECUTORS, THREADS, Bench, Rows, hibana_worker
from .measure import Result, agree, interleave, memory_limit, seconds_of, speedup, verdict
from .spark import against_spark, spark_worker

ITERATIONS = 5
LOSS_TOLERANCE = 0.005
TOP_USERS = 20_000


def with_losses(result: Result, ours: float, theirs: float) -> Result:
    """Speed meets no target if it is bought with a worse model."""
    notes = "; ".join(filter(None, [f"loss {ours:.4f} against {theirs:.4f}", result.notes]))
    as_good = ours <= theirs * (1 + LOSS_TOLERANCE)
    return replace(result, notes=notes, verdict=result.verdict if as_good else verdict(met=False))


def iteration(bench: Bench, rank: int, target: float, master: str = THREADS) -> Result:
    """In a turn, Hibana does a whole training, and implicit the next iteration of its only one."""
    ratings = load_ratings(bench)
    problem = Problem(rank, max(bench.runs, ITERATIONS))
    confidence = problem.confidence(ratings)
    peer = AlternatingLeastSquares(
        rank, problem.regularization, iterations=1, num_threads=CORES, random_state=1
    )
    peer_seconds: list[float] = []

    def peer_iteration() -> float:
        peer.fit(confidence, False, lambda _index, seconds, _loss: peer_seconds.append(seconds))
        return peer_seconds[-1]

    with hibana_worker("training", master) as worker:
        worker.ask("ratings", bench.input("ratings"))
        ours, theirs = interleave(
            bench.runs, lambda: worker.seconds(*problem.request(bench.folder)), peer_iteration
        )
    while len(peer_seconds) < problem.iterations:
        peer_iteration()
    return with_losses(
        speedup(ours, "implicit", theirs, target),
        problem.loss(ratings, problem.read_factors(bench.folder)),
        problem.loss(ratings, (peer.user_factors, peer.item_factors)),
    )


def mllib(bench: Bench) -> Result:
    ratings = load_ratings(bench)
    problem = Problem(64, ITERATIONS, regularization=0.05, exponent=1)
    folder = bench.folder / "mllib"
    folder.mkdir(exist_ok=True)
    rows = ratings.tocoo()
    pl.DataFrame([rows.row, rows.col, rows.data]).write_csv(folder / "r.csv", include_header=False)
    with hibana_worker("training") as worker, spark_worker(bench) as spark:
        worker.ask("ratings", bench.input("ratings"))
        spark.ask("ratings", folder / "r.csv")
        result = against_spark(
            bench,
            lambda: worker.seconds(*problem.request(bench.folder)),
            "MLlib",
            lambda: spark.seconds(*problem.request(folder)),
            20,
        )
    return with_losses(
        result,
        problem.loss(ratings, problem.read_factors(bench.folder)),
        problem.loss(ratings, problem.read_factors(folder, ">f4")),
    )


def top_ten(bench: Bench) -> Result:
    """Both sides use the factors that Hibana trained."""
    ratings = load_ratings(bench)
    problem = Problem(64, ITERATIONS)
    users = np.arange(min(TOP_USERS, ratings.shape[0]))
    seen = ratings[users]
    peer = AlternatingLeastSquares(problem.rank, num_threads=CORES)
    with hibana_worker("training") as worker:
        worker.ask("ratings", bench.input("ratings"))
        worker.ask(*problem.request(bench.folder))
        peer.user_factors, peer.item_factors = problem.read_factors(bench.folder)
        _, scores = peer.recommend(users, seen, N=10)
        total = worker.ask("top-10", len(users))["total_score"]
        agree("sum of scores", total, scores.sum(dtype=np.float64), 1e-5)
        ours, theirs = interleave(
            bench.runs,
            lambda: worker.seconds("top-10", len(users)),
            lambda: seconds_of(lambda: peer.recommend(users, seen, N=10)),
        )
    return speedup(ours, "implicit", theirs, 2, f"{len(users):,} users")


def load(bench: Bench, peer: str, target: float) -> Result:
    ratings = load_ratings(bench)
    path = bench.input("ratings")
    read = {"pandas": read_with_pandas, "Polars": read_with_polars}[peer]
    agree(f"cells in which {peer} differs", (read(path)[0] != ratings).nnz, 0)

    def hibana_load() -> float:
        with hibana_worker("training") as worker:
            reply = worker.ask("ratings", path)
        for name, count in zip(("users", "items"), ratings.shape, strict=True):
            agree(name, reply[name], count)
        agree("sum of ratings", reply["total"], ratings.data.sum(dtype=np.float64), 1e-6)
        return float(reply["seconds"])

    ours, theirs = interleave(bench.runs, hibana_load, lambda: seconds_of(lambda: read(path)))
    return speedup(ours, peer, theirs, target)


def memory(bench: Bench) -> Result:
    count = load_ratings(bench).nnz
    with hibana_worker("training") as worker:
        reply, used = worker.memory_for("ratings", bench.input("ratings"))
    agree("ratings", reply["ratings"], count)
    return memory_limit(used, (20 * count, 40 * count), "20 bytes a rating; peak 40")


ROWS: Rows = {
    "als-32": partial(iteration, rank=32, target=4),
    "als-64": partial(iteration, rank=64, target=5),
    "als-128": partial(iteration, rank=128, target=4),
    "als-256": partial(iteration, rank=256, target=4),
    "mllib": mllib,
    "top-10": top_ten,
    "load-pandas": partial(load, peer="pandas", target=5),
    "load-polars": partial(load, peer="Polars", target=1),
    "executors-als": partial(iteration, rank=64, target=4, master=EXECUTORS),
    "memory-ratings": memory,
}
