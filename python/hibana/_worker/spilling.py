"""Grouping, joining and sorting in bounded memory.

Keys are Python objects, so the worker compares them. What it cannot hold it stores as the engine's
pages, which share the executor's budget and go to its spill file.
"""

import heapq
import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from hibana import _native
from hibana._worker.gauge import Gauge, weigh
from hibana._worker.task import Task
from hibana.resultiterable import ResultIterable

type Pair = tuple[Any, Any]
type Tables = Iterator[tuple[Iterator[Pair], bool]]
type Merge = Callable[[Any, Any], Any]

_BUCKETS = 32
# By then a bucket is too large only if one key is, and that must be held whole.
_DEEPEST = 3


def _tables(task: Task, pairs: Iterator[Pair], create: Any, add: Merge) -> Tables:
    """Each table's entries, and whether it is the last. Only one that is full is not."""
    gauge = Gauge(task.memory)
    table, wanted = _native.Combiner(create, add), gauge.restart()
    while table.absorb(pairs, wanted):
        sample = table.sample(32)
        if not (wanted := gauge.room(sum(map(weigh, sample)) / len(sample) * len(table))):
            yield chain.from_iterable(iter(table.drain, [])), False
            table, wanted = _native.Combiner(create, add), gauge.restart()
    yield chain.from_iterable(iter(table.drain, [])), True


def _entries(tables: Tables) -> Iterator[Pair]:
    return chain.from_iterable(entries for entries, _ in tables)


def combine_loosely(create: Any, add: Merge, task: Task, pairs: Iterator[Pair]) -> Iterator[Pair]:
    """Before a shuffle, where a key may well come more than once."""
    return _entries(_tables(task, pairs, create, add))


def _whole_or_buckets(
    task: Task, tables: Tables, merge: Merge, depth: int
) -> Iterator[Pair] | list[list[int]]:
    """Each key once with its state or, if they are too many, the pages of each bucket of keys."""
    first, last = next(tables)
    if last:
        return first
    pairs = chain(first, _entries(tables))
    if depth < _DEEPEST:
        return task.channel.store(pairs, _BUCKETS, depth + 1)
    whole: dict[Any, Any] = {}
    for key, state in pairs:
        whole[key] = merge(whole[key], state) if key in whole else state
    return iter(whole.items())


def combine(
    create: Any, add: Merge, merge: Merge, task: Task, pairs: Iterator[Pair], depth: int = 0
) -> Iterator[Pair]:
    """Each key once, with a state of its values in order."""
    found = _whole_or_buckets(task, _tables(task, pairs, create, add), merge, depth)
    if not isinstance(found, list):
        return found
    return chain.from_iterable(
        combine(None, merge, merge, task, task.load(pages), depth + 1) for pages in found
    )


def _begun(value: Any) -> list[Any]:
    return ResultIterable((value,))


def _appended(values: list[Any], value: Any) -> list[Any]:
    values.append(value)
    return values


def group(task: Task, pairs: Iterator[Pair]) -> Iterator[Pair]:
    return combine(_begun, _appended, operator.iadd, task, pairs)


def cogroup(width: int, task: Task, first: Iterator[Pair]) -> Iterable[Pair]:
    def create(tagged: Pair) -> tuple[list[Any], ...]:
        return add(tuple([ResultIterable() for _ in range(width)]), tagged)

    def add(groups: tuple[list[Any], ...], tagged: Pair) -> tuple[list[Any], ...]:
        groups[tagged[0]].append(tagged[1])
        return groups

    def merge(left: tuple[list[Any], ...], right: tuple[list[Any], ...]) -> tuple[list[Any], ...]:
        return tuple(map(operator.iadd, left, right, strict=True))

    pairs = (
        (key, (side, value))
        for side in range(width)
        for key, value in (task.next_input() if side else first)
    )
    return combine(create, add, merge, task, pairs)


def join(keep_left: bool, keep_right: bool, task: Task, rights: Iterator[Pair]) -> Iterable[Pair]:
    """The right side is the first input. It is held, and the left streams past it."""

    def matches(lefts: Iterable[Pair], table: dict[Any, list[Any]]) -> Iterator[Pair]:
        find, none, met = table.get, (None,) * keep_left, set()
        for key, left in lefts:
            if keep_right and key in table:
                met.add(key)
            for right in find(key, none):
                yield key, (left, right)
        if keep_right:
            for key, values in table.items():
                if key not in met:
                    yield from ((key, (None, right)) for right in values)

    def joined(lefts: Iterable[Pair], tables: Tables, depth: int) -> Iterable[Pair]:
        found = _whole_or_buckets(task, tables, operator.iadd, depth)
        if not isinstance(found, list):
            return matches(lefts, dict(found))
        buckets = zip(task.channel.store(lefts, _BUCKETS, depth + 1), found, strict=True)
        return chain.from_iterable(
            joined(task.load(left), _tables(task, task.load(right), None, operator.iadd), depth + 1)
            for left, right in buckets
        )

    return joined(task.next_input(), _tables(task, rights, lambda value: [value], _appended), 0)


def _sorted(held: list[Any], key: Callable[[Any], Any], reverse: bool) -> Iterator[Any]:
    in_order = _native.Sorted(held, [key(x) for x in held], reverse)
    return chain.from_iterable(iter(in_order.drain, []))


def sort(
    key: Callable[[Any], Any], reverse: bool, task: Task, elements: Iterator[Any]
) -> Iterable[Any]:
    """Stable. Runs that fit are sorted and stored, and then merged."""
    gauge = Gauge(task.memory * 2 // 3)  # Sorting also holds the keys and their ranks.
    runs: list[list[int]] = []
    held: list[Any] = []
    wanted = gauge.restart()
    while True:
        before = len(held)
        held.extend(islice(elements, wanted))
        if len(held) < before + wanted:
            break
        if not (wanted := gauge.room(weigh(held))):
            runs += task.channel.store(_sorted(held, key, reverse))
            held, wanted = [], gauge.restart()
    last = _sorted(held, key, reverse)
    return heapq.merge(*map(task.load, runs), last, key=key, reverse=reverse) if runs else last
