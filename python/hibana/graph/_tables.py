"""Tables in memory, whose columns are told apart as those of a file are."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hibana import _columns, _native, _tables
from hibana._arrays import fail
from hibana._wording import tell
from hibana.errors import InputError
from hibana.graph._results import Columns

type Head = tuple[str, list[str], list[list[str]]]
type Finder = Callable[[Head], tuple[Sequence[int | None], Sequence[str]]]


@dataclass
class Given:
    """There are no `headings` for rows that go by position."""

    source: str
    headings: list[str]
    columns: list[Any]
    of_rows: bool = False

    @classmethod
    def of(cls, table: Any, source: str, width: int, *, by_heading: bool = False) -> Given:
        """From a pandas, Polars or Arrow table, a dict of columns or pairs, an array, or rows."""
        found = _split(table, source, by_heading)
        if found is None:
            raise TypeError(f"{source} must be a table or rows, not {type(table).__name__}")
        columns = found.columns or [[] for _ in range(width)]
        if len(columns) < 2:
            raise InputError(f"{source}: there must be at least two columns")
        rows = len(columns[0])
        if not (found.headings or by_heading) and len(columns) > 3 and len(columns) >= rows > 1:
            raise InputError(
                f"{source}: {rows} rows of {len(columns)} values look like a matrix, or a table on "
                "its side; give a row for each pair of ends, or pass a matrix to from_scipy"
            )
        return cls(source, found.headings, columns, found.of_rows)

    def pick(self, find: Finder) -> list[tuple[str, Any] | None]:
        """The heading and the column of each role that `find` asks for."""
        top = [texts(getattr(column, "iloc", column)[:20]) for column in self.columns]
        head = self.source, self.headings, top
        try:
            fields, notices = find(head)
        except InputError:
            # The third field of a row such as Edge(u, v, w) is its number, whatever it is called.
            if not (self.of_rows and self.headings and len(top) == 3 and _ends_come_first(head)):
                raise
            fields, notices = find((self.source, [], top))
        tell(notices)
        headings = self.headings or [""] * len(top)
        return [None if at is None else (headings[at], self.columns[at]) for at in fields]


def _split(table: Any, source: str, by_heading: bool) -> _tables.Split | None:
    if hasattr(type(table), "is_multigraph"):
        raise TypeError(f"{source} must be a table or rows; a NetworkX graph needs from_networkx")
    if isinstance(table, np.ndarray) and table.ndim == 2:
        return _tables.Split(
            [], list((np.asarray(table) if isinstance(table, np.matrix) else table).T)
        )
    if hasattr(type(table), "toArrow"):  # A DataFrame of `hibana.sql`.
        table = table.toArrow()
    elif isinstance(table, Columns):
        table = table.columns
    elif isinstance(table, Set):  # NetworkX's edges are a mapping too.
        table = list(table)
    elif isinstance(table, Mapping) and all(map(is_pair, table)):
        table = [(*pair, value) for pair, value in table.items()]
    return _tables.split(table, source, by_heading=by_heading)


def _ends_come_first(head: Head) -> bool:
    return _native.graph.find_pair_columns(head, volumes=False)[0] == [0, 1]


def is_pair(key: object) -> bool:
    return isinstance(key, tuple) and len(key) == 2


def is_column(given: Any) -> bool:
    """Whether it holds single numbers, as opposed to rows or columns."""
    if isinstance(given, list | tuple | range):
        return bool(given) and not isinstance(given[0], Iterable)
    if _tables.has_fields(given):
        return False
    return getattr(given, "ndim", None) == 1 or (
        hasattr(given, "null_count") and not hasattr(given, "schema")
    )


def pair_columns(table: Any, source: str, *, volumes: bool) -> list[Any]:
    """The starts, the ends and perhaps the volumes."""
    given = Given.of(table, source, 3)
    found = given.pick(partial(_native.graph.find_pair_columns, volumes=volumes))
    return [column[1] for column in found if column]


def amounts(column: Any, what: str) -> NDArray[np.float64]:
    """Numbers from 0 up."""
    array = _columns.number_array(column, what)
    if (array < 0).any():
        fail(int((array < 0).argmax()), f"the {what} is negative")
    if array.dtype == np.float32:
        array = array.astype(str)  # So that 0.1 stays 0.1.
    return array.astype(np.float64)


def capacities(column: Any) -> NDArray[np.float64]:
    """One that is missing is 0."""
    if getattr(getattr(column, "dtype", None), "kind", None) in ("i", "u", "f"):
        array = np.asarray(column)
        return amounts(np.where(np.isnan(array), 0, array), "capacity")
    return amounts([cell if cell and cell == cell else 0 for cell in cells(column)], "capacity")


def cells(column: Any) -> list[Any]:
    """Python's own values, with None or NaN for each that is missing."""
    if hasattr(column, "isna"):
        column = column.to_numpy(object, na_value=None) if column.isna().any() else column
    for method in ("to_pylist", "tolist", "to_list"):
        if hasattr(column, method):
            return list(getattr(column, method)())
    return list(column)


def texts(column: Any) -> list[str]:
    """Names, each of which may be missing. A cell may list several, as groups do."""

    def text(cell: Any) -> str:
        if isinstance(cell, float):
            return str(int(cell)) if cell.is_integer() else str(cell) if cell == cell else ""
        if isinstance(cell, list | tuple | set | frozenset | np.ndarray):
            return "|".join(map(text, cell))
        return "" if cell is None else str(cell)

    return [cell if type(cell) is str else text(cell) for cell in cells(column)]
