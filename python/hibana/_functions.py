"""Functions that travel by value, as lambdas and those of a script do.

The interpreter has a quick way to call a function, but only one that `def` or `lambda` made and
whose defaults were never set. cloudpickle's copies are neither, so here they are made otherwise.
"""

import functools
from types import CellType, CodeType, FunctionType
from typing import Any


def _inner(code: CodeType) -> CodeType:
    return next(constant for constant in code.co_consts if isinstance(constant, CodeType))


@functools.cache
def _definer(cells: int) -> CodeType:
    """The code of a closure over so many cells, which returns a lambda over the same ones."""
    names = ", ".join(f"cell{n}" for n in range(cells))
    return _inner(_inner(compile(f"lambda {names}: lambda: lambda: [{names}]", "", "eval")))


def _define(
    code: CodeType, names: dict[str, Any], closure: tuple[CellType, ...] | None
) -> FunctionType:
    definer = _definer(len(code.co_freevars))
    constants = tuple(code if isinstance(x, CodeType) else x for x in definer.co_consts)
    names["__builtins__"] = __builtins__
    made: FunctionType = FunctionType(
        definer.replace(co_consts=constants), names, closure=closure
    )()
    return made


def quick_to_call(reduced: tuple[Any, ...]) -> tuple[Any, ...]:
    """Takes and gives what cloudpickle reduces a function to."""
    _, (code, names, _, _, closure), (attributes, slots), *rest = reduced
    unset = {name for name in ("__defaults__", "__kwdefaults__") if slots[name] is None}
    slots = {name: value for name, value in slots.items() if name not in unset}
    return _define, (code, names, closure), (attributes, slots), *rest
