"""Plans that leave rows as they are: unions, limits, other partitions and caches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from hibana.errors import AnalysisException
from hibana.sql._compute import kinds
from hibana.sql._compute.bound import Bound, cast, new_key
from hibana.sql._plans import batches
from hibana.sql._plans.batches import Batches, Rdd
from hibana.sql._plans.plan import Keys, Made, Plan, Source
from hibana.sql._plans.steps import Extend


class United(Source):
    def __init__(self, parts: Sequence[Plan]) -> None:
        super().__init__("Union", *parts)

    def build(self, keys: Keys) -> Rdd:
        return self.inputs[0].session.sparkContext.union([part.rdd(keys) for part in self.inputs])


def union(top: Plan, bottom: Plan) -> Plan:
    if (widths := [len(plan.attributes) for plan in (top, bottom)])[0] != widths[1]:
        raise AnalysisException(
            f"a union needs equally many columns, not {widths[0]} and {widths[1]}"
        )
    rules = top.scope().rules
    attributes = []
    for a, b in zip(top.attributes, bottom.attributes, strict=True):
        kind = kinds.common(a.type, b.type, rules.ansi)
        attributes.append(replace(a, type=kind, nullable=a.nullable or b.nullable, key=new_key()))

    def fitted(part: Plan, like: Plan) -> Plan:
        pairs = zip(like.attributes, attributes, strict=True)
        return part.then(Extend({new.key: cast(a.bound(), new.type, rules) for a, new in pairs}))

    # A union of unions is kept flat, so that one built in a loop never gets deep.
    tops = top.source.inputs if isinstance(top.source, United) and not top.steps else [top]
    parts = [*(fitted(part, top) for part in tops), fitted(bottom, bottom)]
    return Plan(top.session, attributes, United(parts), top.size + bottom.size)


def local(plan: Plan, rows: Sequence[pa.RecordBatch]) -> Rdd:
    return plan.session.sparkContext.parallelize(list(map(batches.pack, rows)), 1).map(
        batches.unpack
    )


class Limited(Source):
    def __init__(self, plan: Plan, rows: int) -> None:
        super().__init__(f"Limit {rows}", plan)
        self._plan, self._rows = plan, rows

    def build(self, keys: Keys) -> Rdd:
        return local(self._plan, self._plan.head(keys, self._rows))

    def top(self, keys: Keys, rows: int) -> list[pa.RecordBatch]:
        return self._plan.head(keys, min(rows, self._rows))


def repartition(plan: Plan, parts: int | None, by: Sequence[Bound]) -> Plan:
    keyed, hashed = plan.computing(by)

    def build(keys: Keys) -> Rdd:
        rdd = keyed.rdd(keys.union(hashed))
        count = parts or plan.shares(rdd)
        if hashed:
            return batches.shuffled(rdd, partial(batches.by_hash, hashed, count), count)
        pieces = rdd.mapPartitionsWithIndex(partial(_in_turn, count))
        return batches.exchanged(pieces, count).map(batches.unpack)

    return plan.fed_by(Made(build, "Repartition", keyed))


def _in_turn(parts: int, partition: int, rows: Batches) -> Iterator[tuple[int, bytes]]:
    turn = partition

    def route(batch: pa.RecordBatch) -> Any:
        nonlocal turn
        return np.arange(turn, turn := turn + len(batch)) % parts

    return batches.dealt(route, parts, rows)


class Cached(Source):
    """Keeps the visible columns. Others, and all once it is dropped, come from the plan."""

    def __init__(self, plan: Plan, level: Any) -> None:
        super().__init__("Cache", plan)
        self._plan, self.level = plan, level
        self._kept: Rdd | None = None

    def rdd(self, keys: Keys) -> Rdd:
        return self.build(keys)

    def build(self, keys: Keys) -> Rdd:
        if self.level is None or not keys <= self._plan.keys:
            return self._plan.rdd(keys)
        if self._kept is None:
            self._kept = self._plan.rdd(self._plan.keys).map(batches.pack).persist(self.level)
        return self._kept.map(batches.unpack)

    def drop(self) -> None:
        self.level = None
        if self._kept is not None:
            self._kept.unpersist()
