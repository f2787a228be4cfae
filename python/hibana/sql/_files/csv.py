"""Planning the reading of CSV: its options, splits and columns."""

from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from hibana.errors import AnalysisException
from hibana.sql._compute import kinds
from hibana.sql._files import scanning, separators
from hibana.sql._files.blocks import Block, Layout
from hibana.sql._files.csv_reader import CsvReader
from hibana.sql._files.fields import FieldSyntax, widest
from hibana.sql._files.listing import File
from hibana.sql._files.options import Options
from hibana.sql._plans.plan import Plan
from hibana.sql._scope import Attribute

if TYPE_CHECKING:
    from hibana.sql.session import SparkSession


def layout_of(options: Options) -> Layout:
    separator, quote = options.separator(), options.character("quote")
    long_separator = separator if separator and len(separator.encode()) > 1 else ""
    return Layout(
        options.text("encoding", "charset"),
        separators.STAND_IN if long_separator else separator or ",",
        '"' if quote is None else quote,
        options.character("escape"),
        options.character("comment") or "",
        options.flag("ignoreLeadingWhiteSpace"),
        long_separator,
    )


def read_csv(
    session: SparkSession, files: list[File], given: list[Attribute] | None, options: Options
) -> Plan:
    layout = layout_of(options)
    trims = [layout.trim, options.flag("ignoreTrailingWhiteSpace")]
    reader = CsvReader(
        layout,
        FieldSyntax(
            session.conf._rules(), options.text("dateFormat"), options.text("timestampFormat")
        ),
        options.flag("header"),
        options.choice("mode", "failfast", "permissive", "dropmalformed"),
        options.text("nullValue") or "",
        [f"utf8_{side}trim_whitespace" for side, wanted in zip("lr", trims, strict=True) if wanted],
    )
    infers = options.flag("inferSchema")
    options.flag("multiLine")  # Line breaks in quotes are always read.
    options.finish()
    splits = layout.splits(session, files)
    first = next(
        filter(None, (reader.first_row(split) for split in splits if not split.begin)), None
    )
    if first and options.separator() is None and (given is None or len(given) > 1):
        _check_separator(*first)
    if first and reader.header and given is None:
        _check_title(*first)
    reader = replace(reader, first=first[1] if first else [])
    if given is not None:
        columns = scanning.stored(given, files)
        if first and reader.header:
            _check_order(*first, columns)
    elif not files:
        raise AnalysisException("there is no CSV file to take the columns from; give a schema")
    else:
        columns = [Attribute(name, kinds.STRING) for name in reader.names()]
    for column in columns:
        if kinds.is_nested(column.type):
            raise AnalysisException(
                f"CSV cannot hold the {kinds.name_of(column.type)} {column.name!r}"
            )
    reader = replace(reader, columns=columns)
    if infers and given is None:
        found = zip(*scanning.in_tasks(session, splits).map(reader.infer).collect(), strict=True)
        types = (reduce(widest, column) for column in found)
        columns = [
            replace(a, type=kinds.STRING if x == kinds.NULL else x)
            for a, x in zip(columns, types, strict=True)
        ]
        reader = replace(reader, columns=columns)
    return scanning.scan(session, files, splits, columns, given or (), reader.read)


def _check_order(block: Block, header: list[str], columns: list[Attribute]) -> None:
    """A schema goes by position, which for the header's own names in another order is a slip."""
    found, given = [name.lower() for name in header], [column.name.lower() for column in columns]
    if found != given and sorted(found) == sorted(given):
        raise block.error(0, f"the header is {header}; give the schema's columns in that order")


def _check_title(block: Block, fields: list[str]) -> None:
    if fields[0] and len(fields) > 2 and not any(fields[1:]):
        raise block.error(0, "the row looks like a title; remove the rows above the header")


def _check_separator(block: Block, fields: list[str]) -> None:
    if len(fields) == 1 and (others := [mark for mark in ";\t|" if mark in fields[0]]):
        problem = (
            f"the row has no comma; pass sep={others[0]!r}, or sep=',' to keep it in one column"
        )
        raise block.error(0, problem)
