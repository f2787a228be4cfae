"""Reading JSON lines. Arrow parses each block. One that it refuses goes through Python's `json`."""

import base64
import decimal
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.json as arrow_json

from hibana.sql._compute import kinds
from hibana.sql._compute.bound import batch_of
from hibana.sql._compute.objects import to_array
from hibana.sql._files.blocks import Block, Layout
from hibana.sql._files.fields import FieldSyntax
from hibana.sql._files.json_types import from_arrow, merged, type_of
from hibana.sql._files.scanning import Split
from hibana.sql._scope import Attribute

_NOT_FINITE = ("NaN", "Infinity", "-Infinity", "+Infinity")


@dataclass(frozen=True)
class JsonReader:
    layout: Layout
    syntax: FieldSyntax
    whole: bool
    """Whether a file is one value over several lines."""
    mode: str
    columns: Sequence[Attribute] = ()

    def _blocks(self, split: Split) -> Iterator[Block]:
        blocks = self.layout.blocks(split)
        if self.whole and (held := list(blocks)):
            blocks = iter([held[0]._replace(data=b"".join(block.data for block in held))])
        return (block for block in blocks if not block.data.isspace())

    def _by_arrow(self, block: Block, schema: pa.Schema | None) -> pa.Table:
        spare = "infer" if schema is None else "ignore"
        table = arrow_json.read_json(
            pa.py_buffer(block.data),
            arrow_json.ReadOptions(use_threads=False, block_size=len(block.data) + 1),
            arrow_json.ParseOptions(
                schema, newlines_in_values=True, unexpected_field_behavior=spare
            ),
        )
        table.validate(full=True)
        return table

    def infer(self, splits: Sequence[Split]) -> pa.DataType:
        found = pa.struct([])
        for block in (block for split in splits for block in self._blocks(split)):
            with suppress(pa.ArrowInvalid):
                found = merged(found, from_arrow(self._by_arrow(block, None)))
                continue
            for _, row in self._rows(block):
                found = merged(found, type_of(row))
        return found

    def read(self, wanted: Sequence[Attribute], split: Split) -> Iterator[pa.RecordBatch]:
        # Which rows are dropped must not depend on the columns that a job happens to need.
        wanted = self.columns if self.mode == "dropmalformed" else wanted
        # A column of dates or times is read as text, and parsed at once.
        types = [(a.name, kinds.STRING if kinds.is_time(a.type) else a.type) for a in wanted]
        direct = all(self._is_direct(kind) for _, kind in types)
        for block in self._blocks(split):
            batch = (
                self._direct(block, wanted, pa.schema(types or [("", kinds.NULL)]))
                if direct
                else None
            )
            if batch is not None:
                yield batch
                continue
            rows = list(self._fitted(block, wanted))
            columns = {
                a.key: to_array([row[n] for row in rows], a.type, a.name)
                for n, a in enumerate(wanted)
            }
            yield batch_of(columns, len(rows))

    def _direct(
        self, block: Block, wanted: Sequence[Attribute], schema: pa.Schema
    ) -> pa.RecordBatch | None:
        try:
            table = self._by_arrow(block, schema)
        except pa.ArrowInvalid, pa.ArrowNotImplementedError:
            return None
        columns = {}
        for column in wanted:
            columns[column.key] = found = table[column.name].combine_chunks()
            if found.type != column.type:
                columns[column.key] = self.syntax.parse(found, column.type)
                if columns[column.key].null_count > found.null_count:
                    return None
        return batch_of(columns, len(table))

    def _is_direct(self, kind: pa.DataType) -> bool:
        """Whether Arrow reads this type as Spark does, if it reads it at all."""
        if kinds.is_list(kind) or kinds.is_struct(kind):
            return all(self._is_direct(kind.field(n).type) for n in range(kind.num_fields))
        return not (kinds.is_time(kind) or kinds.is_map(kind) or kind == kinds.BINARY)

    def _rows(self, block: Block) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each object, after the number of lines before it."""
        text = block.text()
        for line, part in enumerate([text] if self.whole else re.split(r"\r\n?|\n", text)):
            if not part.strip():
                continue
            try:
                value = json.loads(part, parse_float=decimal.Decimal)
                rows = value if isinstance(value, list) else [value]
                if not all(isinstance(row, dict) for row in rows):
                    raise json.JSONDecodeError("Expecting an object", part, 0)
            except (ValueError, RecursionError) as error:
                if self.mode == "failfast":
                    cure = "" if self.whole else "; if a value spans lines, pass multiLine=True"
                    problem = f"the text is not JSON: {getattr(error, 'msg', error)}{cure}"
                    raise block.error(line + getattr(error, "lineno", 1) - 1, problem) from None
                rows = [{}] if self.mode == "permissive" else []
            yield from ((line, row) for row in rows)

    def _fitted(self, block: Block, wanted: Sequence[Attribute]) -> Iterator[list[Any]]:
        for line, row in self._rows(block):
            values, bad = [], False
            for column in wanted:
                try:
                    values.append(self._value(row.get(column.name), column.type))
                except ValueError:
                    if self.mode == "failfast":
                        value = f"{_spelt(row[column.name]):.80} is no {kinds.name_of(column.type)}"
                        problem = f"column {column.name!r}: {value}; correct it or the schema"
                        raise block.error(line, problem) from None
                    values.append(None)
                    bad = True
            if not bad or self.mode == "permissive":
                yield values

    def _value(self, value: Any, kind: pa.DataType) -> Any:
        """Raises `ValueError` if it is no value of the type."""
        if value is None:
            return None
        if kind == kinds.STRING:
            return (
                value.encode(errors="replace").decode() if isinstance(value, str) else _spelt(value)
            )
        match value:
            case dict() if kinds.is_struct(kind):
                return [self._value(value.get(field.name), field.type) for field in kind]
            case dict() if kinds.is_map(kind):
                return {
                    self._text(k, kind.key_type): self._value(x, kind.item_type)
                    for k, x in value.items()
                }
            case list() if kinds.is_list(kind):
                return [self._value(item, kind.value_type) for item in value]
            case bool():
                if kind == kinds.BOOLEAN:
                    return value
            case int() if (
                kinds.is_integer(kind) and (value ^ value >> 64).bit_length() < kind.bit_width
            ):
                return value
            case int() | float() | decimal.Decimal() if kinds.is_float(kind):
                return float(value)
            case int() | decimal.Decimal() | str() if kinds.is_decimal(kind):
                return self._text(str(value), kind)
            case str() if kind == kinds.BINARY:
                return base64.b64decode(value, validate=True)
            case str() if kinds.is_time(kind) or (kinds.is_float(kind) and value in _NOT_FINITE):
                return self._text(value, kind)
        raise ValueError(value)

    def _text(self, text: str, kind: pa.DataType) -> Any:
        if (value := self.syntax.parse(pa.array([text]), kind)[0].as_py()) is None:
            raise ValueError(text)
        return value


def _spelt(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=float)
