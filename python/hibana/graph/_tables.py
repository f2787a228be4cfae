"""Tables in memory, whose columns are told apart as those of a file are."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hibana import _columns, _native
from hibana._wording import tell
from hibana.errors import InputError

type Head = tuple[str, list[str], list[list[str]]]
type Finder = Callable[[Head], tuple[Sequence[int | None], Sequence[str]]]


@dataclass
class Given:
    """`headings` are all empty for rows that go by position."""

    source: str
    headings: list[str]
    columns: list[Any]

    @classmethod
    def of(cls, table: Any, source: str, width: int, *, by_heading: bool = False) -> Given:
        """From a pandas, Polars or Arrow table, a dict of columns or pairs, an array, or rows."""
        if hasattr(type(table), "toArrow"):  # A DataFrame of `hibana.sql`.
            table = table.toArrow()
        if isinstance(table, Set):  # NetworkX's edges are a mapping too.
            table = list(table)
        elif isinstance(table, Mapping) and all(map(is_pair, table)):
            table = [(*pair, value) for pair, value in table.items()]
        named = table.columns if isinstance(getattr(table, "columns", None), dict) else None
        named = named or _columns.table_columns(table)
        if named is not None:
            numbered = list(named) == list(map(str, range(len(named)))) and not by_heading
            given = cls(source, [""] * len(named) if numbered else list(named), [*named.values()])
        else:
            columns = _transposed(table, source, width)
            given = cls(source, [""] * len(columns), columns)
        if len(given.columns) < 2:
            raise InputError(f"{source}: there must be at least two columns")
        if len(lengths := set(map(len, given.columns))) > 1:
            raise InputError(f"{source}: the columns differ in length: {sorted(lengths)}")
        return given

    def pick(self, find: Finder) -> list[tuple[str, Any] | None]:
        """The heading and the column of each role that `find` asks for."""
        top = [texts(getattr(column, "iloc", column)[:20]) for column in self.columns]
        fields, notices = find((self.source, self.headings if any(self.headings) else [], top))
        tell(notices)
        return [None if at is None else (self.headings[at], self.columns[at]) for at in fields]


def is_pair(key: object) -> bool:
    return isinstance(key, tuple) and len(key) == 2


def is_column(given: Any) -> bool:
    """Whether it holds single numbers, as opposed to rows or columns."""
    if isinstance(given, list | tuple):
        return bool(given) and not isinstance(given[0], Iterable)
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
        _columns.fail(int((array < 0).argmax()), f"the {what} is negative")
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


def _transposed(rows: Any, source: str, width: int) -> list[Any]:
    if isinstance(rows, np.ndarray) and rows.dtype.names:
        return [rows[name] for name in rows.dtype.names]
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        return list((np.asarray(rows) if isinstance(rows, np.matrix) else rows).T)
    if isinstance(rows, str | bytes) or not isinstance(rows, Iterable) or hasattr(rows, "nnz"):
        raise TypeError(f"{source} must be a table or rows, not {type(rows).__name__}")
    rows = list(rows)
    if not set(map(type, rows)) <= {tuple, list} or len(set(map(len, rows))) > 1:
        for at, row in enumerate(rows):
            if isinstance(row, str | bytes) or not isinstance(row, Sequence | np.ndarray):
                _columns.fail(at, f"{row!r} is no tuple")
            if len(row) != len(rows[0]):
                _columns.fail(at, f"there are {len(row)} values, and {len(rows[0])} in row 0")
    return [[row[at] for row in rows] for at in range(len(rows[0]) if rows else width)]
