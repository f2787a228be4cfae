"""The programs of the GAP benchmark suite, which time themselves."""

import math
import re
import subprocess
from functools import cache
from pathlib import Path

from .bench import Bench
from .graph_reference import Graph, Search
from .measure import MissingPeerError, agree
from .native import checkout


def require(bench: Bench) -> Path:
    if bench.gap is None:
        raise MissingPeerError("needs --gap")
    bench.facts["GAP suite"] = checkout(bench.gap)
    return bench.gap


def run(bench: Bench, program: str, *words: object) -> str:
    return subprocess.check_output([require(bench) / program, *map(str, words)], text=True)


def times(output: str, label: str) -> list[float]:
    return [float(seconds) for seconds in re.findall(rf"^{label} Time:\s+(\S+)", output, re.M)]


def count(output: str, pattern: str) -> int:
    return int(re.findall(pattern, output, re.M)[0])


def converted(bench: Bench, graph: Graph, extension: str, *flags: str) -> Path:
    """The graph in GAP's binary form, which loads at once."""
    path = bench.derived(graph.path, extension)
    if not path.exists():
        partial = path.with_suffix(".partial")
        run(bench, "converter", "-f", graph.edge_list, *flags, "-b", partial)
        partial.rename(path)
    return path


def kernel(bench: Bench, program: str, file: Path, *words: object) -> tuple[float, str]:
    """The seconds of the faster of two trials, since the first is cold, and the output."""
    output = run(bench, program, "-f", file, "-a", "-n", 2, *words)
    return min(times(output, "Trial")), output


def check_reach(output: str, search: Search) -> None:
    agree("vertices that GAP and SciPy reach", count(output, r"reaches (\d+)"), search.reached)


def search_loaded(bench: Bench, graph: Graph, search: Search, delta: int) -> float:
    file = converted(bench, graph, "wsg", "-w")
    seconds, output = kernel(bench, "sssp", file, "-r", search.source, "-d", delta)
    check_reach(output, search)
    return seconds


def search_from_file(bench: Bench, graph: Graph, search: Search, delta: int) -> float:
    """The wall time of the whole process would add its exit, so GAP's own clock is used."""
    words = ["-f", graph.edge_list, "-a", "-n", 1, "-r", search.source, "-d", delta]
    output = run(bench, "sssp", *words)
    check_reach(output, search)
    return sum(times(output, "(?:Read|Build|Trial)"))


@cache
def best_delta(bench: Bench, graph: Graph) -> int:
    """Tries powers of four from 1 to far above the mean cost, then those of two near the best.

    The times have plateaus and false dips, so no part of the range is passed over.
    """

    def seconds(power: int, search: Search) -> float:
        return search_loaded(bench, graph, search, 1 << power)

    highest = min(max(round(math.log2(graph.mean_cost)), 0) + 6, 30)
    rough = min(range(0, highest + 1, 2), key=lambda power: seconds(power, graph.searches[0]))
    near = range(max(rough - 2, 0), min(rough + 2, 30) + 1)
    # The candidates take turns and only their best times count, so that noise picks no poor one.
    turns = [[seconds(power, graph.searches[0]) for power in near] for _ in range(4)]
    return 1 << min(zip(map(min, *turns, strict=True), near, strict=True))[1]
