"""Transformations that need no shuffle."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any

from hibana._native import not_a_pair
from hibana._worker import pairing
from hibana._worker.task import Task
from hibana.errors import InputError
from hibana.rdd._lineage import Lineage, check_rdds, of_inputs
lazy from hibana._worker import writing

if TYPE_CHECKING:
    from hibana.rdd import RDD


def key_of(pair: Any) -> Any:
    try:
        return pair[0]
    except TypeError, LookupError:
        raise not_a_pair(pair) from None


def _elements(made: Any) -> Iterable[Any]:
    if made is None:
        return ()
    if not (isinstance(made, Iterable) or hasattr(made, "__getitem__")):
        raise TypeError(
            f"the function of a partition gave {made!r:.80}, and not elements; "
            "yield it, or return it in a list"
        )
    return iter(made)  # type: ignore[no-any-return]


def _with_index(f: Any, task: Task, elements: Iterator[Any]) -> Iterable[Any]:
    return _elements(f(task.partition, elements))


def _without_index(f: Any, task: Task, elements: Iterator[Any]) -> Iterable[Any]:
    return _elements(f(elements))


class Mapping[T](Lineage[T]):
    def map[U](self, f: Callable[[T], U], preservesPartitioning: bool = False) -> RDD[U]:
        return self._then("map", "map", f, preservesPartitioning)

    def flatMap[U](
        self, f: Callable[[T], Iterable[U]], preservesPartitioning: bool = False
    ) -> RDD[U]:
        return self._then("flatMap", "flatMap", f, preservesPartitioning)

    def filter(self, f: Callable[[T], object]) -> RDD[T]:
        return self._then("filter", "filter", f, True)

    def mapPartitions[U](
        self, f: Callable[[Iterator[T]], Iterable[U]], preservesPartitioning: bool = False
    ) -> RDD[U]:
        """The elements of `f(iterator)` for each partition, which need not fit in memory."""
        return self._each_partition("mapPartitions", f, preservesPartitioning)

    def mapPartitionsWithIndex[U](
        self, f: Callable[[int, Iterator[T]], Iterable[U]], preservesPartitioning: bool = False
    ) -> RDD[U]:
        return self._whole("mapPartitionsWithIndex", partial(_with_index, f), preservesPartitioning)

    def _each_partition(
        self, name: str, f: Callable[[Iterator[T]], Any], keys_stay: bool = False
    ) -> RDD[Any]:
        return self._whole(name, partial(_without_index, f), keys_stay)

    def glom(self) -> RDD[list[T]]:
        """Each partition as one list."""
        return self._each_partition("glom", lambda elements: [list(elements)])

    def keyBy[K](self, f: Callable[[T], K]) -> RDD[tuple[K, T]]:
        return self._then("keyBy", "map", lambda x: (f(x), x))

    def keys[K, V](self: Mapping[tuple[K, V]]) -> RDD[K]:
        return self._then("keys", "keys", None)

    def values[K, V](self: Mapping[tuple[K, V]]) -> RDD[V]:
        return self._then("values", "values", None)

    def mapValues[K, V, U](self: Mapping[tuple[K, V]], f: Callable[[V], U]) -> RDD[tuple[K, U]]:
        return self._then("mapValues", "mapValues", f, True)

    def flatMapValues[K, V, U](
        self: Mapping[tuple[K, V]], f: Callable[[V], Iterable[U]]
    ) -> RDD[tuple[K, U]]:
        return self._then("flatMapValues", "flatMapValues", f, True)

    def pipe(
        self, command: str, env: dict[str, str] | None = None, checkCode: bool = False
    ) -> RDD[str]:
        """The lines that a command prints, run for each partition and fed a line an element."""
        return self._whole("pipe", partial(writing.through_command, command, env or {}, checkCode))

    def union[U](self, other: Lineage[U]) -> RDD[T | U]:
        """The partitions of both in turn, or side by side if their partitioners are equal."""
        return self.context.union([self, other])

    def __add__[U](self, other: Lineage[U]) -> RDD[T | U]:
        return self.union(other) if isinstance(other, Lineage) else NotImplemented

    def cartesian[U](self, other: Lineage[U]) -> RDD[tuple[T, U]]:
        check_rdds("cartesian", other)
        partitions = self._partitions * other._partitions
        made = of_inputs(
            self.context, "cartesian", pairing.each_with_each, partitions, [self, other]
        )
        made._product = True
        return made

    def zip[U](self, other: Lineage[U]) -> RDD[tuple[T, U]]:
        """Pairs the elements of two RDDs that have as many partitions, each as long."""
        check_rdds("zip", other)
        if self._partitions != other._partitions:
            raise InputError(
                f"zip needs equal numbers of partitions, not {self._partitions} and "
                f"{other._partitions}"
            )
        return of_inputs(self.context, "zip", pairing.by_position, self._partitions, [self, other])

    def zipWithUniqueId(self) -> RDD[tuple[T, int]]:
        """Numbers the elements of partition `i` of `n` as `i`, `i + n`..., with no job."""
        step = self._partitions
        return self._whole(
            "zipWithUniqueId", lambda task, elements: zip(elements, count(task.partition, step))
        )
