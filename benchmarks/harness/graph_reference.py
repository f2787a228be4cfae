"""A graph read without Hibana, and SciPy's answers on it, against which every side is checked."""

import gzip
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from .bench import Bench
from .measure import agree
from .worker import Reply

SOURCES = 3


@dataclass(frozen=True)
class Search:
    source: int
    reached: int
    total_cost: float

    def check(self, who: str, reply: Reply) -> float:
        """Returns the reply's seconds, if its answer is this one."""
        agree(f"vertices that {who} and SciPy reach", reply["reached"], self.reached)
        agree(f"sum of costs by {who} and SciPy", reply["total_cost"], self.total_cost, 1e-12)
        return float(reply["seconds"])


class Graph:
    def __init__(self, bench: Bench, name: str) -> None:
        self.path = bench.input(name)
        self.edge_list = self.path if self.path.suffix == ".wel" else from_dimacs(bench, self.path)
        links = pl.read_csv(
            self.edge_list,
            separator=" ",
            has_header=False,
            schema={"start": pl.Int32, "end": pl.Int32, "cost": pl.Float64},
        )
        self.links = len(links)
        self.mean_cost = float(links["cost"].mean())
        self._starts, self._ends = links["start"].to_numpy(), links["end"].to_numpy()
        self._ids = int(max(self._starts.max(), self._ends.max())) + 1
        self._present = np.zeros(self._ids, bool)
        self._present[self._starts] = self._present[self._ends] = True
        self.vertices = int(self._present.sum())
        # SciPy would add up parallel links.
        start, end, cost = links.group_by("start", "end").min().get_columns()
        self._costs = sparse.csr_array((cost, (start, end)), shape=(self._ids, self._ids))
        bench.input(name, f"{self.vertices:,} vertices, {self.links:,} links")

    @cached_property
    def searches(self) -> list[Search]:
        """From a few random vertices of the largest component."""
        _, labels = csgraph.connected_components(self._costs)
        largest = np.flatnonzero(labels == np.bincount(labels).argmax())
        searches = []
        for source in np.random.default_rng(1).choice(largest, SOURCES):
            costs = csgraph.dijkstra(self._costs, indices=source)
            costs = costs[np.isfinite(costs)]
            searches.append(Search(int(source), len(costs), float(costs.sum())))
        return searches

    def links_in(self) -> NDArray[np.intp]:
        """For each id, the vertices that have a link to it."""
        return np.bincount(self._costs.indices)

    def pagerank_norm(self, rounds: int) -> float:
        """The Euclidean length of the ranks. Parallel links count, and sinks share with all."""
        degrees = np.bincount(self._starts, minlength=self._ids)
        shape = (self._ids, self._ids)
        shares = sparse.csr_array((1 / degrees[self._starts], (self._ends, self._starts)), shape)
        uniform = self._present / self.vertices
        ranks = uniform
        for _ in range(rounds):
            ranks = 0.85 * (shares @ ranks) + (0.15 + 0.85 * ranks[degrees == 0].sum()) * uniform
        return float(np.linalg.norm(ranks))


def from_dimacs(bench: Bench, path: Path) -> Path:
    """The arcs of a DIMACS file as an edge list with the same ids."""
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    arcs = [line[2:] for line in text.splitlines(keepends=True) if line.startswith(b"a ")]
    if not arcs:
        raise ValueError(f"{path} is neither a .wel edge list nor a DIMACS file")
    edge_list = bench.derived(path, "wel")
    edge_list.write_bytes(b"".join(arcs))
    return edge_list


@cache
def load_graph(bench: Bench, name: str) -> Graph:
    return Graph(bench, name)
