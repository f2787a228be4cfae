"""The one Arrow type that holds each of Spark's, and the type at which two of them meet."""

import pyarrow as pa

from hibana.errors import AnalysisException
from hibana.sql import types
from hibana.sql._unsupported import unsupported

NULL, BOOLEAN, STRING, BINARY = pa.null(), pa.bool_(), pa.string(), pa.binary()
INT, LONG, FLOAT, DOUBLE = pa.int32(), pa.int64(), pa.float32(), pa.float64()
DATE, TIMESTAMP, WALL_TIME = pa.date32(), pa.timestamp("us", "UTC"), pa.timestamp("us")
MOST_DIGITS = 38

SIMPLE: dict[types.DataType, pa.DataType] = {
    types.NullType(): NULL,
    types.BooleanType(): BOOLEAN,
    types.ByteType(): pa.int8(),
    types.ShortType(): pa.int16(),
    types.IntegerType(): INT,
    types.LongType(): LONG,
    types.FloatType(): FLOAT,
    types.DoubleType(): DOUBLE,
    types.StringType(): STRING,
    types.BinaryType(): BINARY,
    types.DateType(): DATE,
    types.TimestampType(): TIMESTAMP,
    types.TimestampNTZType(): WALL_TIME,
}
_SPARK = {arrow: spark for spark, arrow in SIMPLE.items()}
_HELD_AS = {
    pa.uint8(): pa.int16(),
    pa.uint16(): INT,
    pa.uint32(): LONG,
    pa.uint64(): pa.decimal128(20),
    pa.float16(): FLOAT,
    pa.large_string(): STRING,
    pa.string_view(): STRING,
    pa.large_binary(): BINARY,
    pa.binary_view(): BINARY,
    pa.date64(): DATE,
}

is_integer, is_float, is_decimal = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal
is_list, is_struct, is_map = pa.types.is_list, pa.types.is_struct, pa.types.is_map
is_nested, is_time = pa.types.is_nested, pa.types.is_temporal


def is_number(kind: pa.DataType) -> bool:
    return bool(is_integer(kind) or is_float(kind) or is_decimal(kind))


def to_arrow(kind: types.DataType) -> pa.DataType:
    match kind:
        case types.DecimalType(precision, scale):
            return pa.decimal128(precision, scale)
        case types.ArrayType(element):
            return pa.list_(to_arrow(element))
        case types.MapType(key, value):
            return pa.map_(to_arrow(key), to_arrow(value))
        case types.StructType():
            return pa.struct([(field.name, to_arrow(field.dataType)) for field in kind])
    return SIMPLE[kind]


def to_spark(kind: pa.DataType) -> types.DataType:
    if is_decimal(kind):
        return types.DecimalType(kind.precision, kind.scale)
    if is_list(kind):
        return types.ArrayType(to_spark(kind.value_type))
    if is_map(kind):
        return types.MapType(to_spark(kind.key_type), to_spark(kind.item_type))
    if is_struct(kind):
        return types.StructType([types.StructField(f.name, to_spark(f.type)) for f in kind])
    return type(_SPARK[kind])()


def name_of(kind: pa.DataType) -> str:
    return to_spark(kind).simpleString()


def held_as(kind: pa.DataType, column: str, naive: pa.DataType = WALL_TIME) -> pa.DataType:
    """The type of a column for any Arrow type. `naive` is for timestamps without a zone."""
    if pa.types.is_dictionary(kind):
        return held_as(kind.value_type, column, naive)
    if isinstance(kind, pa.BaseExtensionType):
        return held_as(kind.storage_type, column, naive)
    if is_map(kind):
        return pa.map_(*(held_as(part, column, naive) for part in (kind.key_type, kind.item_type)))
    if is_struct(kind):
        return pa.struct([(field.name, held_as(field.type, column, naive)) for field in kind])
    if is_nested(kind) and hasattr(kind, "value_type"):
        return pa.list_(held_as(kind.value_type, column, naive))
    if pa.types.is_timestamp(kind):
        return TIMESTAMP if kind.tz else naive
    if is_decimal(kind) and kind.precision <= MOST_DIGITS:
        return pa.decimal128(kind.precision, kind.scale)
    if pa.types.is_fixed_size_binary(kind):
        return BINARY
    if kind not in _SPARK and kind not in _HELD_AS:
        raise unsupported(f"the type {kind} of the column {column!r}")
    return _HELD_AS.get(kind, kind)


def as_decimal(kind: pa.DataType) -> pa.DataType:
    """A decimal type that holds every value of an integer or decimal type."""
    return kind if is_decimal(kind) else pa.decimal128({1: 3, 2: 5, 4: 10, 8: 20}[kind.byte_width])


def common(a: pa.DataType, b: pa.DataType, ansi: bool = True) -> pa.DataType:
    """The type of a column that holds values of both."""
    if b in (a, NULL):
        return a
    if a == NULL:
        return b
    if is_number(a) and is_number(b):
        return _common_number(a, b, ansi)
    if is_time(a) and is_time(b):
        return TIMESTAMP if TIMESTAMP in (a, b) else WALL_TIME
    if STRING in (a, b) and not is_nested(other := a if b == STRING else b):
        if not ansi:
            return STRING
        return LONG if is_integer(other) else DOUBLE if is_number(other) else other
    if is_list(a) and is_list(b):
        return pa.list_(common(a.value_type, b.value_type, ansi))
    if is_struct(a) and is_struct(b) and len(a) == len(b):
        pairs = zip(a, b, strict=True)
        if [name.lower() for name in a.names] == [name.lower() for name in b.names]:
            return pa.struct([(x.name, common(x.type, y.type, ansi)) for x, y in pairs])
    raise AnalysisException(f"the types {name_of(a)} and {name_of(b)} do not match; cast one")


def _common_number(a: pa.DataType, b: pa.DataType, ansi: bool) -> pa.DataType:
    if is_integer(a) and is_integer(b):
        return max(a, b, key=lambda kind: kind.bit_width)
    if is_float(a) or is_float(b):
        return FLOAT if not ansi and FLOAT in (a, b) and any(map(is_integer, (a, b))) else DOUBLE
    a, b = as_decimal(a), as_decimal(b)
    whole = max(a.precision - a.scale, b.precision - b.scale)
    scale = min(max(a.scale, b.scale), MOST_DIGITS - whole)
    return pa.decimal128(whole + scale, scale)
