"""Time every single-link failure of a REPETITA network, such as rf1239, beside its peers."""

import csv
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version

import numpy as np

from .bench import PROGRAMS, Bench, Rows
from .measure import Result, Timed, agree, interleave, show, speedup, verdict
from .traffic_peers import Backbone, Loads, fresh_dijkstra, netgraph_sweep

TARGET = 20
LIMIT = 1.0
"""Seconds for the whole command."""


def failures(bench: Bench) -> Result:
    """The ratio leaves reading out on every side, and is to the faster peer."""
    graph, demands = bench.input("backbone"), bench.input("demands")
    backbone = Backbone.read(graph, demands)
    bench.input("backbone", f"{backbone.cables:,} links")
    commands: list[float] = []
    answers: dict[str, Loads] = {}

    def hibana() -> tuple[float, Loads]:
        command = [str(PROGRAMS / "hibana"), "failures", str(graph), str(demands), "--timings"]
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        commands.append(time.perf_counter() - start)
        worst = [float(row["worst_load"]) for row in csv.DictReader(done.stdout.splitlines())]
        return json.loads(done.stderr.splitlines()[-1])["compute"], np.array(worst)

    def timed(name: str, side: Callable[[], tuple[float, Loads]]) -> Timed:
        def run() -> float:
            seconds, answers[name] = side()
            return seconds

        return run

    sides: dict[str, Callable[[], tuple[float, Loads]]] = {
        "Hibana": hibana,
        "fresh Dijkstra": lambda: fresh_dijkstra(backbone, bench.folder),
        f"netgraph-core {version('netgraph-core')}": lambda: netgraph_sweep(backbone),
    }
    ours, *theirs = interleave(bench.runs, *(timed(name, side) for name, side in sides.items()))
    peers = sorted(zip(theirs, list(sides)[1:], strict=True))
    for _, peer in peers:
        for arc, pair in enumerate(zip(answers["Hibana"], answers[peer], strict=True)):
            agree(f"the worst load of link {arc + 1}, by {peer}", *pair, tolerance=1e-9)

    (fastest, peer), (slower, other) = peers
    whole = statistics.median(commands)
    notes = f"{backbone.cables} failures; the command {show(whole)}; {other} {show(slower)}"
    met = fastest >= TARGET * ours and whole < LIMIT
    return replace(speedup(ours, peer, fastest, TARGET, notes), verdict=verdict(met))


ROWS: Rows = {
    "failures": failures,
}
