"""Reading Parquet, by row group and only the columns that are needed."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from hibana._native import storage
from hibana._paths import RemoteFile
from hibana.errors import AnalysisException, InputError
from hibana.sql._compute import kinds
from hibana.sql._compute.bound import batch_of
from hibana.sql._compute.rules import Rules
from hibana.sql._files import scanning
from hibana.sql._files.listing import File
from hibana.sql._files.options import Options
from hibana.sql._files.scanning import Split
from hibana.sql._plans.batches import BATCH_ROWS
from hibana.sql._plans.loading import adopted
from hibana.sql._plans.plan import Plan
from hibana.sql._scope import Attribute
from hibana.sql._unsupported import unsupported

if TYPE_CHECKING:
    from hibana.sql.session import SparkSession

_SPARKS_NOTE = b"org.apache.spark.sql.parquet.row.metadata"


@contextmanager
def _opened(file: File) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(
            RemoteFile(file.path) if storage.is_remote(file.path) else file.path,
            coerce_int96_timestamp_unit="us",
            page_checksum_verification=True,
            pre_buffer=False,
        ) as parquet:
            yield parquet
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file.name}: cannot be read as Parquet: {error}") from None


def read_parquet(
    session: SparkSession, files: list[File], given: list[Attribute] | None, options: Options
) -> Plan:
    options.flag("mergeSchema")  # The columns of all files are always merged.
    options.finish()
    if not files and given is None:
        raise AnalysisException("there is no Parquet file to take the columns from; give a schema")
    splits: list[Split] = []
    found: dict[str, Attribute] = {}
    for file in files:
        with _opened(file) as parquet:
            groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
            splits += [Split(file, n, n + 1, _size(group)) for n, group in enumerate(groups)]
            if given is None:
                _refuse_intervals(parquet, file)
                _merge(found, _types(parquet, parquet.schema_arrow.names), file)
    columns = list(found.values()) if given is None else given
    return scanning.scan(
        session, files, splits, columns, given or (), partial(_read, session.conf._rules())
    )


def _refuse_intervals(parquet: pq.ParquetFile, file: File) -> None:
    """Spark stores one as a plain integer, and only its note on the file says what that is."""
    note = (parquet.metadata.metadata or {}).get(_SPARKS_NOTE, b"")
    if b'"interval ' not in note:
        return
    try:
        found = [(f["name"], x) for f in json.loads(note)["fields"] for x in _leaf_types(f["type"])]
    except ValueError, LookupError, TypeError, RecursionError:
        raise InputError(f"{file.name}: Spark's note of the columns' types is damaged") from None
    for name, kind in found:
        if kind.startswith("interval "):
            unit = (
                "int for months" if "year" in kind or "month" in kind else "long for microseconds"
            )
            raise unsupported(
                f"the type {kind} of the column {name!r} in {file.name}",
                f"give a schema without the column, or with {unit}",
            )


def _leaf_types(kind: Any) -> Iterator[str]:
    if isinstance(kind, str):
        yield kind
        return
    inner = [kind[key] for key in ("elementType", "keyType", "valueType", "sqlType") if key in kind]
    for each in (*inner, *(field["type"] for field in kind.get("fields", ()))):
        yield from _leaf_types(each)


def _size(group: pq.RowGroupMetaData) -> int:
    """Encodings can make a value smaller than a byte in the file, but not in memory."""
    return max(int(group.total_byte_size), 8 * int(group.num_rows) * int(group.num_columns))


def _types(parquet: pq.ParquetFile, names: Sequence[str]) -> dict[str, pa.DataType]:
    # Spark's INT96 timestamps are instants, though Arrow gives them no zone.
    old = {leaf.path.split(".")[0] for leaf in parquet.schema if leaf.physical_type == "INT96"}
    return {
        field.name: kinds.held_as(
            field.type, field.name, kinds.TIMESTAMP if field.name in old else kinds.WALL_TIME
        )
        for field in parquet.schema_arrow
        if field.name in names
    }


def columns_of(file: File) -> list[Attribute]:
    with _opened(file) as parquet:
        return [Attribute(*pair) for pair in _types(parquet, parquet.schema_arrow.names).items()]


def can_merge(a: pa.DataType, b: pa.DataType) -> bool:
    """Whether a column may be of one type in one file and of the other in the next."""
    return a == b or kinds.NULL in (a, b) or (kinds.is_number(a) and kinds.is_number(b))


def _merge(found: dict[str, Attribute], types: dict[str, pa.DataType], file: File) -> None:
    if len({name.lower() for name in types}) < len(types):
        raise InputError(f"{file.name}: the names of two columns differ only in case")
    for name, kind in types.items():
        known = found.setdefault(name.lower(), Attribute(name, kind))
        if known.type == kind:
            continue
        if not can_merge(known.type, kind):
            both = f"{kinds.name_of(kind)}, but {kinds.name_of(known.type)} in an earlier file"
            raise InputError(f"{file.name}: the column {name!r} is {both}; give a schema")
        found[name.lower()] = Attribute(known.name, kinds.common(known.type, kind))


def _read(rules: Rules, wanted: Sequence[Attribute], split: Split) -> Iterator[pa.RecordBatch]:
    with _opened(split.file) as parquet:
        spelt = {name.lower(): name for name in parquet.schema_arrow.names}
        names = {a.key: spelt[a.name.lower()] for a in wanted if a.name.lower() in spelt}
        types = _types(parquet, list(names.values()))
        for batch in parquet.iter_batches(
            BATCH_ROWS, [split.begin], list(types), use_threads=False
        ):
            columns = {a.key: pa.nulls(len(batch), a.type) for a in wanted if a.key not in names}
            for column in (a for a in wanted if a.key in names):
                values = batch.column(names[column.key]).cast(types[names[column.key]], safe=False)
                columns[column.key] = adopted(values, column, rules)
            yield batch_of(columns, len(batch))
