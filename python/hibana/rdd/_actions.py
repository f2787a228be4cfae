"""Jobs that bring elements, or what is made of them, to the driver."""

import copy
import functools
import heapq
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain, count, islice
from typing import TYPE_CHECKING, Any

from hibana._native import as_pair
from hibana.errors import InputError
from hibana.rdd._mapping import Mapping, key_of

if TYPE_CHECKING:
    from hibana.rdd import RDD


def _length(elements: Iterable[Any]) -> list[int]:
    last = deque(enumerate(elements, 1), maxlen=1)
    return [last[0][0] if last else 0]


def _ignore(nothing: Any, result: Any) -> None:
    pass


def _visit(f: Callable[[Any], Any], elements: Iterator[Any]) -> None:
    if isinstance(made := f(elements), Iterator):  # A generator does nothing until it is walked.
        deque(made, maxlen=0)


class Actions[T](Mapping[T]):
    def _gather(self, name: str, partitions: Iterable[int] | None = None) -> list[T]:
        chosen = range(self._partitions) if partitions is None else partitions
        return self._ready().collect(name, list(chosen))

    def _results(self, name: str, f: Callable[[Iterator[T]], Any]) -> list[Any]:
        """The elements of `f(partition)` for all partitions."""
        return self._each_partition(name, f)._gather(name)

    def collect(self) -> list[T]:
        return self._gather("collect")

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[T]:
        """All elements in order, holding one partition at a time."""
        self._ready()
        return (x for i in range(self._partitions) for x in self._gather("toLocalIterator", [i]))

    def take(self, num: int) -> list[T]:
        """The first `num` elements. It reads one partition, and then ever more."""
        found: list[T] = []
        read = 0
        while len(found) < num and read < self._partitions:
            wanted = num - len(found)
            width = min(4 * read, 3 * read * wanted // (2 * len(found)) if found else 4 * read)
            wave = range(read, min(read + max(width, 1), self._partitions))
            front = self._each_partition("take", lambda rest, n=wanted: islice(rest, n))  # type: ignore[misc]
            found += front._gather("take", wave)[:wanted]
            read = wave.stop
        return found

    def first(self) -> T:
        if found := self.take(1):
            return found[0]
        raise InputError("first needs at least one element, and the RDD is empty")

    def isEmpty(self) -> bool:
        return not self.take(1)

    def count(self) -> int:
        if self._operator is None:
            return self._ready().count()
        return sum(self._results("count", _length))

    def zipWithIndex(self) -> RDD[tuple[T, int]]:
        """With several partitions it runs a job at once, to count them."""
        lengths = self._results("zipWithIndex", _length) if self._partitions > 1 else []
        starts = list(accumulate(lengths, initial=0))
        return self._whole(
            "zipWithIndex", lambda task, elements: zip(elements, count(starts[task.partition]))
        )

    def foreach(self, f: Callable[[T], object]) -> None:
        self._then("foreach", "map", f)._then("", "fold", (None, _ignore))._gather("foreach")

    def foreachPartition(self, f: Callable[[Iterator[T]], object]) -> None:
        self._results("foreachPartition", functools.partial(_visit, f))

    def _reduce(self, name: str, f: Callable[[T, T], T]) -> T:
        parts: list[T] = self._then(name, "reduce", f)._gather(name)
        if parts:
            return functools.reduce(f, parts)
        raise InputError(f"{name} needs at least one element, and the RDD is empty")

    def reduce(self, f: Callable[[T, T], T]) -> T:
        return self._reduce("reduce", f)

    def fold(self, zeroValue: T, op: Callable[[T, T], T]) -> T:
        return self.aggregate(zeroValue, op, op)

    def aggregate[U](
        self, zeroValue: U, seqOp: Callable[[U, T], U], combOp: Callable[[U, U], U]
    ) -> U:
        """Each partition starts from a copy of the zero, and so does the driver."""
        parts: list[U] = self._then("aggregate", "fold", (zeroValue, seqOp))._gather("aggregate")
        return functools.reduce(combOp, parts, copy.deepcopy(zeroValue))

    def max(self, key: Callable[[T], Any] | None = None) -> T:
        return self._extreme("max", max, key)

    def min(self, key: Callable[[T], Any] | None = None) -> T:
        return self._extreme("min", min, key)

    def _extreme(self, name: str, choose: Any, key: Callable[[T], Any] | None) -> T:
        def best(elements: Iterator[T]) -> list[T]:
            return [choose(chain([x], elements), key=key) for x in islice(elements, 1)]

        if found := best(iter(self._results(name, best))):
            return found[0]
        raise InputError(f"{name} needs at least one element, and the RDD is empty")

    def top(self, num: int, key: Callable[[T], Any] | None = None) -> list[T]:
        """The `num` largest, from the largest down."""
        return self._ranked("top", functools.partial(heapq.nlargest, num, key=key))

    def takeOrdered(self, num: int, key: Callable[[T], Any] | None = None) -> list[T]:
        """The `num` smallest, from the smallest up."""
        if num < 0:
            raise InputError(f"takeOrdered needs a count of 0 or more, not {num}")
        return self._ranked("takeOrdered", functools.partial(heapq.nsmallest, num, key=key))

    def _ranked(self, name: str, best: Callable[[Iterable[T]], list[T]]) -> list[T]:
        return best(self._results(name, best))

    def countByValue(self) -> dict[T, int]:
        counts: dict[T, int] = defaultdict(int)
        for value, times in self._results("countByValue", lambda all: Counter(all).items()):
            counts[value] += times
        return counts

    def countByKey[K, V](self: Actions[tuple[K, V]]) -> dict[K, int]:
        return self.keys().countByValue()

    def collectAsMap[K, V](self: Actions[tuple[K, V]]) -> dict[K, V]:
        """Each key with its last value."""
        return dict(map(as_pair, self._gather("collectAsMap")))

    def lookup[K, V](self: Actions[tuple[K, V]], key: K) -> list[V]:
        """The key's values. With a partitioner, it reads one partition."""
        found = self.filter(lambda pair: key_of(pair) == key).values()
        if self.partitioner is None:
            return found._gather("lookup")
        # Text has other hashes on the driver than in the workers.
        home = self.context.parallelize([key], 1).map(self.partitioner).collect()
        return found._gather("lookup", home)
