"""`SparkSession.read`."""

import os
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self

from hibana._paths import PathLike
from hibana.sql._ddl import parse_schema
from hibana.sql._files.listing import list_files
from hibana.sql._files.options import Options, TakesOptions
from hibana.sql._plans.loading import attributes_of
from hibana.sql._unsupported import unsupported
from hibana.sql.dataframe import DataFrame
from hibana.sql.types import StructType

if TYPE_CHECKING:
    from hibana.sql.session import SparkSession

type Paths = PathLike | Sequence[PathLike]
type Schema = StructType | str | None

_FORMATS = ("csv", "json", "parquet", "text")


class DataFrameReader(TakesOptions):
    def __init__(self, spark: SparkSession) -> None:
        super().__init__()
        self._session = spark
        self._schema: StructType | None = None

    def schema(self, schema: StructType | str) -> Self:
        self._schema = parse_schema(schema)
        return self

    def load(
        self,
        path: Paths | None = None,
        format: str | None = None,
        schema: Schema = None,
        **options: Any,
    ) -> DataFrame:
        name = (format or self._format).lower()
        if name not in _FORMATS:
            raise unsupported(f"the format {name!r}", f"use one of {', '.join(_FORMATS)}")
        if hasattr(path, "mapPartitions"):
            raise unsupported(f"read.{name} of an RDD", "save the RDD as text and read that")
        chosen = Options(f"read.{name}", self.options(**options)._options)
        given = self._schema if schema is None else parse_schema(schema)
        optional = chosen.text("path") or ""
        paths = optional if path is None else path
        files = list_files(
            [paths] if isinstance(paths, str | os.PathLike) else paths, chosen.text("basePath")
        )
        # Each format loads its own part of Arrow.
        read = getattr(import_module(f"hibana.sql._files.{name}"), f"read_{name}")
        return DataFrame(
            read(self._session, files, None if given is None else attributes_of(given), chosen)
        )

    def csv(
        self, path: Paths, schema: Schema = None, sep: str | None = None, **options: Any
    ) -> DataFrame:
        return self.load(path, "csv", schema, sep=sep, **options)

    def json(self, path: Paths, schema: Schema = None, **options: Any) -> DataFrame:
        return self.load(path, "json", schema, **options)

    def parquet(self, *paths: PathLike, **options: Any) -> DataFrame:
        return self.load(paths, "parquet", **options)

    def text(self, paths: Paths, **options: Any) -> DataFrame:
        return self.load(paths, "text", **options)
