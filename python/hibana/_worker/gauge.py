"""Estimates of the memory that Python objects hold.

They follow from the objects alone, and not from the process's size, so a task that runs again
spills at the same places and gives the same output.
"""

import sys
from collections.abc import Collection
from itertools import islice
from typing import Any

_PLAIN = {int, float, str, bytes, bool, type(None)}


def weigh(value: Any, samples: int = 32) -> float:
    """A container's parts are judged by a few of them, and by fewer at each depth."""
    size: float = sys.getsizeof(value, 64)
    if type(value) in _PLAIN or samples == 0:
        return size
    if isinstance(value, dict):
        return size + _weigh_parts(value, samples) + _weigh_parts(value.values(), samples)
    if isinstance(value, tuple) and len(value) <= 8:
        return size + sum(weigh(part, samples - 1) for part in value)
    if isinstance(value, list | tuple | set | frozenset):
        return size + _weigh_parts(value, samples)
    if hasattr(type(value), "nbytes") and isinstance(value.nbytes, int):
        return max(size, value.nbytes)
    if type(value).__dictoffset__ and not callable(value):
        return size + weigh(vars(value), samples // 2)
    return size


def _weigh_parts(parts: Collection[Any], samples: int) -> float:
    step = len(parts) // samples + 1
    chosen = parts[::step] if type(parts) is list else list(islice(parts, 0, None, step))
    total = sum(weigh(part, samples // 3) for part in chosen)
    return total * len(parts) / len(chosen) if chosen else 0


class Gauge:
    """Says when a growing collection must next be weighed, and when it is full."""

    _FIRST = 16

    def __init__(self, memory: int) -> None:
        self._memory = memory
        self._added = 0

    def restart(self) -> int:
        self._added = self._FIRST
        return self._FIRST

    def room(self, used: float) -> int:
        """How many more elements may be added before the next call; 0 if it is full."""
        if used >= self._memory:
            return 0
        would_fit = int(self._added * (self._memory - used) / used)
        more = min(would_fit + self._added // 16, 7 * self._added, 1 << 18)
        self._added += more
        return more
