"""Grouping, joining and sorting in bounded memory.

Keys are Python objects, so the worker compares them. What it cannot hold it stores as the engine's
pages, which share the executor's budget and go to its spill file.
"""

import heapq
import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from hibana._worker import fusion
from hibana._worker.gauge import Gauge
from hibana._worker.task import Task
from hibana.resultiterable import ResultIterable

type Pair = tuple[Any, Any]
type Tables = Iterator[tuple[dict[Any, Any], bool]]
type Merge = Callable[[Any, Any], Any]

_BUCKETS = 32
# By then a bucket is too large only if one key is, and that must be held whole.
_DEEPEST = 3


def entries(task: Task, tables: Tables) -> Iterator[Pair]:
    """Before a shuffle, where a key may well come more than once."""
    return chain.from_iterable(table.items() for table, _ in tables)


def _merged(task: Task, pairs: Iterable[Pair], merge: Merge) -> Tables:
    return iter(fusion.loop(task, pairs, [], "combine", (None, merge)))


def _whole_or_buckets(
    task: Task, tables: Tables, merge: Merge, depth: int
) -> dict[Any, Any] | list[list[int]]:
    """One table with each key once or, if that is too large, the pages of each bucket of keys."""
    table, last = next(tables)
    if last:
        return table
    pairs = chain(table.items(), entries(task, tables))
    if depth < _DEEPEST:
        return task.channel.store(pairs, _BUCKETS, depth + 1)
    whole: dict[Any, Any] = {}
    for key, value in pairs:
        whole[key] = merge(whole[key], value) if key in whole else value
    return whole


def settle(merge: Merge, task: Task, tables: Tables, depth: int = 0) -> Iterable[Pair]:
    """Each key once, with its values from all the tables merged in order."""
    found = _whole_or_buckets(task, tables, merge, depth)
    if isinstance(found, dict):
        return found.items()
    return chain.from_iterable(
        settle(merge, task, _merged(task, task.load(pages), merge), depth + 1) for pages in found
    )


def cogroup(width: int, task: Task, first: Iterator[Pair]) -> Iterable[Pair]:
    def create(tagged: Pair) -> tuple[list[Any], ...]:
        return add(tuple([ResultIterable() for _ in range(width)]), tagged)

    def add(groups: tuple[list[Any], ...], tagged: Pair) -> tuple[list[Any], ...]:
        groups[tagged[0]].append(tagged[1])
        return groups

    def merge(left: tuple[list[Any], ...], right: tuple[list[Any], ...]) -> tuple[list[Any], ...]:
        return tuple(map(operator.iadd, left, right))

    pairs = (
        (key, (side, value))
        for side in range(width)
        for key, value in (task.next_input() if side else first)
    )
    return settle(merge, task, iter(fusion.loop(task, pairs, [], "combine", (create, add))))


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
            for key, group in table.items():
                if key not in met:
                    yield from ((key, (None, right)) for right in group)

    def joined(lefts: Iterable[Pair], tables: Tables, depth: int) -> Iterable[Pair]:
        found = _whole_or_buckets(task, tables, operator.iadd, depth)
        if isinstance(found, dict):
            return matches(lefts, found)
        return chain.from_iterable(
            joined(task.load(left), _merged(task, task.load(right), operator.iadd), depth + 1)
            for left, right in zip(
                task.channel.store(lefts, _BUCKETS, depth + 1), found, strict=True
            )
        )

    return joined(task.next_input(), iter(fusion.loop(task, rights, [], "group", False)), 0)


def sort(
    key: Callable[[Any], Any], reverse: bool, task: Task, elements: Iterator[Any]
) -> Iterable[Any]:
    """Stable. Runs that fit are sorted and stored, and then merged."""
    gauge = Gauge(task.memory * 2 // 3)  # Sorting also holds the keys.
    runs: list[list[int]] = []
    held: list[Any] = []
    wanted = gauge.restart()
    while True:
        before = len(held)
        held.extend(islice(elements, wanted))
        if len(held) < before + wanted:
            break
        if not (wanted := gauge.room(held)):
            held.sort(key=key, reverse=reverse)
            runs += task.channel.store(held)
            held, wanted = [], gauge.restart()
    held.sort(key=key, reverse=reverse)
    return heapq.merge(*map(task.load, runs), held, key=key, reverse=reverse) if runs else held
