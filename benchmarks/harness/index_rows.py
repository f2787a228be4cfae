"""The route index, beside RoutingKit's contraction hierarchy."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from .bench import EXECUTORS, THREADS, Bench, Rows, hibana_worker
from .graph_reference import load_graph
from .measure import MissingPeerError, Result, agree, interleave, show, speedup, time_limit
from .native import checkout, compiled_peer
from .worker import Worker

PEER = "RoutingKit"
PAIRS = 10_000
MATRIX_SIDE = 5_000

type Numbers = NDArray[np.int64]


class Roads:
    """A graph whose vertices are numbered from 0, as both sides number them."""

    def __init__(self, bench: Bench, name: str) -> None:
        graph = load_graph(bench, name)
        self.bench, self.path, self.vertices = bench, graph.path, graph.vertices
        self.arcs = pl.read_csv(graph.edge_list, separator=" ", has_header=False).to_numpy().copy()
        self.arcs[:, :2] = np.unique(self.arcs[:, :2], return_inverse=True)[1].reshape(-1, 2)
        self.random = np.random.default_rng(bench.seed)

    def file(self, kind: str, numbers: Numbers) -> Path:
        path = self.bench.derived(self.path, kind)
        numbers.astype(np.uint32).tofile(path)
        return path

    def ends(self, count: int) -> list[Path]:
        """A file of random starts, and one of random ends."""
        draw = partial(self.random.integers, self.vertices, size=count)
        return [self.file(kind, draw()) for kind in ("starts", "ends")]

    @contextmanager
    def indexed(self, master: str = THREADS) -> Iterator[Worker]:
        with hibana_worker("index", master) as worker:
            agree("vertices", worker.ask("network", self.path)["vertices"], self.vertices)
            worker.ask("build")
            yield worker


def routingkit(bench: Bench) -> Worker:
    if bench.routingkit is None:
        raise MissingPeerError("needs --routingkit")
    bench.facts[PEER] = checkout(bench.routingkit)
    build = f"-isystem{bench.routingkit / 'include'}", bench.routingkit / "lib" / "libroutingkit.a"
    return Worker([compiled_peer("routingkit_worker", bench.folder, *build)])


@dataclass
class Race:
    roads: Roads
    ours: Worker
    theirs: Worker

    @property
    def peer_file(self) -> Path:
        return self.roads.bench.derived(self.roads.path, "hierarchy")

    def build_peer(self) -> float:
        arcs = self.roads.file("arcs", self.roads.arcs)
        return self.theirs.seconds("build", self.roads.vertices, arcs, self.peer_file)

    def prepare_peer(self) -> None:
        """Its hierarchy is slow to build, so rows share it."""
        if self.peer_file.exists():
            self.theirs.ask("open", self.peer_file)
        else:
            self.build_peer()

    def run(self, question: str, count: int) -> list[float]:
        """Each side's seconds, if they always find the same costs."""
        ends = self.roads.ends(count)
        digests: list[float] = []

        def ask(side: Worker) -> float:
            reply = side.ask(question, *ends)
            digests.append(reply["digest"])
            agree(f"the digest of the {question}", digests[0], digests[-1])
            return float(reply["seconds"])

        return interleave(self.roads.bench.runs, lambda: ask(self.ours), lambda: ask(self.theirs))


@contextmanager
def start_race(bench: Bench, name: str, master: str = THREADS) -> Iterator[Race]:
    with routingkit(bench) as theirs:
        roads = Roads(bench, name)
        with roads.indexed(master) as ours:
            yield Race(roads, ours, theirs)


def build(bench: Bench, name: str) -> Result:
    with start_race(bench, name) as race:
        ours, theirs = interleave(bench.runs, lambda: race.ours.seconds("build"), race.build_peer)
        race.run("costs", 100)
    return speedup(ours, PEER, theirs, 4)


def query(bench: Bench, name: str) -> Result:
    with start_race(bench, name) as race:
        race.prepare_peer()
        ours, theirs = (seconds / PAIRS for seconds in race.run("costs", PAIRS))
        routes = [show(seconds * 10 / PAIRS) for seconds in race.run("routes", PAIRS // 10)]
    return speedup(ours, PEER, theirs, 2, f"with the route's links: {' against '.join(routes)}")


def matrix(bench: Bench, name: str, master: str = THREADS) -> Result:
    with start_race(bench, name, master) as race:
        race.prepare_peer()
        ours, theirs = race.run("matrix", MATRIX_SIDE)
    return speedup(ours, PEER, theirs, 4)


def scipy_digest(roads: Roads, costs: Numbers, starts: Numbers, ends: Numbers) -> int:
    """That of benchmarks/worker/index, for a matrix."""
    links = pl.DataFrame({"start": roads.arcs[:, 0], "end": roads.arcs[:, 1], "cost": costs})
    start, end, cost = links.group_by("start", "end").min().get_columns()
    graph = sparse.csr_array((cost, (start, end)), shape=(roads.vertices,) * 2)
    found = np.nan_to_num(csgraph.dijkstra(graph, indices=starts)[:, ends], posinf=1)
    factors = 2 * (starts[:, None] ^ (ends << 7)) + 1
    return int((found.astype(np.uint32) * factors.astype(np.uint32)).sum(dtype=np.uint32))


def weights(bench: Bench, name: str) -> Result:
    """Every link gets a new cost, and each direction its own, as in traffic."""
    roads = Roads(bench, name)
    costs = (roads.arcs[:, 2] * roads.random.uniform(1, 3, len(roads.arcs))).astype(np.int64)
    starts, ends = (roads.random.integers(roads.vertices, size=size) for size in (4, MATRIX_SIDE))
    with roads.indexed() as worker:
        (ours,) = interleave(
            bench.runs, partial(worker.seconds, "weights", roads.file("costs", costs))
        )
        reply = worker.ask("matrix", roads.file("starts", starts), roads.file("ends", ends))
    agree("the digest of a matrix", reply["digest"], scipy_digest(roads, costs, starts, ends))
    return replace(time_limit(ours, 0.2), notes=f"{len(costs):,} new costs")


ROWS: Rows = {
    f"index-{row.__name__}-{name}": partial(row, name=name)
    for name in ("ny", "small-road")
    for row in (build, query, matrix, weights)
} | {"index-matrix-executors": partial(matrix, name="ny", master=EXECUTORS)}
