"""The columns of a table, in whichever form Python holds it."""

import sys
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hibana._arrays import fail
from hibana.errors import InputError


@dataclass(frozen=True)
class Split:
    #: Empty if the columns go by position.
    headings: list[str]
    columns: list[Any]
    #: Whether the headings only name the fields of rows, which have an order of their own.
    of_rows: bool = False


def split(table: Any, source: str, *, by_heading: bool = False) -> Split | None:
    """None for what is no table. pandas numbers the columns of a table that had no header, and
    those numbers are headings only `by_heading`."""
    found = _split(table)
    if found is None:
        return None
    headings = found.headings
    if repeated := [name for name in headings if headings.count(name) > 1]:
        raise InputError(f'{source}: two columns are called "{repeated[0]}"; rename or drop one')
    for name, column in zip(headings, found.columns, strict=False):
        if isinstance(column, Mapping | Set | str) or not hasattr(column, "__len__"):
            raise InputError(
                f'{source}: the column "{name}" is of the type {type(column).__name__}; '
                'a dict must hold a list or an array for each column, as to_dict("list") gives'
            )
    if len(lengths := set(map(len, found.columns))) > 1:
        raise InputError(f"{source}: the columns differ in length: {sorted(lengths)}")
    numbered = not by_heading and headings == list(map(str, range(len(headings))))
    return replace(found, headings=[]) if numbered else found


def has_fields(given: Any) -> bool:
    """Whether something of one dimension is a table all the same: an array of records, or a
    pandas Series by two keys, such as `groupby` gives."""
    if isinstance(given, np.ndarray):
        return bool(given.dtype.names)
    return getattr(getattr(given, "index", None), "nlevels", 1) == 2


def _split(table: Any) -> Split | None:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(table, pandas.Series) and has_fields(table):
        names = [*table.index.names, table.name or "value"]
        columns = [*map(table.index.get_level_values, (0, 1)), table]
        return Split([] if None in names else list(map(str, names)), columns, of_rows=True)
    if pandas and isinstance(table, pandas.DataFrame):
        keys = table.index.names
        if len(keys) > 1 and None not in keys and not set(keys) & set(table.columns):
            table = table.reset_index()
        return _by_name(table.items())
    if isinstance(table, Mapping):
        return _by_name(table.items())
    if hasattr(table, "__arrow_c_stream__") and (
        hasattr(type(table), "schema") or hasattr(type(table), "columns")
    ):
        import pyarrow as pa

        table = pa.table(table)
        return Split(table.column_names, table.columns)
    if isinstance(table, np.ndarray) and table.dtype.names:
        return replace(_by_name((name, table[name]) for name in table.dtype.names), of_rows=True)
    if isinstance(table, Iterable) and not isinstance(table, str | bytes):
        return _transposed(list(table)) if getattr(table, "ndim", 1) == 1 else None
    return None


def _by_name(columns: Iterable[tuple[Any, Any]]) -> Split:
    pairs = list(columns)
    return Split([str(name) for name, _ in pairs], [column for _, column in pairs])


def _transposed(rows: list[Any]) -> Split:
    if not rows:
        return Split([], [])
    types, first = set(map(type, rows)), rows[0]
    if all(issubclass(kind, Mapping) for kind in types):
        keys = {key: None for row in rows for key in row}
        return _by_name((key, [row.get(key) for row in rows]) for key in keys)
    if not all(issubclass(kind, tuple | list) for kind in types) or len(set(map(len, rows))) > 1:
        for at, row in enumerate(rows):
            if isinstance(row, str | bytes) or not isinstance(row, Sequence | np.ndarray):
                fail(at, f"{row!r} is no tuple")
            if len(row) != len(first):
                fail(at, f"there are {len(row)} values, and {len(first)} in row 0")
    names = list(getattr(first, "__fields__", None) or getattr(first, "_fields", ()))
    start = int(names[:1] == ["Index"] and len(names) > 2)  # pandas' `itertuples` adds it.
    columns = [[row[at] for row in rows] for at in range(start, len(first))]
    return Split(names[start:], columns, of_rows=True)
