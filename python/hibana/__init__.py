"""Hibana: in-memory, iterative computation across executors."""

lazy from hibana.accumulators import Accumulator, AccumulatorParam
lazy from hibana.broadcast import Broadcast
lazy from hibana.conf import SparkConf
lazy from hibana.context import SparkContext
lazy from hibana.errors import CancelledError, HibanaError, InputError, JobError, TaskError
lazy from hibana.files import SparkFiles
lazy from hibana.rdd import RDD
lazy from hibana.sql import Row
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
    "SparkConf",
    "SparkContext",
    "SparkFiles",
    "StorageLevel",
    "TaskContext",
    "TaskError",
]
