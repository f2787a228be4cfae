"""Whether a DataFrame can be added to a folder, and both still be read."""

import re
from collections.abc import Sequence

from hibana.errors import AnalysisException
from hibana.sql._compute import kinds
from hibana.sql._compute.rules import Rules
from hibana.sql._files import csv
from hibana.sql._files.blocks import END
from hibana.sql._files.csv_reader import CsvReader
from hibana.sql._files.fields import FieldSyntax
from hibana.sql._files.listing import File, list_files
from hibana.sql._files.options import Options
from hibana.sql._files.scanning import Split
from hibana.sql._scope import Attribute
lazy from hibana.sql._files import parquet

_SUFFIX = re.compile(r"\.(csv|json|parquet|txt)(\.gz|\.zst)?$")


def check_append(
    path: str,
    kind: str,
    options: Options,
    columns: Sequence[Attribute],
    folders: Sequence[Attribute],
) -> None:
    files = list_files([path], None)
    if not files:
        return
    old, new = list(files[0].folders), [attribute.name for attribute in folders]
    if old != new:
        raise AnalysisException(
            f"{path}: was saved with partitionBy({old}), not {new}; append likewise"
        )
    for file in files:
        if (found := _SUFFIX.search(file.name)) and found[1].replace("txt", "text") != kind:
            raise _misfit(file, f"is not {kind}")
    if kind == "parquet":
        _check_types(files, columns)
    elif kind == "csv":
        _check_fields(files, options, [column.name for column in columns])


def _misfit(file: File, problem: str) -> AnalysisException:
    return AnalysisException(f"{file.name}: {problem}; append likewise, or save to another folder")


def _check_types(files: Sequence[File], columns: Sequence[Attribute]) -> None:
    for file in files:
        for old in parquet.columns_of(file):
            for new in columns:
                if new.is_called(old.name) and not parquet.can_merge(old.type, new.type):
                    types = f"{kinds.name_of(old.type)}, not {kinds.name_of(new.type)}"
                    raise _misfit(file, f"the column {old.name!r} is {types}")


def _check_fields(files: Sequence[File], options: Options, names: list[str]) -> None:
    header, layout = options.flag("header"), csv.layout_of(options)
    reader = CsvReader(layout, FieldSyntax(Rules()), header, "failfast", "", ())
    for file in files:
        if found := reader.first_row(Split(file, 0, END, file.size)):
            fields = found[1]
            if len(fields) != len(names):
                raise _misfit(file, f"has {len(fields)} fields in a row, not {len(names)}")
            if header != (sorted(fields) == sorted(names)):
                problem = f"begins with {fields}, not the header {names}"
                raise _misfit(file, problem if header else "has a header")
            return
