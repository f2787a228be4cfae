"""DataFrames in PySpark's spelling. Their partitions are Arrow batches, and Arrow computes."""

from hibana._absent import refusal as _refusal
from hibana.sql._row import Row
from hibana.sql.column import Column
from hibana.sql.context import SQLContext
from hibana.sql.dataframe import DataFrame
from hibana.sql.group import GroupedData
from hibana.sql.reader import DataFrameReader
from hibana.sql.session import SparkSession
from hibana.sql.window import Window
from hibana.sql.writer import DataFrameWriter

__all__ = [
    "Column",
    "DataFrame",
    "DataFrameReader",
    "DataFrameWriter",
    "GroupedData",
    "Row",
    "SQLContext",
    "SparkSession",
    "Window",
]

__getattr__ = _refusal(__name__)
