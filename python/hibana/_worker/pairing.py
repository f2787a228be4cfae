"""Operators that pair the elements of two inputs."""

from collections.abc import Iterator
from itertools import product, zip_longest
from typing import Any

from hibana._worker.task import Task
from hibana.errors import InputError


def by_position(task: Task, lefts: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
    [pages] = task.channel.store(lefts)
    missing = object()
    for pair in zip_longest(task.load(pages), task.next_input(), fillvalue=missing):
        if pair[0] is missing or pair[1] is missing:
            raise InputError(
                f"zip needs partitions of equal lengths, but partition {task.partition} is longer "
                f"on the {'right' if pair[0] is missing else 'left'}; join on zipWithIndex instead"
            )
        yield pair


def each_with_each(task: Task, lefts: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
    [left_pages] = task.channel.store(lefts)
    [right_pages] = task.channel.store(task.next_input())
    for left_page in left_pages:
        block = tuple(task.channel.load(left_page, keep=False))
        for right_page in right_pages:
            yield from product(block, task.channel.load(right_page, keep=True))
