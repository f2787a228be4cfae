"""The rows on answering from a stored model."""

import shutil
import statistics
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares

from .als_reference import load_ratings
from .bench import CORES, ROOT, Bench, Rows, hibana, hibana_worker
from .measure import Result, agree, interleave, seconds_of, show, speedup, time_limit

USERS = 1000
OPENING_LIMIT = 0.005


@cache
def model_of(bench: Bench, ratings: Path) -> Path:
    """Trained with the default settings, once in a run."""
    folder = bench.derived(ratings, "model")
    shutil.rmtree(folder, ignore_errors=True)
    hibana("train", ratings, "--model", folder, "--implicit")
    return folder


def one_top_ten(bench: Bench) -> Result:
    """Both sides use the factors that Hibana trained, and the peer its best number of threads."""
    ratings = load_ratings(bench)
    model = model_of(bench, bench.input("ratings"))
    exported = bench.folder / "factors"
    hibana("export", model, "--output", exported, "--format", "npy", "--overwrite")
    factors = [np.load(exported / f"implicit-{side}.npy") for side in ("users", "items")]
    seen = [ratings[user] for user in range(min(USERS, ratings.shape[0]))]

    def peer_seconds(threads: int) -> float:
        peer = AlternatingLeastSquares(factors[0].shape[1], num_threads=threads)
        peer.user_factors, peer.item_factors = factors
        scores: list[object] = []
        seconds = seconds_of(
            lambda: scores.extend(peer.recommend(u, row, N=10)[1] for u, row in enumerate(seen))
        )
        agree("sum of scores", total, float(np.array(scores, np.float64).sum()), 1e-5)
        return seconds / len(seen)

    with hibana_worker("serving") as worker:
        worker.ask("open", model)
        total = worker.ask("each-top-10", len(seen))["total_score"]
        ours, *theirs = interleave(
            bench.runs,
            lambda: worker.seconds("each-top-10", len(seen)),
            *(partial(peer_seconds, threads) for threads in {1, CORES}),
        )
    return speedup(ours, "implicit", min(theirs), 2, f"the mean of {len(seen):,} calls")


def opening(bench: Bench, large: bool) -> Result:
    ratings = bench.input("ratings") if large else ROOT / "datasets" / "samples" / "ratings.csv"
    model = model_of(bench, ratings)
    replies = []
    for _ in range(bench.runs):
        with hibana_worker("serving") as worker:
            replies.append(worker.ask("open", model))
        agree("items listed", replies[-1]["listed"], 10)
    opened, first = (statistics.median(r[key] for r in replies) for key in ("seconds", "first"))
    size = sum(file.stat().st_size for file in model.iterdir())
    notes = f"{size / 1e6:.3g} MB; the first list takes {show(first)} more"
    return replace(time_limit(opened, OPENING_LIMIT), notes=notes)


ROWS: Rows = {
    "one-top-10": one_top_ten,
    "open-small": partial(opening, large=False),
    "open-large": partial(opening, large=True),
}
