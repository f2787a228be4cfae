"""The rows on graph algorithms, each beside the faster of NetworKit and rustworkx."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import polars as pl

from . import algorithm_peers as peers
from .algorithm_peers import Links, Peers, Values
from .bench import EXECUTORS, THREADS, Bench, Rows, hibana_worker
from .measure import Result, agree, interleave, show, speedup

TARGET = 2
ITERATIONS = 10
LANDMARKS = 4
RANK_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Input:
    kind: str
    scale: float
    """Of the size that the other rows use."""
    directed: bool = False
    weighted: bool = False


def simplify(source: Path, path: Path, directed: bool) -> None:
    """Drops loops and repeats, and numbers the vertices from 0. Generated links all have a reverse,
    so a directed graph loses a fifth of its rows and an undirected one every reverse."""
    rows = pl.read_csv(source, separator=" ", has_header=False, new_columns=["a", "b", "cost"])
    rows = rows.unique(["a", "b"], keep="first", maintain_order=True)
    start, end, cost = (column.to_numpy() for column in rows)
    kept = (start != end) & (np.random.default_rng(1).random(len(rows)) < 0.8)
    kept = kept if directed else start < end
    start, end = start[kept], end[kept]
    ranks = np.cumsum(np.bincount(np.concatenate([start, end])) > 0) - 1
    table = pl.DataFrame([ranks[start], ranks[end], cost[kept]])
    table.write_csv(unfinished := path.with_suffix(".part"), separator=" ", include_header=False)
    unfinished.rename(path)


@lru_cache(maxsize=1)
def load(bench: Bench, spec: Input) -> Links:
    source = replace(bench, scale=bench.scale * spec.scale, given={}).input(spec.kind)
    path = bench.derived(source, "directed.wel" if spec.directed else "undirected.wel")
    if not path.exists():
        simplify(source, path, spec.directed)
    bench.facts["Graph libraries"] = ", ".join(
        f"{name} {version(name)}" for name in ("networkit", "rustworkx")
    )
    return Links(path, spec.directed, spec.weighted)


def digest(values: Values) -> float:
    return float(np.dot(values, 1 + np.arange(len(values)) % 97))


def race(
    bench: Bench,
    links: Links,
    request: list[object],
    rivals: Peers,
    expected: Values | None = None,
    tolerance: float = 1e-9,
) -> Result:
    """Each peer runs once, and the fastest goes on. Hibana must give the `expected` values if
    there are any, and otherwise those of every peer."""
    trials = {name: peer.run() for name, peer in rivals.items()}
    fastest = min(trials, key=lambda name: trials[name][0])
    if expected is None:
        digests = {name: digest(rivals[name].read(found)) for name, (_, found) in trials.items()}
    else:
        digests = {"the reference": digest(expected)}

    loading = "atlas" if request[0] == "betweenness" else "graph"
    direction = "directed" if links.directed else "undirected"
    with (
        hibana_worker("algorithms", THREADS) as threads,
        hibana_worker("algorithms", EXECUTORS) as executors,
    ):
        for worker in (threads, executors):
            worker.ask(loading, links.path, direction, "cost" if links.weighted else "hops")
            answer = worker.ask(*request)
            for name, theirs in digests.items():
                agree(f"the digest by Hibana and {name}", answer["digest"], theirs, tolerance)
        ours, theirs, apart = interleave(
            bench.runs,
            lambda: threads.seconds(*request),
            rivals[fastest].seconds,
            lambda: executors.seconds(*request),
        )
    notes = [f"{links.vertices:,} vertices, {len(links.starts):,} links"]
    notes += [f"on two executors {show(apart)}"]
    notes += [f"{name} {show(trial[0])}" for name, trial in trials.items() if name != fastest]
    return speedup(ours, fastest, theirs, TARGET, "; ".join(notes))


def link_ends(links: Links, count: int) -> list[int]:
    """Random ones, which are nearly always in the largest component."""
    return [int(end) for end in np.random.default_rng(1).choice(links.ends, count)]


def breadth_first(bench: Bench, spec: Input) -> Result:
    links = load(bench, spec)
    [source] = link_ends(links, 1)
    return race(bench, links, ["breadth-first", source], peers.breadth_first(links, source))


def landmarks(bench: Bench, spec: Input) -> Result:
    links = load(bench, spec)
    sources = link_ends(links, LANDMARKS)
    return race(bench, links, ["landmarks", *sources], peers.landmarks(links, sources))


def personalised_pagerank(bench: Bench, spec: Input) -> Result:
    links = load(bench, spec)
    [source] = link_ends(links, 1)
    rivals = peers.personalised_pagerank(links, source, RANK_TOLERANCE)
    request = ["personalised-pagerank", RANK_TOLERANCE, source]
    return race(bench, links, request, rivals, tolerance=10 * RANK_TOLERANCE)


def strong_components(bench: Bench, spec: Input) -> Result:
    links = load(bench, spec)
    return race(bench, links, ["strong-components"], peers.strong_components(links))


def clustering(bench: Bench, spec: Input) -> Result:
    links = load(bench, spec)
    return race(bench, links, ["clustering"], peers.clustering(links))


def communities(bench: Bench, spec: Input) -> Result:
    links = load(bench, spec)
    labels = peers.graphalytics_labels(links, ITERATIONS)
    peer = peers.label_propagation(links, ITERATIONS)
    result = race(bench, links, ["communities", ITERATIONS], {"NetworKit PLP": peer}, labels)
    ours, theirs = (peers.modularity(links, each) for each in (labels, peer.read(peer.work())))
    notes = f"checked by SciPy, as PLP has another rule: modularity {ours:.2f}, PLP's {theirs:.2f}"
    return replace(result, notes=f"{result.notes}; {notes}")


def betweenness(bench: Bench, spec: Input, of: str) -> Result:
    links = load(bench, spec)
    return race(bench, links, ["betweenness", of], peers.betweenness(links, of == "links"))


LARGE = (Input("road", 1 / 4), Input("social", 1 / 8))
SMALL = (Input("road", 1 / 1000, weighted=True), Input("social", 1 / 500))

# Rows that share an input are neighbours, so that it is loaded once.
ROWS: Rows = {
    f"{name}-{spec.kind}": partial(row, spec=variant)
    for spec in LARGE
    for name, row, variant in (
        ("breadth-first", breadth_first, spec),
        ("clustering", clustering, spec),
        ("communities", communities, spec),
        ("landmarks", landmarks, replace(spec, weighted=True)),
        ("personalised-pagerank", personalised_pagerank, replace(spec, directed=True)),
        ("strong-components", strong_components, replace(spec, directed=True)),
    )
} | {
    f"betweenness-{of}-{spec.kind}": partial(betweenness, spec=spec, of=of)
    for spec in SMALL
    for of in ("vertices", "links")
}
