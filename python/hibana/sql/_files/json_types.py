"""The types that Spark infers for JSON."""

from functools import reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from hibana.sql._compute import kinds
from hibana.sql._files.fields import widest


def type_of(value: Any) -> pa.DataType:
    match value:
        case None:
            return kinds.NULL
        case bool():
            return kinds.BOOLEAN
        case str():
            return kinds.STRING
        case int() if -(2**63) <= value < 2**63:
            return kinds.LONG
        case int() if abs(value) < 10**kinds.MOST_DIGITS:
            return pa.decimal128(len(str(abs(value))))
        case list():
            return pa.list_(reduce(merged, map(type_of, value), kinds.NULL))
        case dict():
            return pa.struct([(name, type_of(item)) for name, item in value.items()])
    return kinds.DOUBLE


def from_arrow(table: pa.Table) -> pa.DataType:
    """Raises `ArrowInvalid` where Arrow may have rounded a long integer to a double."""

    def type_for(values: pa.ChunkedArray) -> pa.DataType:
        if kinds.is_struct(values.type):
            return pa.struct(zip(values.type.names, map(type_for, values.flatten()), strict=True))
        if kinds.is_list(values.type):
            return pa.list_(type_for(pc.list_flatten(values)))
        if kinds.is_float(values.type) and (pc.max(pc.abs(values)).as_py() or 0) >= 2**63:
            raise pa.ArrowInvalid("a number may be an integer")
        return kinds.STRING if kinds.is_time(values.type) else values.type

    return pa.struct(zip(table.column_names, map(type_for, table.columns), strict=True))


def merged(a: pa.DataType, b: pa.DataType) -> pa.DataType:
    if a == b:
        return a
    if kinds.is_struct(a) and kinds.is_struct(b):
        fields = {field.name: field.type for field in a}
        return pa.struct(
            fields | {f.name: merged(fields.get(f.name, kinds.NULL), f.type) for f in b}
        )
    if kinds.is_list(a) and kinds.is_list(b):
        return pa.list_(merged(a.value_type, b.value_type))
    return widest(a, b)


def settled(kind: pa.DataType) -> pa.DataType:
    """Sorts fields by name, leaves out objects that are always empty, and takes null for text."""
    if kinds.is_struct(kind):
        fields = [(field.name, settled(field.type)) for field in kind]
        return pa.struct(
            sorted((pair for pair in fields if not _is_empty(pair[1])), key=lambda pair: pair[0])
        )
    if kinds.is_list(kind):
        return pa.list_(settled(kind.value_type))
    return kinds.STRING if kind == kinds.NULL else kind


def _is_empty(kind: pa.DataType) -> bool:
    return _is_empty(kind.value_type) if kinds.is_list(kind) else bool(kind == pa.struct([]))
