"""The rows on the engine's own overhead."""

from .bench import ROOT, Bench, hibana, hibana_worker
from .measure import Result, agree, interleave, seconds_of, time_limit

REPEATS = 2000


def start(bench: Bench, master: str, limit: float) -> Result:
    """A whole run of the command on a tiny network, its exit included."""
    network = ROOT / "datasets" / "samples" / "backbone.csv"

    def route() -> None:
        table = hibana("route", network, "Alder", "Yew", "--undirected", "--master", master)
        agree("cost of the route", float(table.splitlines()[1].split(",")[0]), 47)

    (seconds,) = interleave(5 * bench.runs, lambda: seconds_of(route))
    return time_limit(seconds, limit)


def empty(bench: Bench, request: str, master: str, limit: float) -> Result:
    with hibana_worker(master) as worker:
        (seconds,) = interleave(bench.runs, lambda: worker.seconds(request, REPEATS))
    return time_limit(seconds, limit)
