"""Writing batches as one file of each format."""

from collections.abc import Buffer, Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from hibana._native import frames
from hibana._paths import arrow_sink
from hibana.errors import AnalysisException
from hibana.sql._compute import kinds
from hibana.sql._compute.arrays import bytes_of, holds_any, joined
from hibana.sql._compute.patterns import format_times
from hibana.sql._compute.rules import Rules
from hibana.sql._compute.text import to_file_text, to_json
from hibana.sql._files.options import Options
from hibana.sql._plans.batches import slices

type Write = Callable[[pa.RecordBatch], object]
type Output = Callable[[Buffer], object]
type Spell = Callable[[pa.RecordBatch], Buffer]
"""Gives the lines of a batch."""


@dataclass(frozen=True)
class Format:
    suffix: str
    open: Callable[[str], AbstractContextManager[Write]]


def _ended(lines: pa.Array) -> Buffer:
    return bytes_of(joined(lines, "\n"))


@contextmanager
def _as_standard(separator: str, write: Output) -> Iterator[Output]:
    """Keeps a file of CSV from passing for Spark's."""
    csv = frames.StandardCsv(separator)
    yield lambda rows: [write(piece) for piece in csv.write(np.frombuffer(rows, np.uint8))]
    write(csv.take_held())


def _lines(
    name: str,
    options: Options,
    spell: Spell,
    header: bytes = b"",
    through: Callable[[Output], AbstractContextManager[Output]] = nullcontext,
) -> Format:
    gzip = options.choice("compression", "none", "uncompressed", "gzip") == "gzip"
    options.choice("encoding", "utf-8", "utf8")

    @contextmanager
    def open_(path: str) -> Iterator[Write]:
        with (
            arrow_sink(path) as sink,
            pa.output_stream(sink, "gzip" if gzip else None) as stream,
            through(stream.write) as write,
        ):
            write(header)
            yield lambda batch: [write(spell(part)) for part in slices(batch)]

    return Format(f".{name}{'.gz' * gzip}", open_)


def csv_format(schema: pa.Schema, options: Options, rules: Rules) -> Format:
    for field in schema:
        if kinds.is_nested(field.type) or field.type == kinds.BINARY:
            kind = kinds.name_of(field.type)
            raise AnalysisException(f"CSV cannot hold the {kind} {field.name!r}; cast it to string")
    separator, quote = (
        options.character("sep", "delimiter") or ",",
        options.character("quote") or '"',
    )
    escape, always = options.character("escape") or quote, options.flag("quoteAll")
    null = options.text("nullValue") or (quote * 2 if len(schema) == 1 else "")
    patterns = {
        kinds.DATE: options.text("dateFormat"),
        kinds.TIMESTAMP: options.text("timestampFormat"),
    }
    special = f"{separator}{quote}\r\n".encode()
    signs = special + b'"\xef'  # The last begins a byte-order mark.

    def text_of(values: pa.Array) -> pa.Array:
        pattern = patterns.get(values.type)
        return format_times(values, pattern, rules) if pattern else to_file_text(values, rules)

    def quoted(texts: pa.Array) -> pa.Array:
        marks = "".join(f"\\x{byte:02x}" for byte in special)
        needy = True if always else pc.match_substring_regex(texts, f"^$|^\ufeff|[{marks}]")
        inner = texts if escape == quote else pc.replace_substring(texts, escape, escape * 2)
        inner = pc.replace_substring(inner, quote, escape + quote)
        return pc.if_else(needy, joined(quote, inner, quote), texts)

    def spell(columns: Sequence[pa.Array]) -> Buffer:
        texts = list(map(text_of, columns))
        odd = [always or holds_any(x, signs) or pc.equal(x, "").true_count for x in texts]
        if any(odd) or '"' in null:
            fields = (quoted(x) if needy else x for x, needy in zip(texts, odd, strict=True))
            return _ended(
                pc.binary_join_element_wise(*(x.fill_null(null) for x in fields), separator)
            )
        # Arrow's writer is quicker, but quotes either all text or none.
        plain = arrow_csv.WriteOptions(
            include_header=False, delimiter=separator, null_string=null, quoting_style="none"
        )
        arrow_csv.write_csv(
            pa.table(texts, names=schema.names), sink := pa.BufferOutputStream(), plain
        )
        return memoryview(sink.getvalue())

    header = bytes(spell([pa.array([name]) for name in schema.names])) * options.flag("header")
    is_standard = quote == escape == '"' and not always
    through = partial(_as_standard, separator) if is_standard else nullcontext
    return _lines("csv", options, lambda batch: spell(batch.columns), header, through)


def json_format(schema: pa.Schema, options: Options, rules: Rules) -> Format:
    omits = options.flag("ignoreNullFields", True)
    return _lines(
        "json", options, lambda batch: _ended(to_json(batch.to_struct_array(), rules, omits))
    )


def text_format(schema: pa.Schema, options: Options, rules: Rules) -> Format:
    if schema.types != [kinds.STRING]:
        raise AnalysisException("a text file takes one column, of the type string")
    return _lines("txt", options, lambda batch: _ended(batch.column(0).fill_null("")))


def parquet_format(schema: pa.Schema, options: Options, rules: Rules) -> Format:
    for field in schema:
        if field.type == kinds.NULL:
            raise AnalysisException(f"the column {field.name!r} has no type; cast it")
    codec = options.choice("compression", "snappy", "zstd", "gzip", "lz4", "none", "uncompressed")
    codec = codec.replace("uncompressed", "none")
    return Format(f".{codec}.parquet".removeprefix(".none"), partial(_open_parquet, schema, codec))


@contextmanager
def _open_parquet(schema: pa.Schema, codec: str, path: str) -> Iterator[Write]:
    import pyarrow.parquet as pq

    with (
        arrow_sink(path) as sink,
        pq.ParquetWriter(sink, schema, compression=codec, write_page_checksum=True) as writer,
    ):
        yield writer.write_batch


FORMATS = {"csv": csv_format, "json": json_format, "text": text_format, "parquet": parquet_format}
