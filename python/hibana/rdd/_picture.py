"""An RDD's lineage as a notebook draws it. That pickles nothing and runs no job."""

import json
from typing import TYPE_CHECKING, Any

from hibana import _notebook
from hibana._worker.task import WHOLE

if TYPE_CHECKING:
    from hibana.rdd._lineage import Lineage

_MOST_STEPS = 60


def steps_of(last: Lineage[Any]) -> list[dict[str, Any]]:
    """The engine's datasets, and then each operator that is still in Python. Parents come first."""
    pending = [last]
    while pending[-1]._operator is not None and pending[-1]._parent is not None:
        pending.append(pending[-1]._parent)
    first = pending[-1]
    inputs = first._inputs if first._operator else [pending.pop()._dataset()]
    lineages = [dataset.lineage() for dataset in inputs]
    known = {step["dataset"]: step for lineage in lineages for step in lineage}
    steps = [known[number] for number in sorted(known)]
    parents = [lineage[-1]["dataset"] for lineage in lineages]
    number = max(known, default=0)
    for rdd in reversed(pending):
        name = rdd._name or (rdd._operator and rdd._operator.name)
        if name and not (number > max(known, default=0) and _is_second_half(rdd, name, steps[-1])):
            number += 1
            step = {"name": name, "kind": "narrow", "partitions": rdd._partitions}
            steps.append({**step, "dataset": number, "parents": parents})
            parents = [number]
    return steps


def _is_second_half(rdd: Lineage[Any], name: str, before: dict[str, Any]) -> bool:
    """One method may make two operators."""
    return bool(rdd._operator and rdd._operator.kind == WHOLE and before["name"] == name)


def html_of(last: Lineage[Any]) -> str:
    steps = steps_of(last)
    shown = steps[-_MOST_STEPS:]
    depths: dict[int, int] = {}
    for step in shown:
        above = max((depths.get(parent, 0) for parent in step["parents"]), default=0)
        depths[step["dataset"]] = above + 1 if step["kind"] == "narrow" else 1
    branches = 1 + sum(len(step["parents"]) > 1 for step in shown)
    height = min(150 + branches * (110 + 66 * max(depths.values(), default=0)), 1000)
    cut = f": the last {len(shown)} of its {len(steps):,} steps" * (len(shown) < len(steps))
    picture = _notebook.frame("lineage", "Lineage", json.dumps({"steps": shown}), height)
    return _notebook.paragraph(f"{last!r}{cut}") + picture
