"""An application's settings, as text under Spark's names or Hibana's."""

from collections.abc import Iterable
from typing import Self, overload

from hibana import _native
from hibana.errors import InputError

ENVIRONMENT_PREFIX = "spark.executorEnv."


class SparkConf:
    """Settings for a `SparkContext`, which start as those of `hibana submit`.

    Each setter returns the object, so that calls chain.
    """

    def __init__(self, loadDefaults: bool = True) -> None:
        self._entries = dict(_native.submitted_properties() if loadDefaults else ())

    def set(self, key: str, value: object) -> Self:
        self._entries[key] = str(value)
        return self

    def setIfMissing(self, key: str, value: object) -> Self:
        return self if self.contains(key) else self.set(key, value)

    def setAll(self, pairs: Iterable[tuple[str, object]]) -> Self:
        for key, value in pairs:
            self.set(key, value)
        return self

    def setMaster(self, value: str) -> Self:
        return self.set("spark.master", value)

    def setAppName(self, value: str) -> Self:
        return self.set("spark.app.name", value)

    def setSparkHome(self, value: str) -> Self:
        return self.set("spark.home", value)

    def setExecutorEnv(
        self,
        key: str | None = None,
        value: str | None = None,
        pairs: Iterable[tuple[str, str]] | None = None,
    ) -> Self:
        """Sets environment variables for the processes that run Python functions."""
        if (key is None) == (pairs is None):
            raise InputError("setExecutorEnv takes either a key and a value, or pairs")
        entries = [(key, value)] if pairs is None else pairs
        return self.setAll((f"{ENVIRONMENT_PREFIX}{name}", text) for name, text in entries)

    @overload
    def get(self, key: str, defaultValue: str) -> str: ...
    @overload
    def get(self, key: str, defaultValue: None = None) -> str | None: ...
    def get(self, key: str, defaultValue: str | None = None) -> str | None:
        return self._entries.get(key, defaultValue)

    def getAll(self) -> list[tuple[str, str]]:
        return list(self._entries.items())

    def contains(self, key: str) -> bool:
        return key in self._entries

    def toDebugString(self) -> str:
        return "\n".join(f"{key}={value}" for key, value in sorted(self._entries.items()))
