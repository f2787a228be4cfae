"""Hibana's Python side of the graph rows. It answers the requests of the C++ workers, and more.

A time ends when the answer is in NumPy arrays. Summing it up for the check is not timed.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from hibana import SparkContext, graph

type Reply = dict[str, float]


def timed[T](work: Callable[[], T]) -> tuple[T, Reply]:
    start = time.perf_counter()
    result = work()
    return result, {"seconds": time.perf_counter() - start}


class Session:
    links: graph.Graph
    index: graph.RouteIndex
    inputs: dict[str, Any]

    def load(self, path: str, weight: str = "") -> Reply:
        vars(self).pop("links", None)
        self.links, reply = timed(lambda: graph.read(path, weight=weight, directed=True))
        return reply

    def paths(self, source: str, *_: str) -> Reply:
        found, reply = timed(lambda: self.links.distances(source))
        costs = found.cost[np.isfinite(found.cost)]
        return reply | {"reached": len(costs), "total_cost": costs.sum()}

    def pagerank(self, rounds: str, *_: str) -> Reply:
        ranks, reply = timed(lambda: self.links.pagerank(iterations=int(rounds)))
        return reply | {"norm": float(np.linalg.norm(ranks.rank))}

    def components(self, *_: str) -> Reply:
        found, reply = timed(self.links.components)
        return reply | {"count": len(np.unique(found.component))}

    def build(self) -> Reply:
        self.index, reply = timed(self.links.index)
        return reply | {"shortcuts": self.index.shortcuts}

    def matrix(self, *files: str) -> Reply:
        """The digest is that of benchmarks/worker/index."""
        starts, ends = (np.fromfile(file, np.uint32) for file in files[:2])
        sources, targets = self.index.vertices[starts], self.index.vertices[ends]
        found, reply = timed(lambda: self.index.matrix(sources, targets))
        costs = np.nan_to_num(found.cost, copy=False, posinf=1).astype(np.uint32)
        costs *= 2 * (starts[:, None] ^ (ends << 7)) + 1
        return reply | {"digest": int(costs.sum(dtype=np.uint32))}

    def prepare(self, path: str) -> Reply:
        """Puts a file's links into a pandas table and a SciPy matrix."""
        import pandas as pd
        from scipy import sparse

        table = pd.read_csv(path, sep=" ", names=["from", "to", "cost"], engine="pyarrow")
        size = table[["from", "to"]].max().max() + 1
        matrix = sparse.csr_array((table["cost"], (table["from"], table["to"])), (size, size))
        self.inputs = {"pandas": table, "scipy": matrix}
        return {}

    def convert(self, form: str) -> Reply:
        vars(self).pop("links", None)
        build: Any = graph.from_scipy if form == "scipy" else graph.from_edges
        self.links, reply = timed(lambda: build(self.inputs[form], directed=True))
        return reply

    def small(self, side: str, path: str, who: str) -> Reply:
        """From a list of links to the costs from every fifth vertex, as a mean of 20 times."""
        import networkx as nx

        with Path(path).open() as file:
            rows = [tuple(map(int, line.split())) for line in file]
        sources = range(0, int(side) ** 2, 5)

        def ours() -> float:
            links = graph.from_edges(rows, directed=False)
            return sum(links.distances(source).cost.sum() for source in sources)

        def theirs() -> float:
            links = nx.Graph()
            links.add_weighted_edges_from(rows)
            lengths = (nx.single_source_dijkstra_path_length(links, source) for source in sources)
            return sum(sum(each.values()) for each in lengths)

        work = ours if who == "Hibana" else theirs
        totals, reply = timed(lambda: [work() for _ in range(20)])
        return {"seconds": reply["seconds"] / 20, "total_cost": totals[0]}


if __name__ == "__main__":
    with SparkContext(sys.argv[1]):
        session = Session()
        for line in sys.stdin:
            request, *words = line.rstrip("\n").split("\t")
            print(
                json.dumps(getattr(session, "load" if request == "graph" else request)(*words)),
                flush=True,
            )
