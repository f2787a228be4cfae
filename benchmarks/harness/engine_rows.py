"""The rows on the engine's own overhead."""

from dataclasses import replace
from functools import partial

from .bench import EXECUTORS, ROOT, THREADS, Bench, Rows, hibana, hibana_worker
from .measure import Result, agree, comparison, interleave, seconds_of, time_limit
from .spark import spark_worker

REPEATS = 2000
SPARK_REPEATS = 100


def start(bench: Bench, master: str, limit: float) -> Result:
    """A whole run of the command on a tiny network, its exit included."""
    network = ROOT / "datasets" / "samples" / "backbone.csv"

    def route() -> None:
        table = hibana("route", network, "Alder", "Yew", "--undirected", "--master", master)
        agree("cost of the route", float(table.splitlines()[1].split(",")[0]), 47)

    (seconds,) = interleave(5 * bench.runs, lambda: seconds_of(route))
    return time_limit(seconds, limit)


def empty_job(bench: Bench, master: str, limit: float) -> Result:
    with hibana_worker("dataset", master) as worker, spark_worker(bench) as spark:
        spark.ask("empty-jobs", 5 * SPARK_REPEATS)  # warms the JVM
        ours, theirs = interleave(
            bench.runs,
            lambda: worker.seconds("empty-jobs", REPEATS),
            lambda: spark.seconds("empty-jobs", SPARK_REPEATS),
        )
    beside = comparison(ours, "Spark on threads", theirs)
    return replace(time_limit(ours, limit), peer=beside.peer, ratio=beside.ratio)


def empty_round(bench: Bench, master: str, limit: float) -> Result:
    with hibana_worker("dataset", master) as worker:
        (seconds,) = interleave(bench.runs, lambda: worker.seconds("empty-rounds", REPEATS))
    return time_limit(seconds, limit)


ROWS: Rows = {
    "start-threads": partial(start, master=THREADS, limit=0.03),
    "start-executors": partial(start, master=EXECUTORS, limit=0.15),
    "job-threads": partial(empty_job, master=THREADS, limit=50e-6),
    "job-executors": partial(empty_job, master=EXECUTORS, limit=5e-4),
    "round-executors": partial(empty_round, master=EXECUTORS, limit=150e-6),
}
