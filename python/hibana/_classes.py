"""Classes that travel by value, as those of a script or a notebook do.

A process has one object for each, and cloudpickle fills it anew from every pickle that holds an
instance. An element would thus put back the methods, globals and attributes of the time when it was
made. So here the driver's own classes, and those that came with a task's code, are left alone.
"""

import sys
import types
import weakref
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, ClassVar, TypeAliasType
lazy import annotationlib

import cloudpickle

from hibana import _annotations
from hibana._worker import task

up_to_date: weakref.WeakSet[type] = weakref.WeakSet()


def _fill(fill: Callable[[type, Any], object], from_code: bool, kind: type, state: Any) -> None:
    if from_code or kind not in up_to_date:
        fill(kind, state)
    if from_code:
        up_to_date.add(kind)


def _is_importable(alias: TypeAliasType) -> bool:
    module = sys.modules.get(alias.__module__ or "")
    return alias.__module__ != "__main__" and getattr(module, alias.__name__, None) is alias


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    holds_code: ClassVar = False

    @cached_property
    def _reducer(self) -> _annotations.Reducer:
        return _annotations.Reducer()

    def reducer_override(self, value: Any) -> Any:
        # cloudpickle would send a script's `type` statement by a name that no worker has.
        if type(value) is TypeAliasType and not _is_importable(value):
            return self._reducer.alias(value)
        if _annotations.is_bracketed_parameter(value):
            return self._reducer.parameter(value)
        if type(value).__module__ == "annotationlib" and type(value) is annotationlib.ForwardRef:
            return _annotations.reduce_forward_reference(value)
        try:
            reduced = super().reducer_override(value)
        except NameError:  # cloudpickle evaluates annotations, which may name what is absent.
            if type(value) is not types.FunctionType:
                raise
            as_text = annotationlib.Format.STRING
            value.__annotations__ = annotationlib.get_annotations(value, format=as_text)
            reduced = super().reducer_override(value)
        if not (isinstance(value, type) and isinstance(reduced, tuple) and len(reduced) == 6):
            return reduced
        if on_driver := task.current is None:
            up_to_date.add(value)
        return *reduced[:5], partial(_fill, reduced[5], on_driver and self.holds_code)
