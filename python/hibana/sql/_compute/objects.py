"""Python's objects to columns and back. A `datetime` without a zone is in the machine's."""

import copy
import datetime
import decimal
from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hibana.errors import InputError
from hibana.sql._compute import kinds
from hibana.sql._compute.arrays import items_of, lengths_of, lists_of, struct_of
from hibana.sql._row import Row, named_row

_KINDS: dict[type | Any, pa.DataType] = {
    type(None): kinds.NULL,
    bool | np.bool_: kinds.BOOLEAN,
    int | np.integer: kinds.LONG,
    float | np.floating: kinds.DOUBLE,
    str: kinds.STRING,
    bytes | bytearray: kinds.BINARY,
    datetime.datetime: kinds.TIMESTAMP,
    datetime.date: kinds.DATE,
    decimal.Decimal: pa.decimal128(38, 18),
}
_FIXED = {type(None), bool, int, float, str, bytes, decimal.Decimal}
_FIXED |= {datetime.date, datetime.datetime, np.int32, np.int64, np.float32, np.float64}


def names_of(row: Any) -> Sequence[str] | None:
    if isinstance(row, Mapping):
        return sorted(row)
    if isinstance(row, tuple | list):
        return getattr(row, "__fields__", None) or getattr(row, "_fields", None)
    if hasattr(row, "__dict__"):
        return sorted(vars(row))
    raise TypeError(f"a row is a tuple, list, dict or Row, not {type(row).__name__}: write (x,)")


def columns_of(rows: Sequence[Any], names: Sequence[str]) -> list[Sequence[Any]]:
    """Dicts and objects go by name, and sequences by position."""

    def in_order(row: Any) -> Any:
        if row is None:
            return [None] * len(names)
        if not isinstance(row, tuple | list):
            names_of(row)
            return list(map((row if isinstance(row, Mapping) else vars(row)).get, names))
        if len(row) != len(names):
            raise InputError(f"the row {row!r:.80} has {len(row)} values, not {len(names)}")
        return row

    return list(zip(*map(in_order, rows), strict=True)) if rows else [() for _ in names]


def snapshot(value: Any) -> Any:
    """The value as it is now. A function may fill the same list or dict for the next row."""
    if (kind := type(value)) in _FIXED:
        return value
    if isinstance(value, tuple):
        return value if _FIXED.issuperset(map(type, value)) else tuple(map(snapshot, value))
    if kind is list:
        return list(map(snapshot, value))
    if kind is dict:
        return {key: snapshot(item) for key, item in value.items()}
    return copy.copy(value)


def infer_row(rows: Sequence[Any]) -> pa.DataType:
    """The struct type that holds all the rows."""
    names: dict[str, None] = {}
    for row in rows:
        if names and isinstance(row, tuple | list):
            continue
        names |= dict.fromkeys(names_of(row) or (f"_{n + 1}" for n in range(len(row))))
    columns = zip(names, columns_of(rows, list(names)), strict=True)
    return pa.struct([(name, infer(values, name)) for name, values in columns])


def infer(values: Iterable[Any], column: str) -> pa.DataType:
    values = [value for value in values if value is not None]
    found = {_kind_of(kind, values, column) for kind in set(map(type, values))}
    return reduce(partial(merged, column=column), found, kinds.NULL)


def _kind_of(python: type, values: list[Any], column: str) -> pa.DataType:
    for known, kind in _KINDS.items():
        if issubclass(python, known):
            return kind
    alike: list[Any] = [value for value in values if type(value) is python]
    if issubclass(python, list | np.ndarray):
        return pa.list_(infer((item for value in alike for item in value), column))
    if issubclass(python, Mapping):
        keys = infer((key for value in alike for key in value), column)
        items = infer((item for value in alike for item in value.values()), column)
        return kinds.NULL if keys == kinds.NULL else pa.map_(keys, items)
    if issubclass(python, tuple) or hasattr(alike[0], "__dict__"):
        return infer_row(alike)
    raise TypeError(f"the column {column!r} holds a {python.__name__}, which has no column type")


def merged(a: pa.DataType, b: pa.DataType, column: str) -> pa.DataType:
    if kinds.is_struct(a) and kinds.is_struct(b):
        fields = {field.name: field.type for field in a}
        for field in b:
            fields[field.name] = merged(fields.get(field.name, kinds.NULL), field.type, field.name)
        return pa.struct(fields)
    if kinds.is_list(a) and kinds.is_list(b):
        return pa.list_(merged(a.value_type, b.value_type, column))
    if b in (a, kinds.NULL) or a == kinds.NULL:
        return b if a == kinds.NULL else a
    if kinds.STRING in (a, b) and not (kinds.is_nested(a) or kinds.is_nested(b)):
        return kinds.STRING
    if {a, b} == {kinds.LONG, kinds.DOUBLE}:
        return kinds.DOUBLE
    both = " and ".join(sorted(map(kinds.name_of, (a, b))))
    raise TypeError(f"the column {column!r} holds both {both}; give its values one type")


class MisfitError(TypeError):
    """`value` says which object a column could not hold."""

    def __init__(self, column: str, kind: pa.DataType, misfit: Any) -> None:
        self.value = f"the {type(misfit).__name__} {misfit!r:.80}"
        super().__init__(
            f"the column {column!r} of type {kinds.name_of(kind)} cannot hold {self.value}"
        )


def to_array(values: Sequence[Any], kind: pa.DataType, column: str) -> pa.Array:
    try:
        return _to_array(values, kind)
    except pa.ArrowException, ArithmeticError, TypeError, ValueError, AttributeError:
        if len(values) == 1:
            raise MisfitError(column, kind, values[0]) from None
        for half in values[: len(values) // 2], values[len(values) // 2 :]:
            if half:
                to_array(half, kind, column)
        raise


def _to_array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    if kinds.is_nested(kind):
        return _to_nested(values, kind)
    present = set(map(type, values)) - {type(None)}
    if kind == kinds.TIMESTAMP:
        values = [value and value.astimezone(datetime.UTC) for value in values]
    elif kind == kinds.STRING and present - {str}:
        spelt = (str(x).lower() if isinstance(x, bool) else x for x in values)
        values = [None if value is None else str(value) for value in spelt]
    elif kinds.is_decimal(kind):
        context = decimal.Context(2 * kinds.MOST_DIGITS, decimal.ROUND_HALF_UP)
        unit = decimal.Decimal(1).scaleb(-kind.scale)
        values = [None if value is None else context.quantize(value, unit) for value in values]
    elif kinds.is_integer(kind) and not all(issubclass(x, int | np.integer) for x in present):
        raise TypeError("Arrow would cut a fraction")
    return pa.array(values, kind)


def _to_nested(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    nulls = pa.array([value is None for value in values], kinds.BOOLEAN)
    if kinds.is_struct(kind):
        fields = list(
            map(_to_array, columns_of(values, kind.names), (f.type for f in kind), strict=True)
        )
        return struct_of(fields, kind.names, pc.if_else(nulls, None, nulls))
    if any(isinstance(value, str) for value in values):
        raise TypeError("it is a str")
    lengths = [0 if value is None else len(value) for value in values]
    present = [
        value.items() if kinds.is_map(kind) else value for value in values if value is not None
    ]
    items = _to_array([item for value in present for item in value], kind.field(0).type)
    lists = lists_of(items, lengths, nulls)
    if kinds.is_list(kind):
        return lists
    return pa.MapArray.from_arrays(lists.offsets, *items.flatten(), mask=nulls)


def to_objects(values: pa.Array) -> list[Any]:
    kind = values.type
    if kind == kinds.TIMESTAMP:
        instants = values.cast(kinds.WALL_TIME).to_pylist()
        return [
            x and x.replace(tzinfo=datetime.UTC).astimezone().replace(tzinfo=None) for x in instants
        ]
    if not kinds.is_nested(kind):
        return values.to_pylist()  # type: ignore[no-any-return]
    objects: Iterable[Any]
    if kinds.is_struct(kind):
        objects = to_rows(values.flatten(), kind.names, len(values))
    else:
        items, lengths = iter(to_objects(items_of(values))), lengths_of(values).tolist()
        objects = ((dict if kinds.is_map(kind) else list)(islice(items, n)) for n in lengths)
    present = values.is_valid().to_pylist()
    return [value if valid else None for value, valid in zip(objects, present, strict=True)]


def to_rows(columns: Sequence[pa.Array], names: Sequence[str], count: int) -> list[Row]:
    rows = zip(*map(to_objects, columns), strict=True) if columns else [()] * count
    return list(map(partial(named_row, names), rows))
