"""The entry to DataFrames in older programs."""

from typing import Any, Self

from hibana.context import SparkContext
from hibana.sql._unsupported import absent
from hibana.sql.session import SparkSession

_AS_IN_A_SESSION = ("createDataFrame", "range", "read", "readStream", "sql")


class SQLContext:
    def __init__(
        self, sparkContext: SparkContext, sparkSession: SparkSession | None = None
    ) -> None:
        self.sparkSession = (
            sparkSession or SparkSession.getActiveSession() or SparkSession(sparkContext)
        )

    @classmethod
    def getOrCreate(cls, sc: SparkContext) -> Self:
        return cls(sc)

    def setConf(self, key: str, value: str | int | bool) -> None:
        self.sparkSession.conf.set(key, value)

    def getConf(self, key: str, *defaultValue: str | None) -> str | None:
        return self.sparkSession.conf.get(key, *defaultValue)

    def __getattr__(self, name: str) -> Any:
        if name not in _AS_IN_A_SESSION:
            raise absent("SQLContext", name)
        return getattr(self.sparkSession, name)
