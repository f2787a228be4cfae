"""Random samples. Each partition's stream follows from the seed, so a lost one is made again."""

import heapq
import math
import os
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

from hibana._worker.task import Task
from hibana.errors import InputError
from hibana.rdd._joining import Joining
from hibana.rdd._mapping import key_of

if TYPE_CHECKING:
    from hibana.rdd import RDD


def _seed(given: int | None) -> int:
    return int.from_bytes(os.urandom(8)) if given is None else given


def _stream(seed: int, partition: int) -> random.Random:
    return random.Random(f"{seed} {partition}")


def _check(fraction: float) -> None:
    if not 0 <= fraction < math.inf:
        raise InputError(f"a fraction to sample must be 0 or more, not {fraction}")


def _between(
    low: float, high: float, seed: int, task: Task, elements: Iterator[Any]
) -> Iterator[Any]:
    draw = _stream(seed, task.partition).random
    return (x for x in elements if low <= draw() < high)


def _sample(
    replace: bool, fraction: Callable[[Any], float], seed: int, task: Task, elements: Iterator[Any]
) -> Iterator[Any]:
    stream = _stream(seed, task.partition)
    if not replace:
        yield from (x for x in elements if stream.random() < fraction(x))
        return
    # Each element covers a stretch of a line on which points fall at random, one in a unit.
    ahead = stream.expovariate()
    for x in elements:
        ahead -= fraction(x)
        while ahead < 0:
            yield x
            ahead += stream.expovariate()


def _luckiest(most: int, seed: int, task: Task, elements: Iterator[Any]) -> list[tuple[float, Any]]:
    draw = _stream(seed, task.partition).random
    return heapq.nsmallest(most, ((draw(), x) for x in elements), key=lambda drawn: drawn[0])


class Sampling[T](Joining[T]):
    def sample(self, withReplacement: bool, fraction: float, seed: int | None = None) -> RDD[T]:
        """Each element with that chance or, with replacement, that many times on average."""
        _check(fraction)
        draw = partial(_sample, withReplacement, lambda x: fraction, _seed(seed))
        return self._whole("sample", draw, True)

    def sampleByKey[K, V](
        self: Sampling[tuple[K, V]],
        withReplacement: bool,
        fractions: Mapping[K, float],
        seed: int | None = None,
    ) -> RDD[tuple[K, V]]:
        for fraction in fractions.values():
            _check(fraction)
        draw = partial(_sample, withReplacement, lambda pair: fractions[key_of(pair)], _seed(seed))
        return self._whole("sampleByKey", draw, True)

    def randomSplit(self, weights: Sequence[float], seed: int | None = None) -> list[RDD[T]]:
        """An RDD for each weight. Each element is in exactly one."""
        if not (all(0 <= weight < math.inf for weight in weights) and sum(weights) > 0):
            raise InputError(f"weights must be 0 or more, and not all 0, unlike {list(weights)}")
        edges, seed = list(accumulate(weights, initial=0.0)), _seed(seed)
        return [
            self._whole("randomSplit", partial(_between, low, high, seed), True)
            for low, high in pairwise(edge / edges[-1] for edge in edges)
        ]

    def takeSample(self, withReplacement: bool, num: int, seed: int | None = None) -> list[T]:
        """`num` elements in random order, or without replacement all if there are fewer."""
        if num < 0:
            raise InputError(f"takeSample needs a count of 0 or more, not {num}")
        seed = _seed(seed)
        drawn = self._whole("takeSample", partial(_luckiest, num, seed))._gather("takeSample")
        fresh = [x for _, x in heapq.nsmallest(num, drawn, key=lambda pair: pair[0])]
        if not (withReplacement and fresh):
            return fresh
        # A draw from all either repeats one of those met so far, or is the next fresh one.
        size, stream, met, chosen = self.count(), _stream(seed, -1), 0, []
        for _ in range(num):
            place = min(stream.randrange(size), met)
            chosen.append(fresh[place])
            met += place == met
        return chosen
