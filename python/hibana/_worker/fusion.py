"""Runs of operators on single elements, compiled into one loop.

Python calls a function from a loop in its own code without leaving the interpreter, which is
faster than `map` or any loop in C. And as the loop is a generator, a `StopIteration` from a user's
function is an error, where `map` would take it for the end of the data.
"""

import functools
import operator
import types
from collections import defaultdict
from collections.abc import Iterable
from textwrap import indent
from typing import Any

from hibana._worker.gauge import Gauge
from hibana._worker.task import WHOLE, Operator, Task
from hibana.resultiterable import ResultIterable

FILE_NAME = "<hibana loop>"

# What each does to the element `x`. What follows runs inside its loop, if it has one.
STEPS = {
    "map": "x = {f}(x)",
    "filter": "if not {f}(x): continue",
    "flatMap": "for x in {f}(x):",
    "mapValues": "x = x[0], {f}(x[1])",
    "flatMapValues": "key_{f} = x[0]\nfor x in {f}(x[1]):\n x = key_{f}, x",
}

# Those that make tables yield each with whether it is the last. Only a full one is not.
_GAUGED = """
left -= 1
if not left:
 left = gauge.room(table)
 if not left:
  yield table, False
  table.clear()
  left = gauge.restart()"""
_GAUGE = "\ngauge = Gauge(task.memory)\nleft = gauge.restart()"
_COMBINE = "key, x = x\nold = get(key, NOTHING)\ntable[key] = {new} if old is NOTHING else {sum}"

# What comes before the loop, inside it and after it.
ENDS = {
    "yield": ("", "yield x", ""),
    "reduce": (
        "add = end\nold = NOTHING",
        "old = x if old is NOTHING else {sum}",
        "if old is not NOTHING: yield old",
    ),
    "fold": ("old, add = end", "old = {sum}", "yield old"),
    "combine": (
        "create, add = end\ntable = dict()\nget = table.get" + _GAUGE,
        _COMBINE + _GAUGED,
        "yield table, True",
    ),
    "group": (
        "table = defaultdict(ResultIterable if end else list)" + _GAUGE,
        "key, x = x\ntable[key].append(x)" + _GAUGED,
        "yield table, True",
    ),
}
_MOST_LOOPS = 16  # Python allows a function twenty blocks, one inside the other.
_MOST_STEPS = 200
_NAMES = {
    "__builtins__": __builtins__,
    "NOTHING": object(),
    "Gauge": Gauge,
    "ResultIterable": ResultIterable,
    "defaultdict": defaultdict,
}


@functools.lru_cache(256)
def _compile(kinds: tuple[str, ...], end: str, new: str, total: str) -> types.CodeType:
    before, inside, after = ENDS[end]
    names = [f"f{i}" for i in range(len(kinds))]
    lines = [f"def loop(task, elements, end, {', '.join(names)}):", indent(before, " ")]
    lines.append(" for x in elements:")
    margin = "  "
    for kind, name in zip(kinds, names, strict=True):
        lines.append(indent(STEPS[kind].format(f=name), margin))
        margin += " " * kind.startswith("flat")
    lines += [indent(inside.format(new=new, sum=total), margin), indent(after, " ")]
    module = compile("\n".join(lines), FILE_NAME, "exec")
    return next(code for code in module.co_consts if isinstance(code, types.CodeType))


def loop(
    task: Task, elements: Iterable[Any], steps: list[Operator], end: str, given: Any = None
) -> Iterable[Any]:
    """`given` is what the end needs: `add`, `(zero, add)`, or `(create or None, add)`."""
    if not steps and end == "yield":
        return elements
    add = given[1] if end in ("fold", "combine") else given
    code = _compile(
        tuple(step.kind for step in steps),
        end,
        "create(x)" if end == "combine" and given[0] is not None else "x",
        "old + x" if add is operator.add else "add(old, x)",
    )
    # The interpreter fits a code object to the functions that it calls, so each task has a copy.
    run = types.FunctionType(code.replace(), _NAMES)
    made: Iterable[Any] = run(task, elements, given, *(step.function for step in steps))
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
            elements = loop(task, elements, steps, "yield")
        elif each.kind == WHOLE:
            elements = each.function(task, iter(loop(task, elements, steps, "yield")))
        else:
            elements = loop(task, elements, steps, each.kind, each.function)
        steps, loops = [], 0
    return loop(task, elements, steps, "yield")
