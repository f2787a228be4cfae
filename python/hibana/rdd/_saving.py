"""RDDs as files and DataFrames, and the methods of PySpark's that are left out."""

import importlib
from functools import partial
from typing import TYPE_CHECKING, Any

from hibana._paths import PathLike, path_text
from hibana._worker.task import Whole
from hibana.errors import InputError, unsupported
from hibana.rdd._measuring import Measuring
lazy from hibana._worker import writing

_LEFT_OUT = """
    barrier cleanShuffleDependencies collectWithJobGroup getResourceProfile mapPartitionsWithSplit
    meanApprox saveAsHadoopDataset saveAsHadoopFile saveAsNewAPIHadoopDataset
    saveAsNewAPIHadoopFile saveAsSequenceFile sumApprox withResources
""".split()  # noqa: SIM905


class Saving[T](Measuring[T]):
    def _save(self, name: str, path: PathLike, write: Whole) -> None:
        self._whole(name, write)._ready().save("write", path_text(path))

    def saveAsTextFile(self, path: PathLike, compressionCodecClass: str | None = None) -> None:
        """Writes `str(element)` and a line end, to `part-00000`... and then `_SUCCESS`.

        The folder must not exist, and appears whole or not at all.
        """
        if compressionCodecClass is not None:
            raise NotImplementedError("Hibana does not support compressionCodecClass")
        self._save("saveAsTextFile", path, writing.as_lines)

    def saveAsPickleFile(self, path: PathLike, batchSize: int = 10) -> None:
        """Likewise. Each part is a run of pickles, each a list of `batchSize` elements."""
        if batchSize < 0:
            raise InputError(f"batchSize must be 0 or more, not {batchSize}")
        self._save("saveAsPickleFile", path, partial(writing.as_pickles, batchSize or 100))

    def toDF(self, schema: Any = None, sampleRatio: float | None = None) -> Any:
        """A DataFrame of the active `SparkSession`."""
        session = importlib.import_module("hibana.sql").SparkSession.builder.getOrCreate()
        return session.createDataFrame(self, schema, sampleRatio)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise unsupported(self, name, _LEFT_OUT)
