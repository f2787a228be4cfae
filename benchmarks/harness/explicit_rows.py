"""Explicit ALS: the time to the test RMSE that a peer reaches."""

import json
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from .als_reference import Problem
from .bench import Bench, Rows, hibana_worker
from .explicit_peers import COLUMNS, Outcome, Peer, Split, cmfrec_peer, libmf_peer, split_ratings
from .measure import Result, interleave, speedup, verdict

SLACK = 1.002
"""A fit's last iterations gain little, so both sides need only come this close to the best."""
MOST_ITERATIONS = 30


def sweep(fit: Peer, iterations: int, notebook: Path) -> tuple[float, int, float]:
    """The peer's best regularisation, the fewest iterations that reach the goal, and the goal.

    Each fit's error is kept in the notebook, so later runs need not search again.
    """
    errors: dict[str, float] = json.loads(notebook.read_text()) if notebook.exists() else {}

    def regularization(step: int) -> float:
        return 0.05 * 1.4**step

    def rmse(step: int, count: int = iterations) -> float:
        key = f"{regularization(step):.4g} {count}"
        if key not in errors:
            errors[key] = fit(regularization(step), count).rmse
            notebook.write_text(json.dumps(errors))
        return errors[key]

    best = 0
    for way in (1, -1):
        while rmse(best + way) < rmse(best):
            best += way
    goal = rmse(best) * SLACK
    fewest = bisect_left(range(iterations), True, 1, key=lambda count: rmse(best, count) <= goal)
    return regularization(best), fewest, goal


def time_to_rmse(
    bench: Bench,
    name: str,
    peer: Callable[[Bench, Split], Peer],
    data: str,
    iterations: int,
    target: float,
) -> Result:
    """Both sides start from ratings in memory, and Hibana keeps every default but `iterations`."""
    split = split_ratings(bench, data)
    fit = peer(bench, split)
    notebook = bench.derived(split.path, f"{name}.json")
    regularization, their_count, goal = sweep(fit, iterations, notebook)

    with hibana_worker("training") as worker:

        def hibana_fit(count: int) -> Outcome:
            arranging = worker.ask("ratings", split.path)["arranging"]
            reply = worker.ask("explicit", count, bench.folder)
            factors = Problem(COLUMNS, count).read_factors(bench.folder)
            return Outcome(arranging + reply["seconds"], split.rmse(factors, reply["offset"]))

        rmse = cache(lambda count: hibana_fit(count).rmse)
        enough = next((n for n in (4, 6, 12) if rmse(n) <= goal), MOST_ITERATIONS)
        our_count = enough
        while our_count > 1 and rmse(our_count - 1) <= goal:
            our_count -= 1
        reached = rmse(our_count)
        ours, theirs = interleave(
            bench.runs,
            lambda: hibana_fit(our_count).seconds,
            lambda: fit(regularization, their_count).seconds,
        )
    notes = (
        f"{split.training.nnz:,} ratings, to RMSE {goal:.4f}: {our_count} iterations "
        f"({reached:.4f}) against {their_count} at lambda {regularization:.3g}"
    )
    result = speedup(ours, name, theirs, target, notes)
    return result if reached <= goal else replace(result, verdict=verdict(met=False))


ROWS: Rows = {
    # cmfrec's search for its settings alone would take minutes on the larger input.
    "explicit-cmfrec": partial(
        time_to_rmse, name="cmfrec", peer=cmfrec_peer, data="few-ratings", iterations=10, target=4
    ),
    "explicit-libmf": partial(
        time_to_rmse, name="LIBMF", peer=libmf_peer, data="ratings", iterations=20, target=1
    ),
}
