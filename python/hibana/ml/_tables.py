"""Tables of ratings, from wherever Python holds them."""

import itertools
import os
import sys
from dataclasses import dataclass
from typing import Any

from hibana import _columns, _native, _tables
from hibana._paths import path_text
from hibana._wording import tell
from hibana.errors import InputError

#: A path, a pandas, Arrow, Polars or Hibana table, a mapping of columns, a list of rows, or a
#: SciPy sparse matrix with a row for each user.
type Table = Any
#: How ids were given. None is for text files, which do not say.
type Kind = type[int] | type[str] | None

_SAMPLE_ROWS = 50


@dataclass(frozen=True)
class Columns:
    users: _columns.Ids
    items: _columns.Ids
    values: _native.NumberColumn | None
    heading: str

    @classmethod
    def of(cls, users: Any, items: Any, values: Any = None, heading: str = "") -> Columns:
        return cls(
            _columns.ids(users, "user"),
            _columns.ids(items, "item"),
            None if values is None else _columns.numbers(values, "value"),
            heading,
        )

    def native(self) -> _native.ml.RatingArrays:
        return _native.ml.RatingArrays(
            self.users.native, self.items.native, self.values, self.heading
        )


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def source_of(
    table: Table, chosen: _native.ml.RatingColumns
) -> tuple[str | _native.ml.RatingArrays, Kind, Kind]:
    """What native calls take, and the kinds of the users and of the items."""
    if is_path(table):
        return path_text(table), None, None
    columns = columns_of(table, chosen)
    return columns.native(), columns.users.kind, columns.items.kind


def columns_of(table: Table, chosen: _native.ml.RatingColumns) -> Columns:
    """Finds the columns by the rules for a file, and reads only those."""
    sparse, sql = sys.modules.get("scipy.sparse"), sys.modules.get("hibana.sql")
    if sparse and sparse.issparse(table):
        if table.ndim != 2:
            raise InputError(f"the matrix has the shape {table.shape}; use two dimensions")
        entries = table.tocoo(copy=False)
        values = None if chosen.value_column == "none" else entries.data
        return Columns.of(entries.row, entries.col, values)
    if sql and isinstance(table, sql.DataFrame):
        sample = _split(table.limit(_SAMPLE_ROWS).toArrow(), chosen)
        names = [table.columns[field] for field in _choose(sample, chosen)]
        return Columns.of(*table.select(*names).toArrow().columns, *names[2:])
    found = _split(table, chosen)
    fields = _choose(found, chosen)
    heading = [found.headings[field] for field in fields[2:] if found.headings]
    return Columns.of(*(found.columns[field] for field in fields), *heading)


def _split(table: Table, chosen: _native.ml.RatingColumns) -> _tables.Split:
    named = chosen.user_column or chosen.item_column or chosen.value_column not in ("", "none")
    found = _tables.split(table, "the table", by_heading=bool(named))
    if found is None:
        raise TypeError(
            f"{type(table).__name__} is no table of ratings; pass a path, a DataFrame, "
            "an Arrow table, a dict of columns, a list of rows or a SciPy sparse matrix"
        )
    if not found.columns:
        raise InputError("there are no ratings")
    return found


def _choose(found: _tables.Split, chosen: _native.ml.RatingColumns) -> list[int]:
    """The positions of the user's, the item's and, if there is one, the value's column."""
    heads = [list(map(str, itertools.islice(column, _SAMPLE_ROWS))) for column in found.columns]
    fields, notices = _native.ml.find_columns(found.headings, heads, chosen)
    tell(notices)
    return fields
