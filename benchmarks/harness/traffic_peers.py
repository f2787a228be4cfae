"""The peers of the failure sweep. Each gives its seconds and every arc's worst load."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import netgraph_core as netgraph
import numpy as np
from numpy.typing import NDArray

from .bench import CORES
from .native import compiled_peer

type Loads = NDArray[np.float64]


@dataclass(frozen=True)
class Backbone:
    arcs: NDArray[np.int64]
    """A row of start, end, cost and cable for each arc."""
    demands: NDArray[np.float64]
    """By destination and then source."""

    @classmethod
    def read(cls, graph: Path, demands: Path) -> Self:
        """From REPETITA files. Opposite rows form a cable, in file order."""
        nodes, edges = graph.read_text().split("EDGES")
        rows = np.loadtxt(edges.splitlines()[2:], usecols=(1, 2, 3), dtype=np.int64)
        waiting: dict[tuple[int, int], list[int]] = {}
        cables = []
        for index, (start, end, _) in enumerate(rows):
            if waiting.get((end, start)):
                cables.append(waiting[end, start].pop(0))
            else:
                cables.append(index)
                waiting.setdefault((start, end), []).append(index)
        matrix = np.zeros((int(nodes.split()[1]),) * 2)
        source, target, volume = np.loadtxt(demands, skiprows=2, usecols=(1, 2, 3), unpack=True)
        np.add.at(matrix, (target.astype(int), source.astype(int)), volume)
        np.fill_diagonal(matrix, 0)
        return cls(np.column_stack([rows, np.unique(cables, return_inverse=True)[1]]), matrix)

    @property
    def cables(self) -> int:
        return int(self.arcs[:, 3].max()) + 1


def fresh_dijkstra(backbone: Backbone, folder: Path) -> tuple[float, Loads]:
    program = compiled_peer("fresh_dijkstra", folder)
    sizes = len(backbone.demands), len(backbone.arcs), backbone.cables
    numbers = " ".join(map(str, [*sizes, *backbone.arcs.flat, *backbone.demands.flat]))
    seconds, *worst = map(float, subprocess.check_output(program, input=numbers, text=True).split())
    return seconds, np.array(worst)


class NetGraphDestination:
    """Places all the demands for one destination in one call, which is NetGraph's fastest way.

    An extra vertex feeds every source, through a link whose capacity is that source's demand.
    """

    def __init__(self, backbone: Backbone, destination: int) -> None:
        volumes = backbone.demands[destination]
        sources = np.flatnonzero(volumes)
        start, end, cost, _ = backbone.arcs.T
        self._destination, self._feeder = destination, len(volumes)
        self._amount = len(sources) * volumes.max()
        graph = netgraph.StrictMultiDiGraph.from_arrays(
            self._feeder + 1,
            np.append(start, np.full_like(sources, self._feeder)).astype(np.int32),
            np.append(end, sources).astype(np.int32),
            np.append(np.full(len(start), 2 * volumes.sum()), volumes[sources]),
            np.append(cost, np.zeros_like(sources)),
            np.arange(len(start) + len(sources)),
        )
        edges = np.argsort(graph.ext_edge_ids_view())
        self._arcs, self._feeds = edges[: len(start)], edges[len(start) :].tolist()
        self._algorithms = netgraph.Algorithms(netgraph.Backend.cpu())
        self._graph, self._handle = graph, self._algorithms.build_graph(graph)

    def loads(self, failed: NDArray[np.intp]) -> Loads:
        mask = np.ones(self._graph.num_edges(), dtype=bool)
        mask[self._arcs[failed]] = False
        _, dag = self._algorithms.spf_to(
            self._handle, self._destination, edge_mask=mask, fanout_edges=self._feeds
        )
        state = netgraph.FlowState(self._graph)
        even = netgraph.FlowPlacement.EQUAL_BALANCED_LOSSY
        state.place_on_dag(self._feeder, self._destination, dag, self._amount, even)
        loads: Loads = state.edge_flow_view()[self._arcs]
        return loads


def netgraph_sweep(backbone: Backbone) -> tuple[float, Loads]:
    """Routes again only the destinations that had traffic on the failed cable."""
    served = np.flatnonzero(backbone.demands.any(axis=1))
    destinations = [NetGraphDestination(backbone, int(vertex)) for vertex in served]
    start = time.perf_counter()
    normal = np.array([destination.loads(np.empty(0, np.intp)) for destination in destinations])
    total = normal.sum(axis=0)

    def fail(cable: int) -> Loads:
        failed = np.flatnonzero(backbone.arcs[:, 3] == cable)
        loads: Loads = total.copy()
        for hit in np.flatnonzero(normal[:, failed].any(axis=1)):
            loads += destinations[hit].loads(failed) - normal[hit]
        return loads

    with ThreadPoolExecutor(CORES) as pool:
        worst = np.max([total, *pool.map(fail, range(backbone.cables))], axis=0)
    return time.perf_counter() - start, worst
