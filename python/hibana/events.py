"""What can be observed of an application. `SparkContext.recordEvents` and `subscribe` give these.

They are those of the C++ header `hibana/events.hpp`, field for field.
"""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Event:
    #: Seconds since the context was made, when the driver learnt of it.
    at: float = field(kw_only=True)


class Events(list[Event]):
    """Events in the order in which they came."""

    def of[E: Event](self, kind: type[E]) -> list[E]:
        return [event for event in self if isinstance(event, kind)]


@dataclass(frozen=True)
class ApplicationStarted(Event):
    name: str
    version: str
    time: float
    settings: dict[str, str]


@dataclass(frozen=True)
class ApplicationEnded(Event):
    error: str


@dataclass(frozen=True)
class ExecutorJoined(Event):
    executor: int
    cores: int
    process: int
    host: str
    memory: int


@dataclass(frozen=True)
class ExecutorLost(Event):
    executor: int
    reason: str
    #: It was idle and was let go, so nothing failed.
    planned: bool


@dataclass(frozen=True)
class MemoryUsed(Event):
    """An executor's bytes. Those of its Python workers are not among them."""

    executor: int
    counted: int
    resident: int
    spilled: int


@dataclass(frozen=True)
class JobStarted(Event):
    job: int
    action: str


@dataclass(frozen=True)
class JobEnded(Event):
    job: int
    error: str


@dataclass(frozen=True)
class LineageStep:
    """One of the engine's datasets, which may stand for a chain of RDDs."""

    dataset: int
    name: str
    kind: Literal["narrow", "shuffle", "loop", "action"]
    partitions: int
    parents: list[int]
    cached: bool
    #: The stage reads all of it from where it lies, and computes none.
    reused: bool


@dataclass(frozen=True)
class StageStarted(Event):
    job: int
    stage: int
    name: str
    #: Those that it has to compute.
    partitions: int
    #: What it runs and what that reads, parents first.
    steps: list[LineageStep]
    omitted_steps: int


@dataclass(frozen=True)
class StageEnded(Event):
    job: int
    stage: int


@dataclass(frozen=True)
class TaskStarted(Event):
    stage: int
    partition: int
    executor: int


@dataclass(frozen=True)
class TaskBytes:
    input: int
    shuffle_read: int
    shuffle_written: int
    #: To other executors, by a loop.
    sent: int


@dataclass(frozen=True)
class StoredPartition:
    dataset: int
    partition: int
    #: It had been stored before, and was lost or evicted.
    again: bool


@dataclass(frozen=True)
class TaskEnded(Event):
    stage: int
    partition: int
    executor: int
    seconds: float
    #: Empty on success.
    error: str
    waiting: float
    bytes: TaskBytes
    stored: list[StoredPartition]


@dataclass(frozen=True)
class InputRead(Event):
    stage: int
    partition: int
    bytes: int
    total: int


@dataclass(frozen=True)
class LoopStep(Event):
    """A superstep or an iteration."""

    loop: str
    step: int
    values: dict[str, float]
    last_step: int
    partition_work: list[float]
    stage: int
    computing: float
    waiting: float


@dataclass(frozen=True)
class CheckpointCommitted(Event):
    stage: int
    number: int


@dataclass(frozen=True)
class Notice(Event):
    text: str
