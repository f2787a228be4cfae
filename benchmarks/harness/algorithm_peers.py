"""NetworKit and rustworkx on a simple graph, which is the only kind on which all sides agree."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import networkit as nk
import numpy as np
import polars as pl
import rustworkx as rx
from numpy.typing import NDArray
from scipy import sparse

type Values = NDArray[Any]
"""By vertex or by link, with 0 for a vertex that is not reached."""


@dataclass(frozen=True)
class Peer:
    work: Callable[[], Any]
    read: Callable[[Any], Values]
    """Turns what the work gave into values, and is not timed."""

    def seconds(self) -> float:
        return self.run()[0]

    def run(self) -> tuple[float, Any]:
        start = time.perf_counter()
        result = self.work()
        return time.perf_counter() - start, result


type Peers = dict[str, Peer]


class Links:
    """A file of links between the vertices from 0 up, as each peer holds it."""

    def __init__(self, path: Path, directed: bool, weighted: bool) -> None:
        self.path, self.directed, self.weighted = path, directed, weighted
        table = pl.read_csv(path, separator=" ", has_header=False)
        self.starts, self.ends, self.costs = (c.to_numpy(writable=True) for c in table)
        self.vertices = int(max(self.starts.max(), self.ends.max())) + 1

    @cached_property
    def networkit(self) -> Any:
        graph = nk.Graph(self.vertices, weighted=self.weighted, directed=self.directed)
        graph.addEdges((self.costs.astype(float), (self.starts, self.ends)))
        return graph

    @cached_property
    def rustworkx(self) -> Any:
        graph = rx.PyDiGraph() if self.directed else rx.PyGraph()
        graph.add_nodes_from(range(self.vertices))
        columns = self.starts.tolist(), self.ends.tolist(), self.costs.astype(float).tolist()
        graph.add_edges_from(zip(*columns, strict=True))
        return graph

    def spread(self, groups: Iterable[tuple[Any, Any]]) -> Values:
        """Adds up values that are given for groups of vertices."""
        values = np.zeros(self.vertices)
        for vertices, value in groups:
            values[vertices] += value
        return values


def finite(costs: Any) -> Values:
    values = np.asarray(costs)
    return np.where(values < 1e300, values, 0)


def breadth_first(links: Links, source: int) -> Peers:
    ours, theirs = links.networkit, links.rustworkx
    return {
        "NetworKit": Peer(
            lambda: nk.distance.BFS(ours, source, storePaths=False).run(),
            lambda search: finite(search.getDistances()),
        ),
        "rustworkx": Peer(
            lambda: rx.bfs_layers(theirs, [source]),
            lambda layers: links.spread((layer, hops) for hops, layer in enumerate(layers)),
        ),
    }


def landmarks(links: Links, sources: list[int]) -> Peers:
    ours, theirs = links.networkit, links.rustworkx
    return {
        "NetworKit": Peer(
            lambda: nk.distance.SPSP(ours, sources).run(),
            lambda searches: finite(searches.getDistances()).sum(axis=0),
        ),
        "rustworkx": Peer(
            lambda: [rx.dijkstra_shortest_path_lengths(theirs, each, float) for each in sources],
            lambda found: links.spread((list(e.keys()), list(e.values())) for e in found),
        ),
    }


def personalised_pagerank(links: Links, source: int, tolerance: float) -> Peers:
    """NetworKit has none. rustworkx multiplies its tolerance by the vertices."""
    graph, each = links.rustworkx, tolerance / links.vertices
    return {
        "rustworkx": Peer(
            lambda: rx.pagerank(graph, personalization={source: 1}, tol=each, max_iter=1000),
            lambda ranks: links.spread([(list(ranks.keys()), list(ranks.values()))]),
        )
    }


def strong_components(links: Links) -> Peers:
    def firsts(labels: Values) -> Values:
        _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
        return np.asarray(first[inverse])

    ours, theirs = links.networkit, links.rustworkx
    return {
        "NetworKit": Peer(
            lambda: nk.components.StronglyConnectedComponents(ours).run(),
            lambda found: firsts(np.array(found.getPartition().getVector())),
        ),
        "rustworkx": Peer(
            lambda: rx.strongly_connected_components(theirs),
            lambda found: links.spread((members, min(members)) for members in found),
        ),
    }


def clustering(links: Links) -> Peers:
    graph = links.networkit

    def peer(turbo: bool) -> Peer:
        return Peer(
            lambda: nk.centrality.LocalClusteringCoefficient(graph, turbo).run(),
            lambda found: np.array(found.scores()),
        )

    # Without its turbo mode it is quicker on roads, and quadratic in the degree of hubs.
    has_hubs = nk.graphtools.maxDegree(graph) > 1000
    return {"NetworKit turbo": peer(True)} | ({} if has_hubs else {"NetworKit": peer(False)})


def betweenness(links: Links, of_links: bool) -> Peers:
    ours, theirs = links.networkit, links.rustworkx
    if of_links:
        ours.indexEdges()

    def read(found: Any) -> Values:
        """NetworKit counts an undirected pair once each way."""
        if not of_links:
            return np.array(found.scores()) / 2
        ids = list(map(ours.edgeId, links.starts.tolist(), links.ends.tolist(), strict=True))
        return np.asarray(np.array(found.edgeScores())[ids] / 2)

    def by_networkit() -> Any:
        return nk.centrality.Betweenness(ours, computeEdgeCentrality=of_links).run()

    peers = {"NetworKit": Peer(by_networkit, read)}
    if not links.weighted:  # rustworkx takes no costs
        measure = rx.edge_betweenness_centrality if of_links else rx.betweenness_centrality
        peers["rustworkx"] = Peer(
            lambda: measure(theirs, normalized=False),
            lambda found: np.array([value for _, value in sorted(found.items())]),
        )
    return peers


def label_propagation(links: Links, iterations: int) -> Peer:
    """It changes labels one by one and skips settled vertices, so its answer is another."""
    graph = links.networkit
    return Peer(
        lambda: nk.community.PLP(graph, maxIterations=iterations).run(),
        lambda found: np.array(found.getPartition().getVector()),
    )


def graphalytics_labels(links: Links, iterations: int) -> Values:
    """Label propagation by its definition, in SciPy."""
    voters = np.concatenate([links.starts, links.ends])
    vertices = np.concatenate([links.ends, links.starts])
    n = links.vertices
    neighbours = sparse.csr_array((np.ones(len(voters), np.int64), (vertices, voters)), (n, n))
    labels = np.arange(n)
    for _ in range(iterations):
        votes = neighbours @ sparse.csr_array((np.ones(n, np.int64), labels, range(n + 1)), (n, n))
        labels = -np.maximum.reduceat(votes.data * n - votes.indices, votes.indptr[:-1]) % n
    return labels


def modularity(links: Links, labels: Values) -> float:
    inside = np.mean(labels[links.starts] == labels[links.ends])
    volumes = np.bincount(labels[np.concatenate([links.starts, links.ends])])
    return float(inside - np.sum((volumes / volumes.sum()) ** 2))
