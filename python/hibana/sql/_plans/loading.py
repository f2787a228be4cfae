"""Plans that start from Python's objects, pandas, Arrow or a range."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import batched, pairwise
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from hibana.errors import InputError
from hibana.sql._compute import casts, kinds, objects
from hibana.sql._compute.bound import batch_of, only
from hibana.sql._compute.rules import Rules
from hibana.sql._ddl import parse_type
from hibana.sql._plans import batches
from hibana.sql._plans.batches import BATCH_ROWS, Batches, Rdd
from hibana.sql._plans.plan import Made, Plan
from hibana.sql._scope import Attribute
from hibana.sql.types import DataType, StructType

if TYPE_CHECKING:
    from hibana.sql.session import SparkSession

type Schema = DataType | str | Sequence[str] | None

_ROWS_TO_INFER = 100


def attributes_of(schema: StructType) -> list[Attribute]:
    return [Attribute(f.name, kinds.to_arrow(f.dataType), f.nullable) for f in schema]


def from_data(session: SparkSession, data: Any, schema: Schema, share: float | None) -> Plan:
    """An RDD's types come from its first rows, or from that `share` of all of them."""
    if "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame):
        columns = [_of_series(data.iloc[:, n]) for n in range(data.shape[1])]
        data = pa.table(columns, names=list(map(str, data.columns)))
    elif getattr(data, "ndim", None) in (1, 2) and hasattr(data, "dtype"):
        names = ["value"] if data.ndim == 1 else [f"_{n + 1}" for n in range(data.shape[1])]
        data = pa.table(list(data.T) if data.ndim == 2 else [data], names=names)
    if hasattr(data, "__arrow_c_stream__"):
        return _from_arrow(session, pa.table(data), schema)
    is_rdd = hasattr(data, "mapPartitions")
    rows: Any = data if is_rdd else list(data)
    if isinstance(schema, DataType | str):
        if not isinstance(kind := parse_type(schema), StructType):
            kind = StructType().add("value", kind)
            rows = rows.map(lambda value: (value,)) if is_rdd else [(value,) for value in rows]
        attributes = attributes_of(kind)
        fields = kind.names
    else:
        shown = rows
        if is_rdd:
            shown = rows.sample(False, share, 0).collect() if share else rows.take(_ROWS_TO_INFER)
        found = _inferred(shown, schema)
        attributes, fields = _named(found, schema), found.names
    convert = partial(_from_rows, attributes, fields)
    if is_rdd:
        rows = rows.map(objects.snapshot)
        return Plan(
            session, attributes, Made(lambda keys: rows.mapPartitions(convert), "Scan an RDD")
        )
    return _from_batches(session, attributes, list(convert(rows)))


def _of_series(series: Any) -> pa.Array:
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError) as error:
        raise InputError(
            f"column {series.name!r}: {error}; give its values one type, as with astype(str)"
        ) from None


def _inferred(rows: Sequence[Any], names: Sequence[str] | None) -> pa.DataType:
    if not rows:
        raise InputError("there are no rows to infer a schema from; give one, such as 'age int'")
    found = objects.infer_row(rows)
    for attribute in _named(found, names):
        if attribute.type == kinds.NULL:
            raise InputError(f"the column {attribute.name!r} shows no type; give a schema")
    return found


def _named(fields: Iterable[pa.Field], names: Sequence[str] | None) -> list[Attribute]:
    found, names = list(fields), list(names or ())
    if len(names) > len(found):
        raise InputError(f"there are {len(names)} names for {len(found)} columns")
    names += [field.name for field in found[len(names) :]]
    return [
        Attribute(name, kinds.held_as(field.type, name, kinds.TIMESTAMP), field.nullable)
        for name, field in zip(names, found, strict=True)
    ]


def _batch(
    attributes: Sequence[Attribute], columns: Sequence[pa.Array], rows: int
) -> pa.RecordBatch:
    for attribute, column in zip(attributes, columns, strict=True):
        if not attribute.nullable and column.null_count:
            raise InputError(f"the column {attribute.name!r} is not nullable, but holds None")
    return batch_of(dict(zip((a.key for a in attributes), columns, strict=True)), rows)


def _from_rows(
    attributes: Sequence[Attribute], fields: Sequence[str], rows: Iterable[Any]
) -> Iterator[pa.RecordBatch]:
    for chunk in batched(rows, BATCH_ROWS // 8, strict=False):
        pairs = zip(objects.columns_of(chunk, fields), attributes, strict=True)
        yield _batch(
            attributes, [objects.to_array(x, a.type, a.name) for x, a in pairs], len(chunk)
        )


def _from_arrow(session: SparkSession, table: pa.Table, schema: Schema) -> Plan:
    if isinstance(schema, DataType | str):
        kind = parse_type(schema)
        attributes = attributes_of(
            kind if isinstance(kind, StructType) else StructType().add("value", kind)
        )
    else:
        attributes = _named(table.schema, schema)
    rows = conformed(attributes, session.conf._rules(), table.to_batches(BATCH_ROWS), by_name=False)
    return _from_batches(session, attributes, list(rows))


def conformed(
    attributes: Sequence[Attribute], rules: Rules, rows: Batches, by_name: bool
) -> Iterator[pa.RecordBatch]:
    """Batches from elsewhere as this plan's. With `by_name`, their columns may be in any order."""
    names = [attribute.name for attribute in attributes]
    for batch in rows:
        if not isinstance(batch, pa.RecordBatch):
            raise TypeError(f"expected a pyarrow.RecordBatch, not a {type(batch).__name__}")
        if batch.num_columns != len(names):
            raise InputError(f"the columns {batch.schema.names} do not fit the schema's {names}")
        if by_name and names != batch.schema.names and sorted(names) == sorted(batch.schema.names):
            batch = batch.select(names)
        pairs = zip(batch.columns, attributes, strict=True)
        columns = [adopted(x, a, rules) for x, a in pairs]
        yield batches.copied(_batch(attributes, columns, len(batch)))


def adopted(values: pa.Array, attribute: Attribute, rules: Rules) -> pa.Array:
    """Any Arrow array as the attribute's column. A value that does not fit is an error."""
    held = values.cast(kinds.held_as(values.type, attribute.name), safe=False)
    cuts = kinds.is_integer(attribute.type) and (
        kinds.is_float(held.type) or kinds.is_decimal(held.type)
    )
    if cuts and len(broken := held.filter(pc.not_equal(pc.trunc(held), held))):
        raise InputError(
            f"column {attribute.name!r}: {broken[0]} is no whole number; correct the schema"
        )
    return casts.cast(held, attribute.type, replace(rules, ansi=True))


def _from_batches(
    session: SparkSession, attributes: list[Attribute], rows: list[pa.RecordBatch]
) -> Plan:
    context = session.sparkContext
    table = pa.Table.from_batches(rows or [batches.empty({a.key: a.type for a in attributes})])
    parts = max(context.defaultParallelism, table.nbytes >> 26)

    def build(keys: frozenset[str]) -> Rdd:
        shares = [
            [batches.pack(only(batch, keys)) for batch in table[begin:end].to_batches()]
            for begin, end in pairwise(n * len(table) // parts for n in range(parts + 1))
        ]
        return context.parallelize(shares, parts).flatMap(partial(map, batches.unpack))

    return Plan(session, attributes, Made(build, "Scan local rows"), table.nbytes)


def from_range(session: SparkSession, numbers: range, parts: int) -> Plan:
    column = Attribute("id", kinds.LONG, nullable=False)

    def count(share: range) -> Iterator[pa.RecordBatch]:
        for start in range(0, len(share), BATCH_ROWS):
            some = share[start : start + BATCH_ROWS]
            yield batch_of({column.key: pa.arange(some.start, some.stop, some.step)}, len(some))

    ends = pairwise(n * len(numbers) // parts for n in range(parts + 1))
    rdd = session.sparkContext.parallelize([numbers[a:b] for a, b in ends], parts).flatMap(count)
    return Plan(session, [column], Made(lambda keys: rdd, f"Scan {numbers}"), 8 * len(numbers))
