"""Runs of operators on single elements, compiled into one loop.

Python calls a function from a loop in its own code without leaving the interpreter, which is
no slower than `map` or a loop in C. And as the loop is a generator, a `StopIteration` from a user's
function is an error, where `map` would take it for the end of the data.
"""

import functools
import operator
import types
from collections.abc import Iterable
from textwrap import indent
from typing import Any

from hibana._native import not_a_pair
from hibana._worker.task import WHOLE, Operator, Task

FILE_NAME = "<hibana loop>"

_OF_PAIR = "try: {}\nexcept (TypeError, LookupError): raise not_a_pair(x) from None"
_TAKEN_APART = _OF_PAIR.format("key_{f}, x = x[0], x[1]")

# What each does to the element `x`. What follows runs inside its loop, if it has one.
STEPS = {
    "map": "x = {f}(x)",
    "filter": "if not {f}(x): continue",
    "flatMap": "for x in {f}(x):",
    "keys": _OF_PAIR.format("x = x[0]"),
    "values": _OF_PAIR.format("x = x[1]"),
    "mapValues": _TAKEN_APART + "\nx = key_{f}, {f}(x)",
    "flatMapValues": _TAKEN_APART + "\nfor x in {f}(x):\n x = key_{f}, x",
}

# What comes before the loop, inside it and after it.
ENDS = {
    "yield": ("", "yield x", ""),
    "reduce": (
        "add = end\nold = nothing = object()",
        "old = x if old is nothing else {sum}",
        "if old is not nothing: yield old",
    ),
    "fold": ("old, add = end", "old = {sum}", "yield old"),
}
_MOST_LOOPS = 14  # Python allows a function twenty blocks, one inside the other.
_MOST_STEPS = 200
_NAMES = {"__builtins__": __builtins__, "not_a_pair": not_a_pair}


@functools.lru_cache(256)
def _compile(kinds: tuple[str, ...], end: str, total: str) -> types.CodeType:
    before, inside, after = ENDS[end]
    names = [f"f{i}" for i in range(len(kinds))]
    lines = [f"def loop(elements, end, {', '.join(names)}):", indent(before, " ")]
    lines.append(" for x in elements:")
    margin = "  "
    for kind, name in zip(kinds, names, strict=True):
        lines.append(indent(STEPS[kind].format(f=name), margin))
        margin += " " * kind.startswith("flat")
    lines += [indent(inside.format(sum=total), margin), indent(after, " ")]
    module = compile("\n".join(lines), FILE_NAME, "exec")
    return next(code for code in module.co_consts if isinstance(code, types.CodeType))


def _loop(
    elements: Iterable[Any], steps: list[Operator], end: str, given: Any = None
) -> Iterable[Any]:
    """`given` is what the end needs: `add` to reduce, and `(zero, add)` to fold."""
    if not steps and end == "yield":
        return elements
    add = given[1] if end == "fold" else given
    total = "old + x" if add is operator.add else "add(old, x)"
    code = _compile(tuple(step.kind for step in steps), end, total)
    # The interpreter fits a code object to the functions that it calls, so each task has a copy.
    run = types.FunctionType(code.replace(), _NAMES)
    made: Iterable[Any] = run(elements, given, *(step.function for step in steps))
    return made


def apply(operators: list[Operator], task: Task, elements: Iterable[Any]) -> Iterable[Any]:
    steps: list[Operator] = []
    loops = 0
    for each in operators:
        if each.kind in STEPS:
            steps.append(each)
            loops += each.kind.startswith("flat")
            if loops < _MOST_LOOPS and len(steps) < _MOST_STEPS:
                continue
            elements = _loop(elements, steps, "yield")
        elif each.kind == WHOLE:
            elements = each.function(task, iter(_loop(elements, steps, "yield")))
        else:
            elements = _loop(elements, steps, each.kind, each.function)
        steps, loops = [], 0
    return _loop(elements, steps, "yield")
