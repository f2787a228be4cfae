"""Statistics of numbers."""

import bisect
import functools
import math
from array import array
from collections.abc import Iterator, Sequence
from itertools import batched, pairwise
from typing import Any

from hibana._native import portable_hash
from hibana._worker.task import Task
from hibana.errors import InputError
from hibana.rdd._sampling import Sampling
from hibana.statcounter import StatCounter


def _write_hashes(task: Task, elements: Iterator[Any]) -> tuple[()]:
    for hashes in batched(map(portable_hash, elements), 1 << 14, strict=False):
        task.channel.write_bytes(array("q", hashes).tobytes())
    return ()


def _tally(edges: Sequence[Any], values: Iterator[Any]) -> list[list[int]]:
    counts = [0] * (len(edges) - 1)
    for value in values:
        if edges[0] <= value <= edges[-1]:
            counts[bisect.bisect_right(edges, value, hi=len(counts)) - 1] += 1
    return [counts]


def _even_edges(low: Any, high: Any, buckets: int) -> list[Any]:
    if low == high or buckets == 1:
        return [low, high]
    width = (high - low) / buckets
    if math.isinf(width):
        raise InputError("histogram cannot cut an infinite range evenly; give the edges")
    if int(width) * buckets == high - low:
        width = int(width)
    return [low + i * width for i in range(buckets)] + [high]


class Measuring[T](Sampling[T]):
    def sum(self) -> Any:
        return sum(self._results("sum", lambda values: [sum(values)]))

    def stats(self) -> StatCounter:
        parts = self._results("stats", lambda values: [StatCounter(values)])
        return functools.reduce(StatCounter.mergeStats, parts, StatCounter())

    def mean(self) -> Any:
        return self.stats().mean()

    def variance(self) -> Any:
        return self.stats().variance()

    def stdev(self) -> Any:
        return self.stats().stdev()

    def sampleVariance(self) -> Any:
        return self.stats().sampleVariance()

    def sampleStdev(self) -> Any:
        return self.stats().sampleStdev()

    def histogram(self, buckets: int | Sequence[Any]) -> tuple[Sequence[Any], list[int]]:
        """Edges and counts, for a number of even buckets or for given edges.

        Only the last bucket includes its upper edge. None and NaN are left out.
        """
        values = self._then("", "filter", lambda x: x is not None and x == x)
        if isinstance(buckets, int):
            if buckets < 1:
                raise InputError(f"histogram needs at least one bucket, not {buckets}")
            spans = values._then("", "map", lambda x: (x, x))
            low, high = spans._reduce("histogram", lambda a, b: (min(a[0], b[0]), max(a[1], b[1])))
            buckets = _even_edges(low, high, buckets)
        elif len(buckets) < 2 or None in buckets or not all(a < b for a, b in pairwise(buckets)):
            raise InputError(f"histogram needs two or more rising edges, not {buckets}")
        parts = values._results("histogram", functools.partial(_tally, buckets))
        return buckets, [sum(column) for column in zip(*parts, strict=True)]

    def countApproxDistinct(self, relativeSD: float = 0.05) -> int:
        """An estimate of `distinct().count()` with that relative standard error."""
        hashes = self._whole("countApproxDistinct", _write_hashes)
        return hashes._ready().estimate_distinct(relativeSD)

    def countApprox(self, timeout: int, confidence: float = 0.95) -> int:
        """The exact count, however long that takes."""
        return self.count()
