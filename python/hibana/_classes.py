"""Classes that travel by value, as those of a script or a notebook do.

A process has one object for each, and cloudpickle fills it anew from every pickle that holds an
instance. An element would thus put back the methods, globals and attributes of the time when it was
made. So here the driver's own classes, and those that came with a task's code, are left alone.
"""

import weakref
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import cloudpickle

from hibana._worker import task

up_to_date: weakref.WeakSet[type] = weakref.WeakSet()


def _fill(fill: Callable[[type, Any], object], from_code: bool, kind: type, state: Any) -> None:
    if from_code or kind not in up_to_date:
        fill(kind, state)
    if from_code:
        up_to_date.add(kind)


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    holds_code: ClassVar = False

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if not (isinstance(value, type) and isinstance(reduced, tuple) and len(reduced) == 6):
            return reduced
        if on_driver := task.current is None:
            up_to_date.add(value)
        return *reduced[:5], partial(_fill, reduced[5], on_driver and self.holds_code)
