"""Hibana: in-memory, iterative computation across executors."""

from hibana._absent import refusal as _refusal
lazy from hibana._native import VERSION as __version__  # noqa: N811
lazy from hibana.accumulators import Accumulator, AccumulatorParam
lazy from hibana.broadcast import Broadcast
lazy from hibana.conf import SparkConf
lazy from hibana.context import SparkContext
lazy from hibana.errors import CancelledError, HibanaError, InputError, JobError, TaskError
lazy from hibana.files import SparkFiles
lazy from hibana.rdd import RDD
lazy from hibana.sql import Row, SQLContext
lazy from hibana.storagelevel import StorageLevel
lazy from hibana.taskcontext import TaskContext

__all__ = [
    "RDD",
    "Accumulator",
    "AccumulatorParam",
    "Broadcast",
    "CancelledError",
    "HibanaError",
    "InputError",
    "JobError",
    "Row",
    "SQLContext",
    "SparkConf",
    "SparkContext",
    "SparkFiles",
    "StorageLevel",
    "TaskContext",
    "TaskError",
    "__version__",
]

__getattr__ = _refusal(__name__)
