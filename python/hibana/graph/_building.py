"""Graphs from files, tables, sparse matrices and NetworkX."""

from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from hibana import _columns, _native
from hibana._wording import tell, worded
from hibana.errors import InputError
from hibana.graph import _tables
from hibana.graph._files import File, Path, ReadOptions, weight_name
from hibana.graph._forms import FEW_LINKS, FileOrigin, Forms, MemoryOrigin
from hibana.graph._graph import Graph
from hibana.graph._names import Kind, Spelling

_ROLES = ("from", "to", "cost", "name", "capacity", "groups")
#: A file of up to this many links is read into both forms at once.
SMALL_FILE = 100_000


@worded
def read(
    path: Path,
    *,
    directed: bool | None = None,
    weight: str | None = "",
    partitions: int = 0,
    **options: Unpack[ReadOptions],
) -> Graph:
    """Reads a table of links, a graph file such as GML or DIMACS, or a saved network.

    `weight` is the cost's column, `"km"` for the distance between the ends, or None to count
    links. By default it is the column with a usual name.
    """
    forms = Forms(FileOrigin(File(path, **options), directed, weight_name(weight), partitions))
    links = forms.partitioned()
    graph = Graph(forms, Spelling(None), str if links.names_links else int)
    if links.link_count <= SMALL_FILE or "rejects" in options:
        whole = forms.whole(quietly=True)  # So that the file may change or go.
        if whole.link_count != links.link_count:  # It reads more columns, and found bad rows.
            return graph._changed(whole)
    return graph


@worded
def from_edges(
    edges: Any,
    *,
    directed: bool | None = None,
    source: Hashable = None,
    target: Hashable = None,
    weight: str | None = "",
    columns: Mapping[str, Hashable] = {},
    vertices: Iterable[int] | Iterable[str] = (),
    partitions: int = 0,
) -> Graph:
    """A graph of a pandas, Polars or Arrow table, a dict of columns, or rows of `(a, b[, cost])`.

    Columns are known by their usual names, unless `source`, `target`, `weight` or `columns` choose
    them. `vertices` exist even if no link names them.
    """
    chosen = {"from": source, "to": target, **columns}
    given = _tables.Given.of(edges, "the links", 2, by_heading=bool(_choices(chosen, weight)[1]))
    found = _pick(given, chosen, weight)
    ends = [_columns.ids(found[role][1], what) for role, what in (("from", "start"), ("to", "end"))]
    starts, finishes, declared = columns_of_ids = [*ends, _columns.ids(vertices, "vertex")]
    kinds = {column.kind for column in columns_of_ids if len(column)} or {int}
    if len(kinds) > 1:
        raise InputError("the links: some vertices are integers and some are text; make all text")
    ids = starts.native, finishes.native, declared.native
    return _graph(given.source, ids, found, Spelling(kinds.pop()), directed, partitions)


@worded
def from_scipy(matrix: Any, *, directed: bool = True, partitions: int = 0) -> Graph:
    """Each stored entry `(i, j)` of a square sparse matrix is a link, and its value the cost.

    A stored zero is a link that costs nothing. Undirected, two equal entries that mirror each
    other are one link.
    """
    if not hasattr(matrix, "tocsr"):
        raise TypeError(f"from_scipy takes a SciPy sparse matrix, not {type(matrix).__name__}")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"the matrix has the shape {matrix.shape}; a graph needs a square one")
    if matrix.shape[0] >= 2**31:
        raise InputError(f"the matrix has {matrix.shape[0]} rows, past the limit of {2**31 - 1}")
    matrix = matrix.tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    vertices = np.arange(matrix.shape[0], dtype=np.int32)
    rows = _native.graph.rows_of_entries(_columns.numbers(matrix.indptr, "index"))
    columns, costs = matrix.indices[: matrix.nnz], matrix.data[: matrix.nnz]
    if not directed:
        kept = ~_mirrors(matrix, rows, columns, costs)
        rows, columns, costs = rows[kept], columns[kept], costs[kept]
    if costs.dtype.kind == "f" and not np.isfinite(costs).all():
        at = np.isfinite(costs).argmin()
        raise InputError(f"the matrix has {costs[at]} at ({rows[at]}, {columns[at]}); remove it")
    starts, ends, declared = (
        _columns.ids(ids, "index").native for ids in (rows, columns, vertices)
    )
    found = {"cost": ("cost", costs)}
    return _graph(
        "the matrix", (starts, ends, declared), found, Spelling(int), directed, partitions
    )


@worded
def from_networkx(
    graph: Any, *, weight: str | None = "", columns: Mapping[str, str] = {}, partitions: int = 0
) -> Graph:
    """The nodes and edges of any of NetworkX's four kinds of graph.

    Edge attributes are the columns of a table, so an edge that lacks the cost is an error.
    """
    if not hasattr(graph, "is_multigraph"):
        raise TypeError(f"from_networkx takes a NetworkX graph, not {type(graph).__name__}")
    edges = list(graph.edges(data=True))
    keys = list({key: None for _, _, data in edges for key in data})
    attributes = [[data.get(key) for _, _, data in edges] for key in keys]
    given = _tables.Given(
        "the graph", ["from", "to", *map(str, keys)], [*[[""] * len(edges)] * 2, *attributes]
    )
    found = _pick(given, {"from": 1, "to": 2, **columns}, weight if edges else None)
    if "cost" in found and None in (costs := found["cost"][1]):
        start, end, _ = edges[costs.index(None)]
        raise InputError(
            f'the graph: the edge ({start!r}, {end!r}) has no "{found["cost"][0]}", though others '
            "do; fill it in, or count links with weight=None"
        )
    spelling = Spelling.of(graph)
    nodes = spelling.column(list(graph), "node").native
    position = {node: at for at, node in enumerate(graph)}
    starts, ends = (
        _native.IdColumn.of_categories(np.array([position[e[end]] for e in edges], np.int64), nodes)
        for end in (0, 1)
    )
    ids = starts, ends, nodes
    return _graph(given.source, ids, found, spelling, graph.is_directed(), partitions)


def _choices(chosen: Mapping[str, Hashable], weight: str | None) -> tuple[list[str], bool]:
    """The heading that was chosen for each role, and whether any was."""
    if unknown := chosen.keys() - _ROLES:
        raise InputError(f'links have no "{min(unknown)}"; the roles are {", ".join(_ROLES)}')
    chosen = {"cost": weight_name(weight), **chosen}
    headings = ["" if chosen.get(role) is None else str(chosen[role]) for role in _ROLES]
    return headings, bool(set(headings) - {"", "hops"})


def _pick(
    given: _tables.Given, chosen: Mapping[str, Hashable], weight: str | None
) -> dict[str, tuple[str, Any]]:
    headings, _ = _choices(chosen, weight)
    picked = given.pick(partial(_native.graph.find_link_columns, chosen=headings))
    found = {role: column for role, column in zip(_ROLES, picked, strict=False) if column}
    if headings[2] == "hops":
        found.pop("cost", None)
    elif "cost" not in found and len(found) < len(given.columns):
        tell([f"{given.source}: there is no cost column, so every link costs 1"])
    return found


def _graph(
    source: str,
    ids: tuple[_native.IdColumn, _native.IdColumn, _native.IdColumn],
    found: Mapping[str, tuple[str, Any]],
    spelling: Spelling,
    directed: bool | None,
    partitions: int,
) -> Graph:
    cost_name, costs = found.get("cost", ("", None))
    names = _tables.cells(found["name"][1]) if "name" in found else []
    link_kind: Kind = int if all(type(name) is int for name in names) else str
    names, groups = _tables.texts(names), _tables.texts(found.get("groups", ("", []))[1])
    fault = None
    try:
        capacities = _tables.capacities(found["capacity"][1]) if "capacity" in found else None
    except InputError as error:
        capacities, fault = np.full(len(ids[0]), np.nan), f"{source}: {error}"
    costs = None if costs is None else _columns.numbers(costs, "cost")
    links = _native.graph.Links(source, *ids, costs, cost_name, names, capacities, groups)
    origin = MemoryOrigin(links, directed, partitions, fault)
    small = 0 < len(ids[0]) <= FEW_LINKS and isinstance(directed, bool) and not partitions
    return Graph(Forms(origin, directed if small else None), spelling, link_kind)


def _mirrors(
    matrix: Any, rows: NDArray[Any], columns: NDArray[Any], costs: NDArray[Any]
) -> NDArray[np.bool_]:
    """Which entries lie below the diagonal and equal the one above it."""
    numbered = type(matrix)((np.arange(1, len(costs) + 1), columns, matrix.indptr), matrix.shape)
    below = np.flatnonzero(rows > columns)
    mirrors = np.zeros(len(costs), bool)
    if len(below):
        above = np.asarray(numbered[columns[below], rows[below]]).ravel() - 1
        mirrors[below] = (above >= 0) & (costs[above] == costs[below])
    return mirrors
