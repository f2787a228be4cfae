"""The arguments of a model's queries: ids, filters and histories."""

import os
from collections.abc import Iterable, Mapping, Sized
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hibana import _columns, _native, _tables
from hibana._paths import path_text
from hibana._wording import tell, worded
from hibana.context import application
from hibana.errors import InputError
from hibana.ml._options import StrPath, rating_columns
from hibana.ml._tables import Columns, Kind, Table, columns_of, is_path

type Id = int | str | np.integer[Any] | float | np.floating[Any]
#: One id, or a list, array or column of them.
type Ids = Id | Iterable[Id]
#: A `pathlib.Path` is a file with an id on each line.
type Items = Ids | os.PathLike[str]
#: One user's items, alone or mapped to their values; or a table of anyone's.
type History = Iterable[Id] | Mapping[Id, float] | StrPath | Table

# pandas gives floats for the ids in a row that also has a rating.
ONE_ID = (int, str, np.integer, float, np.floating)
USUAL_IDS = frozenset({int, str, np.int64, np.int32})
NO_FILTER = _native.ml.ItemFilter()
_LONGEST = 2**32 - 1


def column(ids: Ids, what: str) -> _columns.Ids:
    if isinstance(ids, float | np.floating):
        ids = _whole(ids, what)
    return _columns.ids([ids] if isinstance(ids, ONE_ID) else ids, what)


def spelling(one: Id, what: str) -> str:
    if isinstance(one, float | np.floating):
        return str(_whole(one, what))
    if not isinstance(one, ONE_ID) or isinstance(one, bool):
        raise TypeError(f"the {what} is {one!r}; use an integer or text")
    return str(one)


def _whole(one: float | np.floating[Any], what: str) -> int:
    if not (float(one).is_integer() and one - 1 != one != one + 1):  # Or it has lost digits.
        raise TypeError(f"the {what} is {one}, which is no exact integer; use an integer or text")
    return int(one)


def as_given(ids: _columns.Ids) -> NDArray[Any]:
    return _columns.id_array(ids.native.values(), ids.kind)


def length(n: int, name: str = "n") -> int:
    if not isinstance(n, Integral) or n < 1:
        raise InputError(f"{name} is {n!r}; give a whole number from 1 up")
    return min(n, _LONGEST)


def engine_for(lists: int) -> _native.Application | None:
    """A few lists are made sooner than a job starts, and need no engine at all."""
    return application() if lists > 512 else None


@worded
def item_filter(
    model: _native.ml.Model, allow: Items | None, deny: Items | None
) -> _native.ml.ItemFilter:
    made = _native.ml.ItemFilter()
    for items, apply in ((allow, made.allow), (deny, made.deny)):
        if isinstance(items, os.PathLike):
            items, notices = model.read_items(path_text(items))
            tell(notices)
        if items is not None:
            apply(column(items, "item").native)
    return made


@worded
def histories(
    model: _native.ml.Model, history: Any, users: Ids | None, reading: Mapping[str, Any]
) -> tuple[_native.ml.Histories, Kind]:
    """The histories of `users`, or of everyone in a table, and the kind of their ids."""
    asked = None if users is None else column(users, "user")
    wanted, chosen = None if asked is None else asked.native, rating_columns(reading)
    if is_path(history):
        found = _native.ml.Histories.read(application(), model, path_text(history), chosen, wanted)
        return found, None if asked is None else asked.kind
    if not _is_personal(history):
        columns = columns_of(history, chosen)
    elif isinstance(users, ONE_ID):
        mapped = _maps_items(history)
        values = [value for _, value in history.items()] if mapped else None
        items = list(history.keys() if mapped else history)
        columns = Columns.of([users] * len(items), items, values)
    else:
        raise TypeError("a history of items needs one user, who may be new; or pass a table")
    kind = (columns.users if asked is None else asked).kind
    return _native.ml.Histories.in_memory(columns.native(), wanted), kind


def _maps_items(history: Any) -> bool:
    """A pandas Series may be a column of items, whose index only numbers a table's rows."""
    if isinstance(history, Mapping) or not hasattr(history, "items"):
        return isinstance(history, Mapping)
    if all(isinstance(value, str) for value in history):
        return False
    index = history.index
    if not index.is_unique or (index.name is None and index.dtype.kind in "iu"):
        raise InputError(
            "the history is a Series, whose items may be its values or its index; "
            "pass history.tolist() or history.to_dict()"
        )
    return True


def _is_personal(history: History) -> bool:
    """Whether it lists items, and is not a table."""
    if isinstance(history, Mapping):
        return not any(isinstance(value, Sized) for value in history.values())
    if isinstance(history, list | tuple | set | frozenset | range):
        return all(isinstance(entry, ONE_ID) for entry in history)
    return getattr(history, "ndim", None) == 1 and not _tables.has_fields(history)
