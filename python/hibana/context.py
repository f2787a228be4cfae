"""The driver of an application."""

import atexit
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self
lazy import getpass

from hibana import _launching, _native, _settings
from hibana._added_files import AddedFiles
from hibana._native import storage
from hibana._observing import Observing
from hibana._paths import PathLike, path_text
from hibana._scratch import Scratch
from hibana._sources import Sources
from hibana._worker import task
from hibana.accumulators import Accumulator, AccumulatorParam, AddingAccumulatorParam, Ledger
from hibana.broadcast import Broadcast
from hibana.conf import SparkConf
from hibana.errors import InputError, JobError, PicklingError, unsupported
from hibana.rdd import RDD
from hibana.rdd._lineage import Lineage

_LEFT_OUT = """
    addArchive addJobTag cancelJobsWithTag clearJobTags dump_profiles getJobTags getSystemProperty
    hadoopFile hadoopRDD listArchives newAPIHadoopFile newAPIHadoopRDD removeJobTag resources
    sequenceFile setSystemProperty show_profiles statusTracker _jsc _jvm _gateway
""".split()  # noqa: SIM905
_JOB_GROUP = "spark.jobGroup.id"


class SparkContext(Sources, AddedFiles, Observing):
    """Starts executors, makes RDDs, and runs jobs. A process has one active context at a time."""

    _active_spark_context: ClassVar[SparkContext | None] = None
    _lock: ClassVar = threading.RLock()
    version: ClassVar[str] = _native.VERSION
    pythonVer: ClassVar = f"{sys.version_info.major}.{sys.version_info.minor}"

    def __init__(
        self,
        master: str | None = None,
        appName: str | None = None,
        sparkHome: str | None = None,
        pyFiles: Iterable[PathLike] | None = None,
        environment: dict[str, str] | None = None,
        batchSize: int = 0,
        *,
        conf: SparkConf | None = None,
        **others: Any,
    ) -> None:
        for name in others:
            raise NotImplementedError(f"Hibana does not support SparkContext's argument {name}")
        self._unbatched = batchSize == 1
        self._conf = SparkConf().setAll(conf.getAll() if conf else [])
        self._conf.setMaster(master or self._conf.get("spark.master", "local[*]"))
        self._conf.setAppName(appName or self._conf.get("spark.app.name", "hibana"))
        self._conf.setExecutorEnv(pairs=(environment or {}).items())
        if level := self._conf.get("spark.log.level"):
            self.setLogLevel(level)
        settings = dict(_settings.engine_settings(self._conf))
        self.master = settings["hibana.master"]
        self.appName = self._conf.get("spark.app.name", "")
        self.startTime = time.time_ns() // 1_000_000
        self.applicationId = f"hibana-{self.startTime}"
        self._handled = sys.exception()  # It may be made in an `except` block.
        self._ledger = Ledger()
        self._checkpoint_folder = settings.get("hibana.checkpoint.dir")
        self._checkpoints: deque[tuple[Lineage[Any], str]] = deque()
        self._properties = weakref.WeakKeyDictionary[threading.Thread, dict[str, str]]()
        self._added_paths: list[str] = []
        self.listFiles: list[str] = []
        with SparkContext._lock:
            if running := SparkContext._active_spark_context:
                raise InputError(
                    f"{running!r} is still running; stop it, or use SparkContext.getOrCreate()"
                )
            _set_implicit_aside(True)
            self._application = _launching.start(settings, self._conf)
            self._scratch = Scratch(
                self._application.shared_folder or settings.get("hibana.local.dir")
            )
            SparkContext._active_spark_context = self
        atexit.register(self.stop)
        self.uiWebUrl = self._application.page_address or None
        self.defaultParallelism = self._application.default_partitions
        self.defaultMinPartitions = min(self.defaultParallelism, 2)
        self._chosen_partitions = int(settings.get("hibana.partitions", 0))
        try:
            for file in filter(None, self._conf.get("spark.files", "").split(",")):
                self.addFile(file, recursive=True)
            for path in [*(pyFiles or ()), *self._conf.get("spark.submit.pyFiles", "").split(",")]:
                if path:
                    self.addPyFile(path)
        except BaseException:
            self.stop()
            raise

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
        _launching.stop(self._application, self._handled)
        self._handled = None
        self._scratch.remove()
        sys.path[:] = [entry for entry in sys.path if entry not in self._added_paths]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._handled = None if any(exception) else sys.exception()
        self.stop()

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master} appName={self.appName}>"

    def __reduce__(self) -> NoReturn:
        raise PicklingError("only the driver can use a SparkContext")

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise unsupported(self, name, _LEFT_OUT)

    def getConf(self) -> SparkConf:
        return SparkConf().setAll(self._conf.getAll())

    def setLogLevel(self, logLevel: str) -> None:
        """Sets the level of the logger `hibana`."""
        _settings.set_log_level(logLevel)

    def sparkUser(self) -> str:
        return getpass.getuser()

    def broadcast[T](self, value: T) -> Broadcast[T]:
        return Broadcast(value)

    def accumulator[T](
        self, value: T, accum_param: AccumulatorParam[T] | None = None
    ) -> Accumulator[T]:
        if accum_param is not None:
            return Accumulator(self._ledger, value, accum_param)
        if not isinstance(value, int | float | complex):
            raise TypeError(f"an accumulator of {type(value).__name__} needs an AccumulatorParam")
        return Accumulator(self._ledger, value, AddingAccumulatorParam[Any](0))

    def setCheckpointDir(self, dirName: PathLike) -> None:
        folder = storage.absolute(path_text(dirName))
        storage.make_folder(folder)
        self._checkpoint_folder = folder

    def getCheckpointDir(self) -> str | None:
        return self._checkpoint_folder

    def _write_checkpoints(self) -> None:
        while True:
            try:
                rdd, folder = self._checkpoints.popleft()
            except IndexError:
                return
            rdd._write_checkpoint(folder)

    def runJob[T, U](
        self,
        rdd: RDD[T],
        partitionFunc: Callable[[Iterator[T]], Iterable[U]],
        partitions: Sequence[int] | None = None,
        allowLocal: bool = False,
    ) -> list[U]:
        """The elements of `partitionFunc(partition)` for the chosen partitions."""
        made = rdd.mapPartitions(partitionFunc)
        chosen = range(rdd.getNumPartitions()) if partitions is None else partitions
        if len(set(chosen)) < len(chosen) or not all(0 <= i < rdd._partitions for i in chosen):
            raise InputError(f"{list(chosen)} are not distinct partitions of {rdd!r}")
        return made._gather("runJob", chosen) if chosen else []

    def setLocalProperty(self, key: str, value: str | None) -> None:
        """For this thread. `TaskContext.getLocalProperty` reads it."""
        own = self._properties.setdefault(threading.current_thread(), {})
        if value is None:
            own.pop(key, None)
        else:
            own[key] = value

    def getLocalProperty(self, key: str) -> str | None:
        return self._properties.get(threading.current_thread(), {}).get(key)

    def setJobDescription(self, value: str | None) -> None:
        self.setLocalProperty("spark.job.description", value)

    def setJobGroup(self, groupId: str, description: str, interruptOnCancel: bool = False) -> None:
        """Puts this thread's jobs in a group."""
        self.setLocalProperty(_JOB_GROUP, groupId)
        self.setJobDescription(description)

    def cancelJobGroup(self, groupId: str) -> None:
        for thread, properties in list(self._properties.items()):
            if properties.get(_JOB_GROUP) == groupId and thread.ident and thread.is_alive():
                self._application.cancel(thread.ident)

    def cancelAllJobs(self) -> None:
        self._application.cancel()

    def _setting(self, step: int, partitions: int) -> task.Setting:
        folder = str(Path.cwd())
        properties = self._properties.get(threading.current_thread(), {})
        return task.Setting(
            step,
            partitions,
            sys.executable,
            list(map(self._scratch.for_executors, sys.path)),
            folder,
            task.Files(f"{self._scratch.name}/files", len(self.listFiles)),
            properties,
            self._unbatched,
        )


def active() -> SparkContext:
    if SparkContext._active_spark_context is None:
        raise JobError("no SparkContext is running")
    return SparkContext._active_spark_context


_implicit: _native.Application | None = None
_implicit_is_aside = False


def _set_implicit_aside(aside: bool) -> None:
    """The page's port and file, and the wait at the end, are for the engine that is in use."""
    global _implicit_is_aside
    if _implicit is not None and aside != _implicit_is_aside:
        _launching.switch_page(_implicit, on=not aside)
        _implicit_is_aside = aside


def application() -> _native.Application:
    """The engine of the active context. With none, one as submitted, or on this machine."""
    global _implicit
    with SparkContext._lock:
        if running := SparkContext._active_spark_context:
            return running._application
        if _implicit is None:
            # In a task, the other cores belong to other tasks.
            in_task = SparkConf(False).setMaster("local[1]").set("hibana.progress", "false")
            conf = in_task if task.current else SparkConf()
            _implicit = _launching.start(dict(_settings.engine_settings(conf)), conf)
            engine = _implicit
            atexit.register(lambda: _launching.stop(engine, wait=not _implicit_is_aside))
        _set_implicit_aside(False)
        return _implicit
