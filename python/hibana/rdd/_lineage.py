"""How an RDD becomes one of the engine's datasets, and how it is kept."""

import itertools
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn, Self

from hibana import _native, _pickling
from hibana._worker.task import WHOLE, Operator, Whole
from hibana.errors import HibanaError, InputError, JobError, PicklingError
from hibana.storagelevel import StorageLevel
lazy from hibana import rdd
lazy from hibana.rdd import _picture

if TYPE_CHECKING:
    from hibana.context import SparkContext
    from hibana.rdd import RDD

_numbers = itertools.count()
_MOST_NAMES = 12
MOST_PARTITIONS = 100_000  # The engine refuses more, but only once it has the dataset.


def portable_hash(key: Any) -> int:
    """Equal for equal keys, and the same in all workers."""
    return _native.portable_hash(key)


@dataclass(frozen=True)
class Partitioner:
    """Says which partition holds each key. RDDs with equal ones are joined with no shuffle."""

    numPartitions: int
    partitionFunc: Callable[[Any], int]

    def __call__(self, key: Any) -> int:
        return self.partitionFunc(key) % self.numPartitions


class Lineage[T]:
    """An RDD is a dataset, or an operator on its `_parent`, or an operator on `_inputs`.

    Operators stay in Python until a dataset is needed. Then all since the last one become a step.
    """

    def __init__(self, context: SparkContext, partitions: int) -> None:
        self.context = self.ctx = context
        self.partitioner: Partitioner | None = None
        self._number = next(_numbers)
        self._partitions = partitions
        self._operator: Operator | None = None
        self._parent: Lineage[Any] | None = None
        self._inputs: Sequence[_native.Dataset] = ()
        self._product = False
        self._built: _native.Dataset | None = None
        self._name: str | None = None
        self._level = StorageLevel.NONE
        self._checkpoint: str | None = None
        self._locally_checkpointed = False

    def _then(self, name: str, kind: str, function: Any, keys_stay: bool = False) -> RDD[Any]:
        made: RDD[Any] = rdd.RDD(self.context, self._partitions)
        made._operator = Operator(kind, function, name, made._number)
        made._parent = self
        made.partitioner = self.partitioner if keys_stay else None
        return made

    def _whole(self, name: str, function: Whole, keys_stay: bool = False) -> RDD[Any]:
        return self._then(name, WHOLE, function, keys_stay)

    def _dataset(self) -> _native.Dataset:
        if self._built is None:
            self._built = self._build()
        return self._built

    def _build(self) -> _native.Dataset:
        operators, labels, first = [], [], self
        while first._operator is not None:
            operators.append(first._operator)
            labels.append(first._name or first._operator.name)
            if first._parent is None:
                break
            first = first._parent
        operators.reverse()
        needs = _pickling.References()
        with _pickling.references.set(needs):
            parts = [_pickled(operators)]
            if needs.accumulators:
                parts = [_pickled([each]) for each in operators]
        names = [label for label in reversed(labels) if label]
        if operators[-1].kind == WHOLE and names[-2:-1] == names[-1:]:
            del names[-1:]  # One method made both.
        if len(names) > _MOST_NAMES:
            names[_MOST_NAMES // 2 : -_MOST_NAMES // 2] = ["..."]
        dataset = _native.Dataset.of_program(
            self.context._application,
            " > ".join(names) or " > ".join(each.kind for each in operators[:_MOST_NAMES]),
            pickle.dumps((self.context._setting(self._number, self._partitions), parts)),
            self._partitions,
            first._inputs if first._operator else [first._dataset()],
            first._product,
            list(needs.broadcasts.values()),
            needs.accumulators or bool(needs.kept),
        )
        if self._name:
            dataset.set_name(self._name)
        if tallies := dataset.tallies:
            self.context._ledger.watch(tallies, needs.kept)
        return dataset

    def _ready(self) -> _native.Dataset:
        """The dataset, for an action."""
        dataset = self._dataset()
        self.context._write_checkpoints()
        return dataset

    def _seal(self) -> _native.Dataset:
        """From now on, later operators read this dataset and do not compute it again."""
        dataset = self._dataset()
        self._operator, self._parent, self._inputs, self._product = None, None, (), False
        return dataset

    def id(self) -> int:
        return self._number

    def getNumPartitions(self) -> int:
        return self._partitions

    def name(self) -> str | None:
        return self._name

    def setName(self, name: str) -> Self:
        """What `toDebugString` and the live page call it."""
        self._name = name
        if self._built is not None:
            self._built.set_name(name)
        return self

    def toDebugString(self) -> bytes:
        """The lineage, cut into stages. It runs no job."""
        return self._dataset().explain().rstrip().encode()

    def __repr__(self) -> str:
        return f"<{self._name or 'RDD'}[{self._number}] partitions={self._partitions}>"

    def _repr_html_(self) -> str | None:
        try:
            return _picture.html_of(self)
        except HibanaError:  # Its context has stopped.
            return None

    def __reduce__(self) -> NoReturn:
        raise PicklingError("only the driver can use an RDD; join with it, or broadcast its data")

    @property
    def is_cached(self) -> bool:
        return self._level != StorageLevel.NONE

    def cache(self) -> Self:
        """Keeps each partition in memory once it is computed, and on disk what does not fit."""
        return self if self.is_cached else self.persist(StorageLevel.MEMORY_AND_DISK)

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_ONLY) -> Self:
        if storageLevel == self._level:
            return self
        if (storageLevel, self._level) == (StorageLevel.MEMORY_ONLY, StorageLevel.MEMORY_AND_DISK):
            return self  # To PySpark, `cache()` and `persist()` are one level.
        if self.is_cached:
            raise JobError("the RDD is already persisted at another level; call unpersist first")
        if storageLevel.useMemory or storageLevel.useDisk:
            replicated = storageLevel.replication > 1
            self._seal().persist(storageLevel.useMemory, storageLevel.useDisk, replicated)
            self._level = storageLevel
        return self

    def unpersist(self, blocking: bool = False) -> Self:
        if self.is_cached:
            self._dataset().unpersist()
            self._level = StorageLevel.NONE
        return self

    def getStorageLevel(self) -> StorageLevel:
        return self._level

    def checkpoint(self) -> None:
        """Has the next action write the RDD to the checkpoint folder and forget its lineage."""
        if (folder := self.context.getCheckpointDir()) is None:
            raise InputError("checkpoint needs a folder; call setCheckpointDir first")
        self._seal()
        self.context._checkpoints.append((self, folder))

    def localCheckpoint(self) -> None:
        """Likewise, to a temporary folder."""
        self._seal()
        self._locally_checkpointed = True
        scratch = self.context._scratch
        self.context._checkpoints.append((self, scratch.for_executors(scratch.make("checkpoints"))))

    def _write_checkpoint(self, folder: str) -> None:
        self._checkpoint = self._checkpoint or self._dataset().checkpoint(folder)

    def isCheckpointed(self) -> bool:
        return self._checkpoint is not None

    def isLocallyCheckpointed(self) -> bool:
        return self._locally_checkpointed

    def getCheckpointFile(self) -> str | None:
        return None if self._locally_checkpointed else self._checkpoint


def _pickled(operators: list[Operator]) -> bytes:
    return _pickling.pickle_code(operators, [(each.name, each.function) for each in operators])


def of_dataset(
    context: SparkContext, dataset: _native.Dataset, partitioner: Partitioner | None = None
) -> RDD[Any]:
    made: RDD[Any] = rdd.RDD(context, dataset.partitions)
    made._built, made.partitioner = dataset, partitioner
    return made


def of_inputs(
    context: SparkContext,
    name: str,
    function: Whole,
    partitions: int,
    inputs: Sequence[Lineage[Any]] = (),
) -> RDD[Any]:
    """Partition `i` is `function` of partition `i` of each input, if there are any."""
    made: RDD[Any] = rdd.RDD(context, partitions)
    made._operator = Operator(WHOLE, function, name, made._number)
    made._inputs = [each._dataset() for each in inputs]
    return made


def check_rdds(name: str, *others: object) -> None:
    for other in others:
        if not isinstance(other, Lineage):
            raise TypeError(
                f"{name} takes an RDD, not {type(other).__name__}; make one with sc.parallelize, "
                "or take a DataFrame's .rdd"
            )


def checked_count(partitions: int) -> int:
    count = partitions.__index__() if hasattr(partitions, "__index__") else 0
    if not 1 <= count <= MOST_PARTITIONS:
        raise InputError(
            f"a number of partitions must be from 1 to {MOST_PARTITIONS}, not {partitions!r}"
        )
    return count
