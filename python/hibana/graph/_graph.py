"""The graph, and the algorithms that give each of its vertices a value."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hibana import _columns, _native
from hibana._paths import path_text
from hibana._wording import worded
from hibana.context import application
from hibana.errors import InputError
from hibana.graph import _drawing, _pregel
from hibana.graph._files import Path
from hibana.graph._forms import ChangedOrigin, Forms
from hibana.graph._names import Kind, Spelling, Vertices
from hibana.graph._network import several
from hibana.graph._results import Distances, Route, Table, VertexValues
from hibana.graph._routes import count
from hibana.graph._traffic import Studies
from hibana.graph._vertex import Aggregator, Program, Vertex


class Graph(Studies):
    """A network that never changes. `read`, `from_edges`, `from_scipy` and `from_networkx` make
    one. Parallel links and loops are kept."""

    def __init__(self, forms: Forms, spelling: Spelling, link_kind: Kind) -> None:
        self._forms = forms
        self._vertices = Vertices(forms.vertex_ids, spelling)
        self._link_kind = link_kind

    @property
    def directed(self) -> bool:
        return self._forms.directed

    @property
    def num_vertices(self) -> int:
        return self._forms.first.vertex_count if self._forms.first else len(self.vertices)

    @property
    def num_links(self) -> int:
        return (self._forms.first or self._forms.whole(quietly=True)).link_count

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<Graph of {self.num_vertices:,} vertices, {self.num_links:,} {kind} links>"

    @worded
    def save(self, folder: Path, *, overwrite: bool = False) -> None:
        """Stores it for `read` and the command. Only a saved network is ever replaced."""
        self._forms.origin.save(self._forms, path_text(folder), overwrite)

    @worded
    def breadth_first(self, source: Hashable) -> VertexValues[float]:
        """The fewest `hops` from `source` to each vertex, or infinity."""
        if self._forms.changed:
            return self._column("hops", self.with_costs(1).distances(source).cost)
        start = self._vertices.given.text(source)
        return self._column("hops", self._forms.partitioned().breadth_first(start))

    @worded
    def pagerank(
        self,
        *,
        damping: float = 0.85,
        iterations: int | None = None,
        tolerance: float = 1e-10,
        sources: Iterable[Hashable] = (),
    ) -> VertexValues[float]:
        """Each vertex's `rank`; they sum to 1. Costs are ignored. With `sources`, walks start again
        only there."""
        starts = list(map(self._vertices.given.text, several(sources)))
        if starts and self._forms.changed:  # Only the whole form knows labels.
            found = self.vertices[
                self._whole().find(_columns.ids(starts, "source").native, "the sources")
            ]
            starts = list(map(self._vertices.given.text, found))
        rounds = None if iterations is None else count(iterations, "iterations")
        ranks = self._forms.partitioned().pagerank(damping, rounds, tolerance, starts)
        return self._column("rank", ranks)

    @worded
    def components(self, *, strong: bool = False) -> VertexValues[Any]:
        """Each vertex's `component`, by its first vertex. Only `strong` ones heed direction."""
        links = self._forms.partitioned()
        found = links.strong_components() if strong else links.components()
        return self._column("component", self._vertices.spelling.array(found))

    @worded
    def communities(self, *, iterations: int = 10) -> VertexValues[Any]:
        """Each vertex's `community` by label propagation, called by one of the vertices."""
        found = self._forms.partitioned().communities(count(iterations, "iterations"))
        return self._column("community", self._vertices.spelling.array(found))

    @worded
    def clustering(self) -> VertexValues[float]:
        """Each vertex's `coefficient`: the share of its neighbours' pairs that are linked."""
        return self._column("coefficient", self._forms.partitioned().clustering())

    @worded
    def triangles(self) -> VertexValues[int]:
        return self._column("triangles", self._forms.partitioned().triangles().view(np.int64))

    @worded
    def betweenness(
        self, *, normalize: bool = False, samples: int | None = None, seed: int = 1
    ) -> VertexValues[float]:
        """How many cheapest routes pass through each vertex, estimated from `samples` sources if
        that is given."""
        return self._column("betweenness", self._betweenness(False, samples, seed, normalize))

    @worded
    def link_betweenness(
        self, *, normalize: bool = False, samples: int | None = None, seed: int = 1
    ) -> Table:
        """The same as `link`, `source`, `target` and `betweenness`."""
        values = self._betweenness(True, samples, seed, normalize)
        return Table(**self._arc_columns(self._whole().first_arcs()), betweenness=values)

    @worded
    def bridges(self) -> Table:
        """The cables that would split the network by failing alone."""
        links, _ = self._whole().weak_points()
        return Table(**self._arc_columns(self._whole().first_arcs()[links]))

    @worded
    def cut_vertices(self) -> NDArray[Any]:
        """The vertices that would."""
        vertices: NDArray[Any] = self._vertices.array[self._whole().weak_points()[1]]
        return vertices

    def pregel[V, M](
        self,
        compute: Callable[[Vertex[V, M], list[M]], None],
        *,
        initial: V | Callable[[Any], V] | None = None,
        combiner: Callable[[M, M], M] | None = None,
        aggregators: Mapping[str, Aggregator[Any]] = {},
        max_supersteps: int | None = None,
        trace: bool = False,
        partitions: int = 0,
    ) -> _pregel.PregelResult[V]:
        """Calls `compute(vertex, messages)` on the executors, in supersteps, until every vertex has
        voted to halt and no message is on its way.

        `initial` is each vertex's first value, or a function of its id. With `trace`, each
        superstep also keeps its values and messages.
        """
        program = Program(compute, initial, combiner, dict(aggregators), trace)
        worded(self._routable)()
        most = None if max_supersteps is None else count(max_supersteps, "max_supersteps")
        return _pregel.run(
            program, self.vertices, self._arcs, most, count(partitions, "partitions")
        )

    @worded
    def draw(self, answer: Any = None, *, search_from: Hashable | None = None) -> _drawing.Drawing:
        first = self._forms.first
        if search_from is not None and first:
            first.require_direction()
        if answer is not None or not first or first.negative_costs or self._is_small:
            return super().draw(answer, search_from=search_from)
        start = None if search_from is None else self._vertices.given.text(search_from)
        json = self._forms.partitioned().draw(start)
        return _drawing.of_json(json, self.num_vertices, search=start is not None)

    @cached_property
    def _is_small(self) -> bool:
        return _native.graph.is_drawn_whole(self.num_vertices, self.num_links)

    def _column(self, name: str, values: NDArray[Any]) -> VertexValues[Any]:
        return VertexValues(vertex=self._vertices.array, **{name: values})

    def _betweenness(
        self, of_links: bool, samples: int | None, seed: int, normalize: bool
    ) -> NDArray[np.float64]:
        if self._forms.first and self._forms.first.direction_in_doubt:
            self._forms.partitioned().notice_direction()
        sources = None if samples is None else count(samples, "samples", 1, 2**63)
        options = sources, count(seed, "seed", 0, 2**64 - 1), normalize
        return _native.graph.betweenness(application(), self._whole(), of_links, *options)

    def _distances(
        self, origins: tuple[Hashable, ...], backward: bool, limit: float | None
    ) -> Distances:
        plain = len(origins) == 1 and not backward and limit is None
        if not (links := self._forms.for_plain_routes() if plain else None):
            return super()._distances(origins, backward, limit)
        cost, found = links.distances(self._vertices.given.text(origins[0]))
        vertex, previous = self._vertices.array, self._vertices.spelling.array(found)
        masked = np.ma.MaskedArray(previous, previous == vertex)
        return Distances(vertex=vertex, cost=cost, previous=masked)

    def _cheapest(self, start: str, end: str) -> Route | None:
        if not (links := self._forms.for_plain_routes()):
            return super()._cheapest(start, end)
        found = links.route(start, end)
        return None if math.isinf(found[0]) else self._route(*found)

    def _whole(self) -> _native.graph.Whole:
        return self._forms.whole()

    def _routable(self) -> _native.graph.Whole:
        if self._forms.first:
            self._forms.first.require_direction()
        return self._whole()

    def _with_capacities(self) -> _native.graph.Whole:
        whole = self._routable()
        if fault := self._forms.origin.capacity_fault:
            raise InputError(fault)
        return whole

    def _changed(self, whole: _native.graph.Whole) -> Self:
        self._routable()
        origin = ChangedOrigin(whole, self.directed, self._forms.origin.capacity_fault)
        changed = type(self)(Forms(origin, self.directed), self._vertices.given, self._link_kind)
        changed._forms.whole()
        return changed
