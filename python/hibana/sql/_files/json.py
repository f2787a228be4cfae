"""Planning the reading of JSON: its options, splits and columns."""

from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from hibana.errors import AnalysisException
from hibana.sql._files import scanning
from hibana.sql._files.blocks import Layout
from hibana.sql._files.fields import FieldSyntax
from hibana.sql._files.json_reader import JsonReader
from hibana.sql._files.json_types import merged, settled
from hibana.sql._files.listing import File
from hibana.sql._files.options import Options
from hibana.sql._plans.plan import Plan
from hibana.sql._scope import Attribute

if TYPE_CHECKING:
    from hibana.sql.session import SparkSession


def read_json(
    session: SparkSession, files: list[File], given: list[Attribute] | None, options: Options
) -> Plan:
    reader = JsonReader(
        Layout(options.text("encoding", "charset")),
        FieldSyntax(
            session.conf._rules(), options.text("dateFormat"), options.text("timestampFormat")
        ),
        options.flag("multiLine"),
        options.choice("mode", "failfast", "permissive", "dropmalformed"),
    )
    options.flag("inferSchema")  # Spark too infers it regardless.
    options.finish()
    splits, columns = reader.layout.splits(session, files, whole=reader.whole), given
    if columns is None:
        if not files:
            raise AnalysisException("there is no JSON file to take the columns from; give a schema")
        found = reduce(merged, scanning.in_tasks(session, splits).map(reader.infer).collect())
        columns = [Attribute(field.name, field.type) for field in settled(found)]
    reader = replace(reader, columns=scanning.stored(columns, files))
    return scanning.scan(session, files, splits, columns, given or (), reader.read)
