"""What a graph and a route index have in common: vertices, links, closures and costs."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property, partial
from numbers import Number
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hibana import _columns, _native, _notebook
from hibana._wording import tell, worded
from hibana.errors import HibanaError, InputError
from hibana.graph import _drawing, _tables
from hibana.graph._files import as_file
from hibana.graph._names import Kind, Vertices
from hibana.graph._results import Table


class Arcs(NamedTuple):
    """Each direction of each link. The first three are positions."""

    link: NDArray[np.uint32]
    source: NDArray[np.uint32]
    target: NDArray[np.uint32]
    cost: NDArray[np.float64]
    capacity: NDArray[np.float64]
    closed: NDArray[np.uint8]


class Network:
    _vertices: Vertices
    _link_kind: Kind

    def _whole(self) -> _native.graph.Whole:
        raise NotImplementedError

    def _changed(self, whole: _native.graph.Whole) -> Self:
        raise NotImplementedError

    @property
    @worded
    def vertices(self) -> NDArray[Any]:
        """In natural order, which is the order of every result: numbers ascending, then text."""
        return self._vertices.array

    @worded
    def links(self) -> Table:
        """The `link`, `source`, `target` and `cost` of each, closed or not, in their order."""
        first = self._whole().first_arcs()
        return Table(**self._arc_columns(first), cost=self._arcs.cost[first])

    @worded
    def without(
        self,
        *names: Hashable,
        vertices: Iterable[Hashable] = (),
        links: Iterable[Hashable] = (),
        groups: Iterable[str] = (),
    ) -> Self:
        """A copy in which these are down. A link is a name, or a pair of ends for all that join
        them. Plain `names` may be of any of the three kinds. A cable fails in both directions."""
        spelling = self._vertices.given
        wanted = [
            f"vertex:{spelling.text(name)}" if name in spelling.texts else str(name)
            for name in names
        ]
        wanted += [f"vertex:{spelling.text(vertex)}" for vertex in several(vertices)]
        wanted += [f"group:{group}" for group in several(groups)]
        links = several(links)
        wanted += [f"link:{link}" for link in links if not isinstance(link, tuple)]
        joining = [at for link in links if isinstance(link, tuple) for at in self._joining(*link)]
        return self._changed(self._whole().without(wanted, joining))

    @worded
    def reopened(self) -> Self:
        """A copy with every closure lifted."""
        return self._changed(self._whole().reopened())

    @worded
    def with_costs(self, costs: Any) -> Self:
        """A copy with new costs.

        For some links: a file, a table of `from, to, cost` or `link, cost`, or a dict by pair of
        ends or by link. For all: an array in the order of `links()`, or one number.
        """
        whole = self._whole()
        if file := as_file(costs):
            return self._changed(whole.with_cost_file(file.path, file.options))
        if isinstance(costs, Number):
            costs = np.full(whole.link_count, costs)
        if isinstance(costs, Mapping) and not any(
            _tables.is_pair(key) or np.ndim(value) for key, value in costs.items()
        ):
            costs = {"link": list(costs), "cost": list(costs.values())}
        if not _tables.is_column(costs):
            return self._changed(self._with_cost_rows(_tables.Given.of(costs, "the costs", 3)))
        if hasattr(costs, "iloc") and costs.index.dtype.kind not in "iu":
            raise InputError(
                "the costs are a Series with labels, which may or may not name the links; "
                "pass costs.to_dict() if they do, and costs.to_numpy() to go by position"
            )
        if len(costs) != whole.link_count:
            raise InputError(f"there are {len(costs)} costs for {whole.link_count} links")
        return self._changed(whole.with_every_cost(_columns.numbers(costs, "cost")))

    @worded
    def draw(self, answer: Any = None, *, search_from: Hashable | None = None) -> _drawing.Drawing:
        """A picture of it, summarised if it is large.

        `answer` is one of its own: routes, values for the vertices, `Traffic` or `Failures`.
        `search_from` adds a search from that vertex, superstep by superstep.
        """
        return _drawing.drawn(self, answer, search_from)

    @cached_property
    def _is_small(self) -> bool:
        links = self._whole().link_count  # It spares a large index the list of its vertices.
        fits = _native.graph.is_drawn_whole
        return fits(0, links) and fits(len(self.vertices), links)

    def _picture(self, answer: Any = None) -> str:
        """It runs no job. It is empty if the network's file has changed or gone."""
        try:
            return self.draw(answer)._repr_html_()
        except HibanaError:
            return ""

    def _repr_html_(self) -> str:
        picture = self._picture() if self._is_small else ""
        hint = "" if self._is_small else ". It is large, so only draw() summarises it."
        return picture or _notebook.paragraph(repr(self)[1:-1] + hint)

    def _with_cost_rows(self, given: _tables.Given) -> _native.graph.Whole:
        whole, spelling = self._whole(), self._vertices.given
        start, end, cost, name = given.pick(partial(_native.graph.find_cost_columns, whole=whole))
        assert cost
        return whole.with_cost_rows(
            given.source,
            spelling.column(start[1], "start").native if start else None,
            spelling.column(end[1], "end").native if end else None,
            _tables.texts(name[1]) if name else [],
            _columns.numbers(cost[1], "cost"),
        )

    @cached_property
    def _arcs(self) -> Arcs:
        return Arcs(*self._whole().arcs())

    @cached_property
    def _link_names(self) -> NDArray[Any]:
        return _columns.id_array(self._whole().link_names(), self._link_kind)

    def _arc_columns(self, arcs: NDArray[Any] | slice = slice(None)) -> dict[str, NDArray[Any]]:
        vertices = self._vertices.array
        return {
            "link": self._link_names[self._arcs.link[arcs]],
            "source": vertices[self._arcs.source[arcs]],
            "target": vertices[self._arcs.target[arcs]],
        }

    def _find(self, vertices: Any, source: str, what: str = "vertex") -> NDArray[np.uint32]:
        return self._whole().find(self._vertices.given.column(vertices, what).native, source)

    def _joining(self, start: Hashable, end: Hashable) -> list[int]:
        source, target = (self._find([vertex], "the links")[0] for vertex in (start, end))
        links = self._arcs.link[(self._arcs.source == source) & (self._arcs.target == target)]
        if not len(links):
            raise InputError(f"there is no link from {start!r} to {end!r}")
        return links.tolist()  # type: ignore[no-any-return]

    def _pairs(self, pairs: Any) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        if file := as_file(pairs):
            starts, ends, notices = _native.graph.read_pairs(self._whole(), file.path, file.options)
            tell(notices)
            return starts, ends
        first, second = _tables.pair_columns(pairs, "the pairs", volumes=False)
        return self._find(first, "the pairs", "start"), self._find(second, "the pairs", "end")


def several(given: Iterable[Hashable]) -> list[Hashable]:
    """Text is one name, and not its letters."""
    return [given] if isinstance(given, str | Number) else list(given)
