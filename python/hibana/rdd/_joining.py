"""Transformations that bring together the pairs of several RDDs by key."""

from functools import partial
from typing import TYPE_CHECKING, Any

from hibana._worker import spilling
from hibana._worker.task import Whole
from hibana.rdd._lineage import check_rdds, of_inputs, portable_hash
from hibana.rdd._shuffling import Shuffling
from hibana.rdd._sorting import Sorting
from hibana.resultiterable import ResultIterable

if TYPE_CHECKING:
    from hibana.rdd import RDD


def _together(
    name: str, function: Whole, sides: list[Shuffling[Any]], partitions: int | None
) -> RDD[Any]:
    """Shuffles only the sides that do not already lie as the result will."""
    check_rdds(name, *sides)
    by = sides[0]._partitioner(partitions, portable_hash, *sides[1:])
    inputs = [side._partition(name, by) for side in sides]
    made = of_inputs(sides[0].context, name, function, by.numPartitions, inputs)
    made.partitioner = by
    return made


class Joining[T](Sorting[T]):
    def _join(
        self, name: str, other: Shuffling[Any], partitions: int | None, left: bool, right: bool
    ) -> RDD[Any]:
        return _together(name, partial(spilling.join, left, right), [other, self], partitions)

    def join[K, V, U](
        self: Joining[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[V, U]]]:
        return self._join("join", other, numPartitions, False, False)

    def leftOuterJoin[K, V, U](
        self: Joining[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[V, U | None]]]:
        return self._join("leftOuterJoin", other, numPartitions, True, False)

    def rightOuterJoin[K, V, U](
        self: Joining[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[V | None, U]]]:
        return self._join("rightOuterJoin", other, numPartitions, False, True)

    def fullOuterJoin[K, V, U](
        self: Joining[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[V | None, U | None]]]:
        return self._join("fullOuterJoin", other, numPartitions, True, True)

    def _cogroup(self, name: str, others: list[RDD[Any]], partitions: int | None) -> RDD[Any]:
        group = partial(spilling.cogroup, 1 + len(others))
        return _together(name, group, [self, *others], partitions)

    def cogroup[K, V, U](
        self: Joining[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[ResultIterable[V], ResultIterable[U]]]]:
        """Each key of either RDD, with its values in each."""
        return self._cogroup("cogroup", [other], numPartitions)

    def groupWith[K, V](
        self: Joining[tuple[K, V]], other: RDD[tuple[K, Any]], *others: RDD[tuple[K, Any]]
    ) -> RDD[tuple[K, tuple[ResultIterable[Any], ...]]]:
        return self._cogroup("groupWith", [other, *others], None)

    def subtractByKey[K, V](
        self: Joining[tuple[K, V]], other: RDD[tuple[K, Any]], numPartitions: int | None = None
    ) -> RDD[tuple[K, V]]:
        """The pairs whose keys are not in `other`."""
        groups = self._cogroup("subtractByKey", [other], numPartitions)
        return groups._then("", "flatMapValues", lambda sides: () if sides[1] else sides[0], True)

    def subtract(self, other: RDD[T], numPartitions: int | None = None) -> RDD[T]:
        """The elements that are not in `other`, with their repeats."""
        check_rdds("subtract", other)
        return _as_keys(self).subtractByKey(_as_keys(other), numPartitions).keys()

    def intersection(self, other: RDD[T]) -> RDD[T]:
        """Each element that is in both, once."""
        check_rdds("intersection", other)
        groups = _as_keys(self)._cogroup("intersection", [_as_keys(other)], None)
        return groups._then("", "filter", lambda pair: all(pair[1])).keys()


def _as_keys(elements: Joining[Any]) -> RDD[Any]:
    return elements._then("", "map", lambda x: (x, None))
