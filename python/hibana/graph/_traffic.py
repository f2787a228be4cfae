"""Demands routed over equal-cost paths: loads, failures, and two networks compared."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from hibana import _columns, _native
from hibana._wording import tell, worded
from hibana.context import application
from hibana.graph import _tables
from hibana.graph._files import as_file
from hibana.graph._names import NOWHERE, optional
from hibana.graph._network import several
from hibana.graph._results import Table
from hibana.graph._routes import Routes, count, one_of
from hibana.graph._showing import OnNetwork
lazy from hibana import _notebook

native = _native.graph
type Demands = tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.float64]]


@dataclass(frozen=True)
class Traffic(OnNetwork):
    #: `link`, `source`, `target`, `load`, `capacity` and `utilization`, for each direction.
    by_link: Table
    #: `source`, `target`, `volume` and `cost`.
    by_demand: Table
    #: The volume that has no route.
    unrouted: float
    #: What breaks `max_utilization`, if that was given and anything does.
    breach: str | None

    def _repr_html_(self) -> str:
        return self._picture() + _tables_html(self)


@dataclass(frozen=True)
class Failures(OnNetwork):
    #: `link`, `source`, `target`, `load`, `worst_load`, `worst_utilization` and `worst_failure`.
    by_link: Table
    #: `failure`, `max_utilization` and `unrouted`.
    by_failure: Table
    breach: str | None

    def _repr_html_(self) -> str:
        return self._picture() + _tables_html(self)


@dataclass(frozen=True)
class Comparison:
    #: `source`, `target`, `volume`, `old_cost` and `new_cost`, for the demands that moved.
    by_demand: Table
    #: `link`, `source`, `target`, `old_load`, `new_load`, `old_utilization` and `new_utilization`.
    by_link: Table
    #: Of the new network.
    breach: str | None

    def _repr_html_(self) -> str:
        return _tables_html(self)


class Studies(Routes):
    """Demands are a file, a table or rows of `from, to, volume`, or a dict by pair of ends."""

    def _with_capacities(self) -> _native.graph.Whole:
        raise NotImplementedError

    @worded
    def with_default_capacity(self, capacity: float) -> Self:
        """A copy in which the links that have no capacity have this one."""
        return self._changed(self._with_capacities().with_default_capacity(float(capacity)))

    @worded
    def traffic(self, demands: Any, *, max_utilization: float | None = None) -> Traffic:
        """Each vertex splits what it holds evenly over the links that start a cheapest route."""
        whole, rows = self._with_capacities(), self._demands(demands)
        study = _told(native.traffic(application(), whole, rows, _bound(max_utilization)))
        capacity = np.where(self._arcs.capacity > 0, self._arcs.capacity, np.nan)
        loads = {"load": study["load"], "capacity": capacity, "utilization": study["utilization"]}
        by_demand = Table(**self._demand_columns(rows), cost=study["cost"])
        by_link = Table(**self._arc_columns(), **loads)
        return Traffic(by_link, by_demand, study["unrouted"], study["breach"])._on(self)

    @worded
    def demands_through(self, demands: Any, link: str | int) -> Table:
        """`source`, `target`, `volume` and the `load` that each demand puts on this link."""
        whole, rows = self._routable(), self._demands(demands)
        crossing, loads = native.through(application(), whole, rows, str(link))
        return Table(**self._demand_columns(rows, crossing), load=loads)

    @worded
    def failures(
        self,
        demands: Any,
        *,
        fail: Iterable[Literal["links", "nodes", "groups"]] | str = ("links",),
        depth: Literal[1, 2] = 1,
        max_utilization: float | None = None,
    ) -> Failures:
        """Reroutes the demands under each failure, and at `depth` 2 under each pair of them."""
        kinds = "links", "nodes", "groups"
        chosen = {one_of(str(kind), "fail", *kinds) for kind in several(fail)}
        links, nodes, groups = (kind in chosen for kind in kinds)
        question = self._with_capacities(), self._demands(demands), links, nodes, groups
        bounds = count(depth, "depth", 1, 2), _bound(max_utilization)
        study = _told(native.failures(application(), *question, *bounds))
        names = _columns.id_array(study["failure"], str)
        by_link = Table(
            **self._arc_columns(),
            **{name: study[name] for name in ("load", "worst_load", "worst_utilization")},
            worst_failure=optional(names, study["worst_failure"]),
        )
        by_failure = Table(
            failure=names, max_utilization=study["max_utilization"], unrouted=study["stranded"]
        )
        return Failures(by_link, by_failure, study["breach"])._on(self)

    @worded
    def compare(
        self, new: Self, demands: Any, *, max_utilization: float | None = None
    ) -> Comparison:
        """The demands and loads that move when this network becomes `new`."""
        spelling = self._vertices.spelling.joined(new._vertices.spelling)
        networks = application(), self._with_capacities(), new._with_capacities()
        bound = _bound(max_utilization)
        if file := as_file(demands):
            study = _told(native.compare_file(*networks, file.path, file.options, bound))
        else:
            starts, ends, volumes = _tables.pair_columns(demands, "the demands", volumes=True)
            ids = spelling.column(starts, "start").native, spelling.column(ends, "end").native
            amounts = _tables.amounts(volumes, "volume")
            study = _told(native.compare_rows(*networks, "the demands", *ids, amounts, bound))
        by_demand = Table(
            **{end: spelling.array(study[end]) for end in ("source", "target")},
            volume=study["volume"],
            **{f"{when}_cost": study[when]["cost"][study["moved"]] for when in ("old", "new")},
        )
        added = new._arc_columns(study["new_arc"][study["old_arc"] == NOWHERE])
        arcs = {
            name: np.concatenate([old, added[name]]) for name, old in self._arc_columns().items()
        }
        for figure, absent in (("load", 0), ("utilization", np.nan)):
            for when in ("old", "new"):
                figures = optional(study[when][figure], study[f"{when}_arc"])
                arcs[f"{when}_{figure}"] = figures.filled(absent)
        return Comparison(by_demand, Table(**arcs), study["breach"])

    def _demands(self, demands: Any) -> Demands:
        if file := as_file(demands):
            starts, ends, volumes, notices = native.read_demands(
                self._whole(), file.path, file.options
            )
            tell(notices)
            return starts, ends, volumes
        first, second, amounts = _tables.pair_columns(demands, "the demands", volumes=True)
        return (
            self._find(first, "the demands", "start"),
            self._find(second, "the demands", "end"),
            _tables.amounts(amounts, "volume"),
        )

    def _demand_columns(
        self, demands: Demands, rows: NDArray[Any] | slice = slice(None)
    ) -> dict[str, NDArray[Any]]:
        starts, ends, volumes = demands
        vertices = self._vertices.array
        return {
            "source": vertices[starts[rows]],
            "target": vertices[ends[rows]],
            "volume": volumes[rows],
        }


def _tables_html(study: Traffic | Failures | Comparison) -> str:
    parts = {field.name: getattr(study, field.name) for field in fields(study)}
    return "".join(
        _notebook.paragraph(name) + part._repr_html_()
        if isinstance(part, Table)
        else _notebook.paragraph(f"{name}: {part}")
        for name, part in parts.items()
        if isinstance(part, Table) or part
    )


def _told(study: dict[str, Any]) -> dict[str, Any]:
    tell(study["notices"])
    return study


def _bound(max_utilization: float | None) -> float | None:
    if max_utilization is not None:
        native.check_max_utilization(float(max_utilization))
    return max_utilization
