"""Questions about cheapest routes, and the index that answers many of them."""

import math
import os
from collections.abc import Hashable, Iterable
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from hibana import _columns, _native
from hibana._paths import path_text
from hibana._wording import tell, worded
from hibana.context import application
from hibana.errors import InputError
from hibana.graph._files import File, Path, as_file
from hibana.graph._names import Kind, Spelling, Vertices
from hibana.graph._network import Network
from hibana.graph._results import Distances, Matrix, Route, Table

native = _native.graph
#: Vertices, or a file that lists them, or None for all.
type VertexList = Iterable[Hashable] | os.PathLike[str] | File | None


class Routes(Network):
    """Of two routes the cheaper wins, then the one with fewer hops, then the earlier last link."""

    def _routable(self) -> _native.graph.Whole:
        return self._whole()

    @worded
    def distances(self, *sources: Hashable, limit: float | None = None) -> Distances:
        """Each vertex's cost from the nearest of `sources`, or infinity beyond `limit`."""
        return self._distances(sources, False, limit)

    @worded
    def distances_to(self, *targets: Hashable, limit: float | None = None) -> Distances:
        """The same to the nearest of `targets`. `previous` is then one step nearer to it."""
        return self._distances(targets, True, limit)

    @worded
    def route(self, source: Hashable, target: Hashable) -> Route | None:
        """The cheapest route, or None if there is none."""
        return self._cheapest(*self._ends(source, target))

    @worded
    def equal_cost_routes(
        self, source: Hashable, target: Hashable, *, max_routes: int = 10_000
    ) -> list[Route]:
        """Every route of the least cost. More than `max_routes` is an error."""
        return self._alternatives(source, target, None, max_routes)

    @worded
    def cheapest_routes(
        self, source: Hashable, target: Hashable, k: int, *, max_routes: int = 10_000
    ) -> list[Route]:
        """The `k` cheapest loop-free routes, or all if there are fewer."""
        return self._alternatives(source, target, count(k, "k", 1), max_routes)

    @worded
    def disjoint_routes(
        self,
        source: Hashable,
        target: Hashable,
        by: Literal["link", "node", "group"] = "link",
        *,
        budget: int = 100_000_000,
    ) -> tuple[Route, Route] | None:
        """The two routes of the least total cost that share no cable, and no node or risk group
        if `by` says so. None if there is no such pair."""
        kind = native.Disjoint[one_of(by, "by", "link", "node", "group")]
        ends = self._ends(source, target)
        found, remark = native.disjoint(
            self._routable(), *ends, kind, count(budget, "budget", 0, 2**63)
        )
        tell([remark] if remark else [])
        return (self._route(*found[0]), self._route(*found[1])) if found else None

    @worded
    def matrix(
        self, sources: VertexList = None, targets: VertexList = None, *, limit: float | None = None
    ) -> Matrix:
        """The cost from each source to each target, or infinity beyond `limit`."""
        starts, ends = self._list(sources, "the sources"), self._list(targets, "the targets")
        size = 8 * len(starts) * len(ends)
        if size > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2:
            raise InputError(
                f"a matrix of {len(starts):,} by {len(ends):,} takes {size / 2**30:,.0f} GiB, over "
                "half of this machine's memory; ask for fewer, or for pairs_within() a limit"
            )
        costs = native.matrix(application(), self._routable(), starts, ends, finite(limit))
        return Matrix(self._vertices.array[starts], self._vertices.array[ends], costs)

    @worded
    def pairs_within(
        self, limit: float, sources: VertexList = None, targets: VertexList = None
    ) -> Table:
        """`source`, `target` and `cost`, for only the pairs that cost at most `limit`."""
        lists = self._list(sources, "the sources"), self._list(targets, "the targets")
        bound = finite(limit)
        found = native.nearby(
            application(), self._routable(), *lists, 1e30 if bound is None else bound
        )
        return self._pair_table(*found)

    @worded
    def pair_costs(self, pairs: Any, *, limit: float | None = None) -> Table:
        """`source`, `target` and `cost`, for each row of a file, a table or a list of pairs."""
        starts, ends = self._pairs(pairs)
        costs = native.pair_costs(application(), self._routable(), starts, ends, finite(limit))
        return self._pair_table(starts, ends, costs)

    @worded
    def index(self, *, max_width: int = 2000, like: RouteIndex | None = None) -> RouteIndex:
        """Prepares for many routes and matrices. `like` lends the hierarchy of the same links."""
        threads = min(application().cores, os.process_cpu_count() or 1)
        hierarchy = like._whole() if like else None
        whole = self._routable().make_index(hierarchy, count(max_width, "max_width"), threads)
        return RouteIndex(whole, self._vertices, self._link_kind)

    def _ends(self, source: Hashable, target: Hashable) -> tuple[str, str]:
        text = self._vertices.given.text
        return text(source), text(target)

    def _distances(
        self, origins: tuple[Hashable, ...], backward: bool, limit: float | None
    ) -> Distances:
        if not origins:
            raise TypeError("give at least one vertex")
        names = list(map(self._vertices.given.text, origins))
        cost, previous, nearest = native.distances(self._routable(), names, backward, finite(limit))
        at = self._vertices.at
        more = {"nearest": at(nearest)} if len(origins) > 1 else {}
        return Distances(vertex=self._vertices.array, cost=cost, previous=at(previous), **more)

    def _cheapest(self, start: str, end: str) -> Route | None:
        found = native.cheapest(self._routable(), start, end)
        return self._route(*found[0]) if found else None

    def _alternatives(
        self, source: Hashable, target: Hashable, k: int | None, max_routes: int
    ) -> list[Route]:
        ends, most = self._ends(source, target), count(max_routes, "max_routes")
        return [
            self._route(*found) for found in native.alternatives(self._routable(), *ends, k, most)
        ]

    def _route(self, cost: float, vertices: Any, links: Any) -> Route:
        names = _columns.id_array(links, self._link_kind)
        return Route(cost, self._vertices.spelling.array(vertices).tolist(), names.tolist())._on(
            self
        )

    def _list(self, vertices: VertexList, source: str) -> NDArray[np.uint32]:
        if vertices is None:
            return np.arange(len(self._vertices.array), dtype=np.uint32)
        if isinstance(vertices, str):
            raise TypeError(f"{source} must be a list, or a Path to a file that has one")
        if file := as_file(vertices):
            found, notices = native.read_vertices(self._whole(), file.path, file.options)
            tell(notices)
            return found
        return self._find(vertices, source)

    def _pair_table(self, starts: NDArray[Any], ends: NDArray[Any], costs: NDArray[Any]) -> Table:
        vertices = self._vertices.array
        return Table(source=vertices[starts], target=vertices[ends], cost=costs)


class RouteIndex(Routes):
    """A contraction hierarchy. It gives its graph's answers, and routes and matrices far sooner.

    `Graph.index` makes one. New costs and closures keep the hierarchy.
    """

    def __init__(self, whole: _native.graph.Whole, vertices: Vertices, link_kind: Kind) -> None:
        self._index = whole
        self._vertices = vertices
        self._link_kind = link_kind
        self.shortcuts, self.width, self.height = whole.index_summary()

    @classmethod
    @worded
    def open(cls, folder: Path) -> Self:
        """What `save` or `hibana index` stored."""
        whole = native.Whole.open_index(path_text(folder))
        return cls(
            whole, Vertices(whole.vertices, Spelling(None)), str if whole.names_links else int
        )

    @worded
    def save(self, folder: Path, *, overwrite: bool = False) -> None:
        """Whole or not at all. Only an index is ever replaced."""
        self._index.save_index(path_text(folder), overwrite)

    def cost(self, source: Hashable, target: Hashable) -> float:
        """The cost alone, or infinity. For many, `pair_costs` is faster still."""
        text = self._vertices.given.text
        return native.indexed_cost(self._index, text(source), text(target))

    def _whole(self) -> _native.graph.Whole:
        return self._index

    def _changed(self, whole: _native.graph.Whole) -> Self:
        tell(whole.notices)
        return type(self)(whole, self._vertices, self._link_kind)

    def __repr__(self) -> str:
        return f"<RouteIndex of {len(self.vertices):,} vertices, {self._index.link_count:,} links>"


def finite(limit: float | None) -> float | None:
    if limit is None or limit == math.inf:
        return None
    if not math.isfinite(limit):
        raise InputError(f"limit is {limit}; give a cost")
    return float(limit)


def count(number: int, name: str, least: int = 0, most: int = 2**31 - 1) -> int:
    if not (isinstance(number, Integral) and least <= number <= most):
        raise InputError(f"{name} is {number!r}; give a whole number from {least} to {most:,}")
    return number


def one_of(word: str, name: str, *choices: str) -> str:
    if word not in choices:
        raise InputError(f"{name} is {word!r}; give one of {', '.join(map(repr, choices))}")
    return word
