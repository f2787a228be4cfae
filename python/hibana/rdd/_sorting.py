"""Sorting: a sample of the keys cuts them into ranges, and each range is sorted alone."""

import bisect
import operator
import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate, islice
from typing import TYPE_CHECKING, Any

from hibana._worker import spilling
from hibana._worker.task import Task
from hibana.rdd._lineage import portable_hash
from hibana.rdd._mapping import key_of
from hibana.rdd._shuffling import Place, Shuffling, deal

if TYPE_CHECKING:
    from hibana.rdd import RDD


def _sample(most: int, key: Any, task: Task, elements: Iterator[Any]) -> Iterable[tuple[Any, int]]:
    """Up to `2 * most` keys from all over a partition, each with how many it stands for."""
    pick = random.Random(task.partition).randrange
    kept: list[Any] = []
    stride, rest = 1, 0
    while True:
        skipped = pick(stride)  # A fixed place in each stride could fall in step with the data.
        size = len(kept)
        kept += [key(x) for x in islice(elements, rest + skipped, rest + skipped + 1)]
        if len(kept) == size:
            return [(each, stride) for each in kept]
        rest = stride - skipped - 1
        if len(kept) == 2 * most:
            kept, stride = [kept[i + pick(2)] for i in range(0, 2 * most, 2)], 2 * stride


def _by_range(bounds: list[Any], key: Any, ascending: bool) -> Place:
    find, last = bisect.bisect_left, len(bounds)
    if ascending:
        return lambda x: find(bounds, key(x))
    return lambda x: last - find(bounds, key(x))


def _of_key(keyfunc: Callable[[Any], Any] | None) -> Callable[[Any], Any]:
    return key_of if keyfunc is None else lambda pair: keyfunc(key_of(pair))


class Sorting[T](Shuffling[T]):
    def _sort(self, name: str, key: Any, ascending: bool, partitions: int | None) -> RDD[Any]:
        partitions = self._partitioner(partitions, portable_hash).numPartitions
        if partitions == 1:
            moved = self.coalesce(1)
        else:
            most = max(32, min(100 * partitions, 1_000_000) // self._partitions)
            sample = self._whole(name, partial(_sample, most, key))._gather(name)
            sample.sort(key=operator.itemgetter(0))
            passed = list(accumulate(weight for _, weight in sample))
            bounds = [
                sample[bisect.bisect_left(passed, passed[-1] * i / partitions)][0]
                for i in range(1, partitions if sample else 0)
            ]
            send = partial(deal, partitions, _by_range(bounds, key, ascending))
            moved = self._shuffle(name, partitions, send)
        return moved._whole(name, partial(spilling.sort, key, not ascending))

    def sortBy(
        self, keyfunc: Callable[[T], Any], ascending: bool = True, numPartitions: int | None = None
    ) -> RDD[T]:
        """Equal keys keep the RDD's order. This runs a job at once, to sample the keys."""
        return self._sort("sortBy", keyfunc, ascending, numPartitions)

    def sortByKey[K, V](
        self: Sorting[tuple[K, V]],
        ascending: bool = True,
        numPartitions: int | None = None,
        keyfunc: Callable[[K], Any] | None = None,
    ) -> RDD[tuple[K, V]]:
        return self._sort("sortByKey", _of_key(keyfunc), ascending, numPartitions)

    def repartitionAndSortWithinPartitions[K, V](
        self: Sorting[tuple[K, V]],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
        ascending: bool = True,
        keyfunc: Callable[[K], Any] | None = None,
    ) -> RDD[tuple[K, V]]:
        sort = partial(spilling.sort, _of_key(keyfunc), not ascending)
        return self.partitionBy(numPartitions, partitionFunc)._whole("sort", sort, True)
