"""Transformations that move elements between partitions. Later jobs reuse what they moved."""

import copy
import math
import operator
from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import count
from typing import TYPE_CHECKING, Any

from hibana._native import as_pair
from hibana._worker import spilling
from hibana._worker.task import Task, Whole
from hibana.errors import InputError
from hibana.rdd._actions import Actions
from hibana.rdd._lineage import Lineage, Partitioner, checked_count, of_dataset, portable_hash
from hibana.resultiterable import ResultIterable

if TYPE_CHECKING:
    from hibana.rdd import RDD

type Place = Callable[[Any], int]


def _as_pair(element: Any) -> Any:
    return as_pair(element)  # It cannot be pickled itself.


def deal(targets: int, place: Place | None, task: Task, elements: Iterator[Any]) -> tuple[()]:
    task.channel.write(elements, targets, place)
    return ()


def _deal_in_turn(targets: int, task: Task, elements: Iterator[Any]) -> tuple[()]:
    return deal(targets, partial(next, count(task.partition)), task, elements)


def _deal_together(targets: int, width: int, task: Task, elements: Iterator[Any]) -> tuple[()]:
    return deal(targets, lambda x: task.partition // width, task, elements)


class Shuffling[T](Actions[T]):
    def _shuffle(self, name: str, partitions: int, send: Whole) -> RDD[Any]:
        dealt = self._whole(name, send)._dataset()
        return of_dataset(self.context, dealt.shuffle(name, partitions))

    def _partitioner(self, partitions: int | None, function: Place, *others: Any) -> Partitioner:
        """With no count, as many as are set, or else as the union of the RDDs has."""
        if partitions is None:
            everyone: list[Lineage[Any]] = [self, *others]
            shared = self.partitioner and all(x.partitioner == self.partitioner for x in everyone)
            partitions = self.context._chosen_partitions or sum(
                x._partitions for x in everyone[: 1 if shared else None]
            )
        return Partitioner(checked_count(partitions), function)

    def _partition(self, name: str, by: Partitioner) -> RDD[Any]:
        if self.partitioner == by:
            return self  # type: ignore[return-value]
        partitions, function = by.numPartitions, by.partitionFunc
        if function is portable_hash:
            made = self._shuffle(name, partitions, partial(deal, partitions, None))
        else:
            send = partial(deal, partitions, lambda pair: function(pair[0]) % partitions)
            made = self._then("", "map", _as_pair)._shuffle(name, partitions, send)
        made.partitioner = by
        return made

    def partitionBy[K, V](
        self: Shuffling[tuple[K, V]],
        numPartitions: int | None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, V]]:
        """Puts each pair in partition `partitionFunc(key) % numPartitions`, keeping their order."""
        return self._partition("partitionBy", self._partitioner(numPartitions, partitionFunc))

    def repartition(self, numPartitions: int) -> RDD[T]:
        """The same elements, dealt evenly."""
        partitions = checked_count(numPartitions)
        return self._shuffle("repartition", partitions, partial(_deal_in_turn, partitions))

    def coalesce(self, numPartitions: int, shuffle: bool = False) -> RDD[T]:
        """The same elements in the same order, in at most that many partitions."""
        if shuffle:
            return self.repartition(numPartitions)
        if checked_count(numPartitions) >= self._partitions:
            return self._each_partition("", iter)
        return of_dataset(self.context, self._dataset().coalesce(numPartitions))

    def _tree(self, name: str, merge: Any, depth: int) -> list[Any]:
        """Merges runs of neighbouring partitions' results on the executors, `depth - 1` times."""
        if depth < 1:
            raise InputError(f"{name} needs a depth of 1 or more, not {depth}")
        level: Shuffling[Any] = self
        width = max(math.ceil(self._partitions ** (1 / depth)), 2)
        while level._partitions > 2 * width:
            fewer = -(-level._partitions // width)
            moved = level._shuffle(name, fewer, partial(_deal_together, fewer, width))
            level = moved._then(name, "reduce", merge)
        return level._gather(name)

    def treeReduce(self, f: Callable[[T, T], T], depth: int = 2) -> T:
        parts: list[T] = self._then("treeReduce", "reduce", f)._tree("treeReduce", f, depth)
        if parts:
            return reduce(f, parts)
        raise InputError("treeReduce needs at least one element, and the RDD is empty")

    def treeAggregate[U](
        self, zeroValue: U, seqOp: Callable[[U, T], U], combOp: Callable[[U, U], U], depth: int = 2
    ) -> U:
        folded = self._then("treeAggregate", "fold", (zeroValue, seqOp))
        parts: list[U] = folded._tree("treeAggregate", combOp, depth)
        return reduce(combOp, parts)

    def _combine(self, name: str, create: Any, add: Any, merge: Any, by: Partitioner) -> RDD[Any]:
        if self.partitioner == by:
            return self._whole(name, partial(spilling.combine, create, add, merge), True)
        loose = self._whole(name, partial(spilling.combine_loosely, create, add))
        return loose._partition(name, by)._whole(
            name, partial(spilling.combine, None, merge, merge), True
        )

    def combineByKey[K, V, U](
        self: Shuffling[tuple[K, V]],
        createCombiner: Callable[[V], U],
        mergeValue: Callable[[U, V], U],
        mergeCombiners: Callable[[U, U], U],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, U]]:
        by = self._partitioner(numPartitions, partitionFunc)
        return self._combine("combineByKey", createCombiner, mergeValue, mergeCombiners, by)

    def reduceByKey[K, V](
        self: Shuffling[tuple[K, V]],
        func: Callable[[V, V], V],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, V]]:
        by = self._partitioner(numPartitions, partitionFunc)
        return self._combine("reduceByKey", None, func, func, by)

    def reduceByKeyLocally[K, V](
        self: Shuffling[tuple[K, V]], func: Callable[[V, V], V]
    ) -> dict[K, V]:
        return self.reduceByKey(func).collectAsMap()

    def aggregateByKey[K, V, U](
        self: Shuffling[tuple[K, V]],
        zeroValue: U,
        seqFunc: Callable[[U, V], U],
        combFunc: Callable[[U, U], U],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, U]]:
        constant = copy.deepcopy(zeroValue) is zeroValue

        def create(value: V) -> U:
            return seqFunc(zeroValue if constant else copy.deepcopy(zeroValue), value)

        by = self._partitioner(numPartitions, partitionFunc)
        return self._combine("aggregateByKey", create, seqFunc, combFunc, by)

    def foldByKey[K, V](
        self: Shuffling[tuple[K, V]],
        zeroValue: V,
        func: Callable[[V, V], V],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, V]]:
        return self.aggregateByKey(zeroValue, func, func, numPartitions, partitionFunc)

    def groupByKey[K, V](
        self: Shuffling[tuple[K, V]],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, ResultIterable[V]]]:
        """Each key with its values, in the RDD's order."""
        moved = self._partition("groupByKey", self._partitioner(numPartitions, partitionFunc))
        return moved._whole("groupByKey", spilling.group, True)

    def groupBy[K](
        self,
        f: Callable[[T], K],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, ResultIterable[T]]]:
        keyed: RDD[Any] = self.keyBy(f)
        return keyed.groupByKey(numPartitions, partitionFunc)

    def distinct(self, numPartitions: int | None = None) -> RDD[T]:
        tagged = self._then("", "map", lambda x: (x, 0))
        by = tagged._partitioner(numPartitions, portable_hash)
        once = tagged._combine("distinct", None, operator.add, operator.add, by)
        return once._then("", "map", operator.itemgetter(0))
