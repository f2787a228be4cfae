"""The entry to DataFrames."""

import builtins
import threading
from collections.abc import Mapping
from typing import Any, ClassVar, NoReturn, Self

from hibana.conf import SparkConf
from hibana.context import SparkContext
from hibana.errors import PicklingError
from hibana.sql._plans import loading
from hibana.sql._unsupported import NamesTheAbsent, unsupported
from hibana.sql.conf import RuntimeConfig, setting_text
from hibana.sql.dataframe import DataFrame
from hibana.sql.reader import DataFrameReader


class Builder(NamesTheAbsent):
    def __init__(self) -> None:
        self._settings: dict[str, str] = {}

    def config(
        self,
        key: str | None = None,
        value: Any = None,
        conf: SparkConf | None = None,
        *,
        map: Mapping[str, Any] | None = None,
    ) -> Self:
        given = dict(conf.getAll()) if conf is not None else map or {key or "": value}
        self._settings |= {k: setting_text(v) for k, v in given.items() if k and v is not None}
        return self

    def master(self, master: str) -> Self:
        return self.config("spark.master", master)

    def appName(self, name: str) -> Self:
        return self.config("spark.app.name", name)

    def getOrCreate(self) -> SparkSession:
        """The running session, which takes the builder's settings, or else a new one."""
        RuntimeConfig(self._settings)  # refuses a bad value before anything starts
        with SparkSession._lock:
            session = SparkSession.getActiveSession() or SparkSession(
                SparkContext.getOrCreate(SparkConf().setAll(list(self._settings.items())))
            )
            for key, value in self._settings.items():
                session.conf.set(key, value)
            return session


class _FreshBuilder:
    def __get__(self, instance: object, owner: type) -> Builder:
        return Builder()


class SparkSession(NamesTheAbsent):
    builder = _FreshBuilder()
    _latest: ClassVar[SparkSession | None] = None
    _lock: ClassVar = threading.RLock()

    def __init__(self, sparkContext: SparkContext) -> None:
        self.sparkContext = sparkContext
        self.conf = RuntimeConfig(dict(sparkContext.getConf().getAll()))
        self.version = sparkContext.version
        SparkSession._latest = self

    @classmethod
    def getActiveSession(cls) -> SparkSession | None:
        session = SparkSession._latest
        running = session is not None and session.sparkContext is SparkContext._active_spark_context
        return session if running else None

    def stop(self) -> None:
        self.sparkContext.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def __reduce__(self) -> NoReturn:
        raise PicklingError("only the driver can use a SparkSession")

    def __repr__(self) -> str:
        return f"<SparkSession on {self.sparkContext!r}>"

    @property
    def read(self) -> DataFrameReader:
        return DataFrameReader(self)

    def createDataFrame(
        self,
        data: Any,
        schema: loading.Schema = None,
        samplingRatio: float | None = None,
        verifySchema: bool = True,  # Values are always checked, as Arrow must hold them.
    ) -> DataFrame:
        """From rows (tuples, `Row`s, dicts or objects), an RDD of those, pandas, NumPy or Arrow."""
        if isinstance(data, DataFrame):
            raise TypeError("the data is a DataFrame already")
        return DataFrame(loading.from_data(self, data, schema, samplingRatio))

    def range(
        self, start: int, end: int | None = None, step: int = 1, numPartitions: int | None = None
    ) -> DataFrame:
        numbers = (
            builtins.range(0, start, step) if end is None else builtins.range(start, end, step)
        )
        parts = numPartitions or self.sparkContext.defaultParallelism
        return DataFrame(loading.from_range(self, numbers, parts))

    def sql(self, sqlQuery: str, *args: Any, **kwargs: Any) -> NoReturn:
        raise unsupported("spark.sql", "use the DataFrame's filter, selectExpr, groupBy and join")

    @property
    def readStream(self) -> NoReturn:
        raise unsupported("readStream, like all streaming,", "use spark.read")
