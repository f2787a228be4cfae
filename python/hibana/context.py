"""The driver of an application."""

import atexit
import threading
from typing import ClassVar, Self

from hibana import _launching, _native, _settings
from hibana.conf import SparkConf
from hibana.errors import InputError


class SparkContext:
    """Starts executors, makes RDDs, and runs jobs. A process has one active context at a time."""

    _active_spark_context: ClassVar[SparkContext | None] = None
    _lock: ClassVar = threading.RLock()

    def __init__(
        self, master: str | None = None, appName: str | None = None, conf: SparkConf | None = None
    ) -> None:
        self._conf = SparkConf().setAll(conf.getAll() if conf else [])
        if master:
            self._conf.setMaster(master)
        if appName:
            self._conf.setAppName(appName)
        self._conf.setIfMissing("spark.master", "local[*]").setIfMissing("spark.app.name", "hibana")
        self.master = self._conf.get("spark.master", "")
        self.appName = self._conf.get("spark.app.name", "")
        with SparkContext._lock:
            if active := SparkContext._active_spark_context:
                raise InputError(
                    f"{active!r} is still running; stop it, or use SparkContext.getOrCreate()"
                )
            self._application = _start(self._conf)
            SparkContext._active_spark_context = self
        atexit.register(self.stop)

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> SparkContext:
        with SparkContext._lock:
            return SparkContext._active_spark_context or cls(conf=conf)

    def stop(self) -> None:
        """Cancels running jobs, ends every process, and removes temporary files."""
        with SparkContext._lock:
            if SparkContext._active_spark_context is self:
                SparkContext._active_spark_context = None
        atexit.unregister(self.stop)
        self._application.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master} appName={self.appName}>"

    def getConf(self) -> SparkConf:
        return SparkConf().setAll(self._conf.getAll())

    def setLogLevel(self, logLevel: str) -> None:
        _settings.set_log_level(logLevel)

    @property
    def defaultParallelism(self) -> int:
        return self._application.default_partitions


def _start(conf: SparkConf) -> _native.Application:
    return _native.Application(_settings.engine_settings(conf), _launching.executor_command())


_implicit: _native.Application | None = None


def application() -> _native.Application:
    """The engine of the active context. With none, one on this machine's cores."""
    global _implicit
    with SparkContext._lock:
        if active := SparkContext._active_spark_context:
            return active._application
        if _implicit is None:
            _implicit = _start(SparkConf())
            atexit.register(_implicit.stop)
        return _implicit
