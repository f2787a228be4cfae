"""Reading CSV. Arrow parses each block. One that it refuses is gone through row by row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from hibana.sql._compute import kinds
from hibana.sql._compute.bound import batch_of
from hibana.sql._files.blocks import Block, Layout, count_lines
from hibana.sql._files.fields import FieldSyntax
from hibana.sql._files.scanning import Split
from hibana.sql._scope import Attribute

_LENIENT = "or pass mode='PERMISSIVE' or 'DROPMALFORMED'"


@dataclass(frozen=True)
class CsvReader:
    layout: Layout
    syntax: FieldSyntax
    header: bool
    mode: str
    null: str
    trims: Sequence[str]
    first: Sequence[str] = ()
    """The first row of the first file."""
    columns: Sequence[Attribute] = ()

    def names(self) -> list[str]:
        counts = Counter(name.lower() for name in self.first)
        return [
            f"_c{n}" if not self.header or name in ("", self.null)
            else f"{name}{n}" if counts[name.lower()] > 1
            else name
            for n, name in enumerate(self.first)
        ]  # fmt: skip

    def first_row(self, split: Split) -> tuple[Block, list[str]] | None:
        for block in self.layout.blocks(split, 1 << 16):
            if found := self._take_row(block):
                return found[0], found[1]
        return None

    def _take_row(self, block: Block) -> tuple[Block, list[str], Block] | None:
        """The first row, its fields, and the rest of the block."""
        blank = re.match(rb"(?: *(?:\r\n?|\n))*", block.data)
        start = blank.end() if blank else 0
        data = block.data[start:]
        end = replace(self.layout, escape="", comment="").cut(data, 0, whole=True)[0] or 0
        row = block._replace(data=data[:end], skipped=count_lines(block.data[:start]))
        for _, fields in self._rows(row):
            if long := self.layout.long_separator:
                fields = [field.replace(self.layout.separator, long) for field in fields]
            for trim in self.trims:
                fields = pc.call_function(trim, [pa.array(fields)]).to_pylist()
            return (
                row,
                fields,
                row._replace(data=data[end:], skipped=row.skipped + count_lines(row.data)),
            )
        return None

    def _blocks(self, split: Split) -> Iterator[tuple[Block, list[str]]]:
        """Blocks without the header, each with the keys of its columns in their order."""
        keys = [column.key for column in self.columns]
        if self.header and (found := self.first_row(replace(split, begin=0))):
            row, names = found
            if names != self.first:
                if sorted(names) != sorted(set(self.first)) or len(names) != len(keys):
                    raise row.error(
                        0, f"the header is {names}, but the first file's is {self.first}"
                    )
                keys = [keys[self.first.index(name)] for name in names]
        pending = self.header and not split.begin
        for block in self.layout.blocks(split):
            if pending and (taken := self._take_row(block)):
                block, pending = taken[2], False
            if block.data and not block.data.isspace():
                yield block, keys

    def infer(self, splits: Sequence[Split]) -> list[pa.DataType]:
        found = {column.key: kinds.NULL for column in self.columns}
        for block, keys in (pair for split in splits for pair in self._blocks(split)):
            open_ = [key for key, kind in found.items() if kind != kinds.STRING]
            if not open_:
                break
            texts = self._texts(block, keys, open_)
            found |= {key: self.syntax.widened(found[key], texts.column(key)) for key in open_}
        return list(found.values())

    def read(self, wanted: Sequence[Attribute], split: Split) -> Iterator[pa.RecordBatch]:
        # Which rows are dropped must not depend on the columns that a job happens to need.
        wanted = self.columns if self.mode == "dropmalformed" else wanted
        for block, keys in self._blocks(split):
            yield self._typed(block, keys, wanted)

    def _typed(self, block: Block, keys: list[str], wanted: Sequence[Attribute]) -> pa.RecordBatch:
        direct = {
            a.key: a.type for a in wanted if kinds.is_integer(a.type) or kinds.is_float(a.type)
        }
        batch = self._texts(block, keys, [a.key for a in wanted], direct)
        columns, bad = {}, pa.repeat(False, len(batch))
        for column in wanted:
            columns[column.key] = texts = batch.column(column.key)
            if texts.type == column.type:
                continue
            columns[column.key] = values = self.syntax.parse(texts, column.type)
            if values.null_count > texts.null_count:
                bad = pc.or_(bad, pc.and_(values.is_null(), texts.is_valid()))
                if self.mode == "failfast":
                    row = pc.index(bad, True).as_py()
                    value = f"{texts[row].as_py()!r:.80} is no {kinds.name_of(column.type)}"
                    problem = (
                        f"column {column.name!r}: {value}; correct it or the schema, {_LENIENT}"
                    )
                    raise block.error([line for line, _ in self._rows(block)][row], problem)
        batch = batch_of(columns, len(batch))
        return batch.filter(pc.invert(bad)) if self.mode == "dropmalformed" else batch

    def _texts(
        self,
        block: Block,
        keys: list[str],
        wanted: list[str],
        direct: dict[str, pa.DataType] | None = None,
    ) -> pa.RecordBatch:
        """The fields as text, but perhaps those of `direct` as numbers already."""
        for types in (direct, {}) if direct else ({},):
            with suppress(pa.ArrowInvalid):
                return self._tidied(self._by_arrow(block, keys, wanted or keys[:1], types))
        rows = list(self._fitted(block, len(keys)))
        columns = {
            key: pa.array([row[n] for row in rows], kinds.STRING) for n, key in enumerate(keys)
        }
        return self._tidied(batch_of(columns, len(rows)), nulls=True)

    def _tidied(self, batch: pa.RecordBatch, nulls: bool = False) -> pa.RecordBatch:
        def tidied(texts: pa.Array) -> pa.Array:
            if texts.type != kinds.STRING:
                return texts
            if long := self.layout.long_separator:
                texts = pc.replace_substring(texts, self.layout.separator, long)
            for trim in self.trims:
                texts = pc.call_function(trim, [texts])
            return pc.if_else(pc.is_in(texts, pa.array(["", self.null])), None, texts)

        if not (nulls or self.trims or self.layout.long_separator):
            return batch
        return pa.record_batch(list(map(tidied, batch.columns)), names=batch.schema.names)

    def _by_arrow(
        self, block: Block, keys: list[str], wanted: list[str], types: dict[str, pa.DataType]
    ) -> pa.RecordBatch:
        table = arrow_csv.read_csv(
            pa.py_buffer(block.data),
            arrow_csv.ReadOptions(
                use_threads=False, block_size=len(block.data) + 1, column_names=keys
            ),
            arrow_csv.ParseOptions(
                delimiter=self.layout.separator,
                quote_char=self.layout.quote or False,
                newlines_in_values=True,
            ),
            arrow_csv.ConvertOptions(
                column_types=types,
                default_column_type=kinds.STRING,
                include_columns=wanted,
                null_values=["", self.null],
                strings_can_be_null=True,
            ),
        )
        return batch_of({key: table[key].combine_chunks() for key in wanted}, len(table))

    def _rows(self, block: Block) -> Iterator[tuple[int, list[str]]]:
        """Each row, after the number of lines before it."""
        csv.field_size_limit(max(csv.field_size_limit(), len(block.data)))
        quoting: dict[str, Any] = (
            {"quotechar": self.layout.quote} if self.layout.quote else {"quoting": csv.QUOTE_NONE}
        )
        lines = io.StringIO(block.text(), newline="").readlines()
        rows, start = csv.reader(lines, delimiter=self.layout.separator, **quoting), 0
        for fields in rows:
            if len(fields) > 1 or (fields and (len(self.columns) == 1 or lines[start].strip())):
                yield start, fields
            start = rows.line_num

    def _fitted(self, block: Block, width: int) -> Iterator[list[str]]:
        for line, fields in self._rows(block):
            if len(fields) < width or any(fields[width:]):
                if self.mode == "failfast":
                    cure = (
                        "fill in the others"
                        if len(fields) < width
                        else "quote any that holds the separator"
                    )
                    problem = f"the row has {len(fields)} fields, not {width}; {cure}, {_LENIENT}"
                    raise block.error(line, problem)
                if self.mode == "dropmalformed":
                    continue
            yield fields + [""] * (width - len(fields))
