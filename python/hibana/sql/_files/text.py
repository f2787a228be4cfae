"""Reading a text file as one column of lines."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from hibana.errors import AnalysisException
from hibana.sql._compute import kinds
from hibana.sql._compute.bound import batch_of
from hibana.sql._files import scanning
from hibana.sql._files.blocks import Layout
from hibana.sql._files.listing import File
from hibana.sql._files.options import Options
from hibana.sql._plans.plan import Plan
from hibana.sql._scope import Attribute

if TYPE_CHECKING:
    from hibana.sql.session import SparkSession


def read_text(
    session: SparkSession, files: list[File], given: list[Attribute] | None, options: Options
) -> Plan:
    layout, whole = Layout(options.text("encoding", "charset")), options.flag("wholetext")
    options.finish()
    columns = scanning.stored(given, files) if given else [Attribute("value", kinds.STRING)]
    if [column.type for column in columns] != [kinds.STRING]:
        raise AnalysisException("a text file has one column, of the type string")
    splits = layout.splits(session, files, whole)
    return scanning.scan(
        session, files, splits, columns, given or (), partial(_read, layout, whole)
    )


def _read(
    layout: Layout, whole: bool, wanted: Sequence[Attribute], split: scanning.Split
) -> Iterator[pa.RecordBatch]:
    texts = (block.text() for block in layout.blocks(split))
    for text in ["".join(texts)] if whole else texts:
        if whole:
            lines = pa.array([text])
        else:
            text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
            lines = pc.split_pattern(pa.array([text]), "\n").flatten()
        yield batch_of({column.key: lines for column in wanted}, len(lines))
