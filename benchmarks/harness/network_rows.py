"""The main jobs across gigabit links, beside the cost model. It writes the tables of network.md."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from . import network_jobs as jobs
from . import report
from .als_reference import load_ratings
from .bench import CORES, Bench, Rows
from .cost_model import Cluster, Cost, Degrees, EmptyRound, Iteration, Job, Search, work_in
from .graph_reference import load_graph
from .measure import Result, show
from .namespaces import GIGABIT, Switch
from .network_jobs import Site, Usage

DELAYS = {"gigabit": 0, "delayed": 0.5e-3}
PAYLOAD = GIGABIT * 1448 / 1514  # What the headers of Ethernet, IP and TCP leave.
ROUND, ROAD, SOCIAL, ALS = "empty round", "road", "social", "ALS"

RUNS = ("Job, executors, link", "Round trip", "Time", "Model", "Rounds", "Model", "Sent", "Model")
RUNS_HEADER = (*RUNS, "On the wire")
FORECAST = ("Job, input, link", "Model's time", "Computing", "Meeting", "Sending", "Rounds", "Sent")

type Table = dict[str, Sequence[str]]


def size(count: float) -> str:
    for unit, each in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if count >= 0.9995 * each:
            return f"{count / each:.3g} {unit}"
    return f"{count:.0f} B"


def histogram(degrees: Any) -> Degrees:
    return Counter(degrees.tolist())


def fit(bench: Bench, measured: Mapping[str, Usage], cluster: Cluster) -> dict[str, Job]:
    """The model of each job, from its input and its run over loopback."""
    costs = {name: Cost(*usage[:3]) for name, usage in measured.items()}
    models: dict[str, Job] = {ROUND: EmptyRound()}
    for name in (ROAD, SOCIAL):
        graph = load_graph(bench, name)
        links_in = histogram(graph.links_in())
        models[name] = Search(graph.links, links_in, name == ROAD, costs[name], cluster)
    ratings = load_ratings(bench)
    sides = histogram(np.diff(ratings.indptr)), histogram(np.bincount(ratings.indices))
    return models | {ALS: Iteration(sides, jobs.RANK, work_in(costs[ALS], cluster))}


def compared(usage: Usage, model: Job, cluster: Cluster) -> list[str]:
    predicted = model.predict(cluster)
    return [
        show(cluster.round_trip) if cluster.round_trip else "",
        *(show(usage.seconds), show(predicted.seconds)),
        *(f"{usage.rounds:,.0f}", f"{predicted.rounds:,.0f}"),
        *(size(usage.sent), size(predicted.sent)),
        size(usage.on_the_wire) if usage.on_the_wire else "",
    ]


def forecast(models: Mapping[str, Job], frame: float, round_trips: Mapping[str, float]) -> Table:
    table: Table = {}
    for name, scale, link in product((ROAD, SOCIAL, ALS), (1, 50), DELAYS):
        cost = models[name].predict(Cluster(100, 100, frame, round_trips[link], PAYLOAD), scale)
        times = map(show, (cost.seconds, cost.computing, cost.meeting, cost.sending))
        table[f"{name}, {scale}x, {link}"] = [*times, f"{cost.rounds:,.0f}", size(cost.sent)]
    return table


def network(bench: Bench) -> Result:
    with Switch(hosts=0, delay=0):
        pass  # A machine that cannot make one is found out before any work.
    measures: dict[str, Callable[[Site], Usage]] = {
        ROUND: partial(jobs.empty_round, bench),
        ROAD: partial(jobs.paths, bench, name=ROAD),
        SOCIAL: partial(jobs.paths, bench, name=SOCIAL),
        ALS: jobs.Training(bench),
    }
    runs: Table = {}

    def note(key: str, cells: list[str]) -> None:
        runs[key] = cells
        print(report.line([key, *cells]), flush=True)

    print(report.line(RUNS_HEADER))
    near = {name: measure(jobs.loopback(2)) for name, measure in measures.items()}
    frame = near[ROUND].seconds
    models = fit(bench, near, Cluster(2, CORES, frame))
    for name, usage in near.items():
        note(f"{name}, 2, loopback", compared(usage, models[name], Cluster(2, CORES, frame)))

    round_trips = {}
    for executors, link in ((4, "gigabit"), (2, "gigabit"), (2, "delayed")):
        with Switch(executors + 1, DELAYS[link]) as switch, jobs.standalone(switch) as site:
            round_trips[link] = switch.round_trip(1, 2)
            cluster = Cluster(executors, CORES, frame, round_trips[link], PAYLOAD)
            for name, measure in measures.items():
                note(f"{name}, {executors}, {link}", compared(measure(site), models[name], cluster))

    ahead = forecast(models, frame, round_trips)
    print(*map(report.line, [FORECAST, *([key, *row] for key, row in ahead.items())]), sep="\n")
    order = [f"{n}, {e}, {link}" for n, e, link in product(measures, (2, 4), ("loopback", *DELAYS))]
    with report.editing(bench.pages / "network.md") as page:
        report.merge(page, RUNS_HEADER, runs, order)
        report.merge(page, FORECAST, ahead, list(ahead))
    times = ", ".join(f"{name} {runs[f'{name}, 2, gigabit'][1]}" for name in (ROAD, SOCIAL, ALS))
    return Result(times, notes=f"see [Networks](network.md); the delay was by {switch.delayed_by}")


ROWS: Rows = {"network": network}
