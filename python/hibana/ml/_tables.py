"""Tables of ratings, from wherever Python holds them."""

import itertools
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hibana import _columns, _native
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
        return os.fspath(table), None, None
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
        names = _choose(_named(table.limit(_SAMPLE_ROWS).toArrow()), chosen)
        named = _named(table.select(*names).toArrow())
    else:
        named = _named(table)
        names = _choose(named, chosen)
    return Columns.of(*(named[name] for name in names), *names[2:])


def _named(table: Table) -> dict[str, Any]:
    if isinstance(table, Sequence):
        if table and hasattr(table[0], "__fields__"):
            names = table[0].__fields__
        else:
            names = getattr(table[0], "_fields", None) if table else None
        if not all(isinstance(row, tuple | list) and len(row) == len(table[0]) for row in table):
            raise InputError("each row must be a tuple of user, item and perhaps value, all alike")
        table = dict(zip(names or itertools.count(), zip(*table, strict=True), strict=False))
    named = _columns.table_columns(table)
    if named is None:
        raise TypeError(
            f"a {type(table).__name__} is no table of ratings; pass a path, a DataFrame, "
            "an Arrow table, a dict of columns, a list of rows or a SciPy sparse matrix"
        )
    if not named:
        raise InputError("there are no ratings")
    return named


def _choose(named: Mapping[str, Any], chosen: _native.ml.RatingColumns) -> list[str]:
    """The names of the user's, the item's and, if there is one, the value's column."""
    names = list(named)
    # pandas numbers the columns of a table that had no header.
    headless = names == list(map(str, range(len(names)))) and not (
        chosen.user_column or chosen.item_column or chosen.value_column not in ("", "none")
    )
    heads = [list(map(str, itertools.islice(column, _SAMPLE_ROWS))) for column in named.values()]
    fields, notices = _native.ml.find_columns([] if headless else names, heads, chosen)
    tell(notices)
    return [names[field] for field in fields]
