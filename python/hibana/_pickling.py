"""Functions and objects as bytes, and an account of what stands in the way."""

import functools
import importlib
import io
import marshal
import pickle
import sys
import types
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from hibana import _classes, _functions, _native
from hibana.errors import JobError, PicklingError

_SMALLEST_BUFFER = 1 << 14  # A smaller one costs less inside the pickle than beside it.
# `from random import random` names a method of one of these. Copies would all give one stream.
_SHARED_GENERATORS = (("random", "_inst"), ("numpy.random.mtrand", "_rand"))


@dataclass
class References:
    """What the objects that were pickled need from the driver."""

    broadcasts: dict[int, _native.SharedValue] = field(default_factory=dict)
    accumulators: bool = False
    #: Owners of files that tasks open. They must live while the step can still run.
    kept: list[object] = field(default_factory=list)


references: ContextVar[References | None] = ContextVar("references", default=None)


def _find(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)


class _CodePickler(_classes.Pickler):
    holds_code = True

    def reducer_override(self, value: Any) -> Any:
        if type(value) is types.CodeType:  # cloudpickle drops the file that tracebacks name.
            return marshal.loads, (marshal.dumps(value),)
        for module, name in _SHARED_GENERATORS:
            if module in sys.modules and value is getattr(sys.modules[module], name, None):
                return _find, (module, name)
        reduced = super().reducer_override(value)
        by_value = type(value) is types.FunctionType and reduced is not NotImplemented
        return _functions.quick_to_call(reduced) if by_value else reduced


def _dumps(value: Any, pickler: type[pickle.Pickler] = _CodePickler, **options: Any) -> bytes:
    file = io.BytesIO()
    pickler(file, 5, **options).dump(value)
    return file.getvalue()


def pickle_code(value: Any, functions: list[tuple[str, Any]]) -> bytes:
    """`functions` are the parts of `value` that may be to blame, each with its operator."""
    try:
        return _dumps(value)
    except Exception:
        for name, function in functions:
            _refuse_if_unpicklable(function, f"the function given to {name}")
        raise


def _pieces(values: list[Any], pickler: type[pickle.Pickler]) -> list[bytes | memoryview]:
    buffers: list[memoryview] = []

    def stays_inside(buffer: pickle.PickleBuffer) -> bool:
        if small := buffer.raw().nbytes < _SMALLEST_BUFFER:
            return small
        buffers.append(buffer.raw())
        return False

    return [_dumps(values, pickler, buffer_callback=stays_inside), *buffers]


def pickle_elements(values: list[Any]) -> list[bytes | memoryview]:
    """A pickle, and the large buffers that it refers to. A script's classes go by value."""
    try:
        return _pieces(values, _classes.Pickler)
    except Exception:
        for value in values:
            _refuse_if_unpicklable(value, "a value")
        raise


def pickle_in_worker(values: list[Any]) -> list[bytes | memoryview]:
    """The plain pickler is faster, and here it fails on just what must go by value."""
    try:
        return _pieces(values, pickle.Pickler)
    except Exception:
        return pickle_elements(values)


def _failure(value: Any) -> Exception | None:
    try:
        _dumps(value)
    except JobError:
        raise
    except Exception as error:
        return error
    return None


def _global_names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _global_names(constant)


def _parts(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """What pickling a value takes along, each with the expression that names it."""
    if isinstance(value, types.FunctionType):
        for name, cell in zip(value.__code__.co_freevars, value.__closure__ or (), strict=True):
            if cell != types.CellType():
                yield name, cell.cell_contents
        for name in _global_names(value.__code__):
            if name in value.__globals__:
                yield name, value.__globals__[name]
        yield from (("a default argument", each) for each in value.__defaults__ or ())
    elif isinstance(value, types.MethodType):
        yield from (("self", value.__self__), (path, value.__func__))
    elif isinstance(value, functools.partial):
        yield from ((path, each) for each in (value.func, *value.args, *value.keywords.values()))
    elif isinstance(value, dict):
        yield from ((path and f"{path}[{key!r}]", each) for key, each in value.items())
    elif isinstance(value, list | tuple):
        yield from ((path and f"{path}[{i}]", each) for i, each in enumerate(value))
    elif type(value).__reduce__.__qualname__ == "object.__reduce__":
        for name, each in getattr(value, "__dict__", {}).items():
            yield f"{path}.{name}".lstrip("."), each
        yield path, type(value)


def _refuse_if_unpicklable(value: Any, subject: str) -> None:
    if (error := _failure(value)) is None:
        return
    path, seen = "", {id(value)}
    while not isinstance(error, RecursionError):
        for name, part in _parts(value, path):
            if id(part) not in seen and (deeper := _failure(part)):
                seen.add(id(part))
                path, value, error = name, part, deeper
                break
        else:
            break
    kind = f"{type(value).__module__}.{type(value).__qualname__}".removeprefix("builtins.")
    culprit = f"`{path}`, of type {kind}" if path else f"an object of type {kind}"
    if not isinstance(error, PicklingError):
        error = PicklingError(f"{error}; make it on the executor, inside mapPartitions")
    raise PicklingError(
        f"{subject} cannot be sent between processes, as it holds {culprit}: {error}"
    ) from None
