"""Sorting: a sample gives the bounds of the partitions, and each of those is sorted by Arrow."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hibana.sql._compute.bound import call, only
from hibana.sql._compute.keys import Direction, order_of, sortable
from hibana.sql._expression import Expression, expanded
from hibana.sql._plans import batches
from hibana.sql._plans.batches import BATCH_ROWS, Batches, Rdd
from hibana.sql._plans.plan import Keys, Made, Plan, Source

type Order = Sequence[tuple[str, Direction]]

_SAMPLES_IN_BATCH = 200


def sort(plan: Plan, expressions: Sequence[Expression], within: bool = False) -> Plan:
    scope = plan.scope(with_dropped=True)
    expressions = expanded(expressions, scope)
    bounds = [expression.bind(scope) for expression in expressions]
    for bound in bounds:
        call(sortable, bound)
    keyed, keys = plan.computing(bounds)
    order = [(key, x.direction) for key, x in zip(keys, expressions, strict=True)]
    if within:

        def build(needed: Keys) -> Rdd:
            return keyed.rdd(needed.union(keys)).mapPartitions(partial(_sort, order))

        return plan.fed_by(Made(build, "Sort within partitions", keyed))
    return plan.fed_by(Sorted(keyed, order))


class Sorted(Source):
    def __init__(self, plan: Plan, order: Order) -> None:
        super().__init__("Sort", plan)
        self._plan, self._order = plan, order
        self._keys = frozenset(key for key, _ in order)

    def build(self, keys: Keys) -> Rdd:
        rdd = self._plan.rdd(keys | self._keys)
        parts = self._plan.shares(rdd)
        bounds = self._bounds(parts) if parts > 1 else None
        rdd = batches.shuffled(rdd, partial(_ranges, self._order, bounds), parts)
        return rdd.mapPartitions(partial(_sort, self._order))

    def top(self, keys: Keys, rows: int) -> list[pa.RecordBatch] | None:
        if rows > BATCH_ROWS:
            return None
        best = partial(_best, self._order, rows)
        return best(batches.collected(self._plan.rdd(keys | self._keys).mapPartitions(best)))

    def _bounds(self, parts: int) -> pa.RecordBatch | None:
        samples = batches.collected(self._plan.rdd(self._keys).map(_sample))
        if not samples:
            return None
        sample = batches.concatenated(samples)
        sample = sample.take(_order_of(self._order, sample))
        weights = np.cumsum(sample.column("weight").to_numpy())
        places = np.searchsorted(weights, weights[-1] * np.arange(1, parts) / parts)
        return only(sample.take(places), self._keys)


def _order_of(order: Order, batch: pa.RecordBatch) -> pa.Array:
    return order_of([sortable(batch.column(key)) for key, _ in order], [way for _, way in order])


def _sample(batch: pa.RecordBatch) -> pa.RecordBatch:
    size = min(len(batch), _SAMPLES_IN_BATCH)
    rows = np.random.default_rng(0).choice(len(batch), size, replace=False)
    return batch.take(rows).append_column("weight", pa.repeat(len(batch) / size, size))


def _ranges(order: Order, bounds: pa.RecordBatch | None, batch: pa.RecordBatch) -> Any:
    """For each row, how many bounds lie before it."""
    if bounds is None:
        return np.zeros(len(batch), int)
    both = pa.concat_batches([batch.select(bounds.schema.names), bounds])
    rows = _order_of(order, both).to_numpy()
    targets = np.empty(len(both), int)
    targets[rows] = np.cumsum(rows >= len(batch))
    return targets[: len(batch)]


def _sort(order: Order, rows: Batches) -> Iterator[pa.RecordBatch]:
    if held := list(rows):
        whole = batches.concatenated(held)
        held.clear()
        yield from map(whole.take, batches.slices(_order_of(order, whole)))


def _best(order: Order, count: int, rows: Batches) -> list[pa.RecordBatch]:
    best: list[pa.RecordBatch] = []
    key, (ascending, _) = order[0]
    for batch in rows:
        if best and len(best[0]) == count > 0:  # Most rows lose by their first key alone.
            ours, worst = sortable(batch.column(key)), sortable(best[0].column(key))[-1]
            batch = batch.filter(
                (pc.less_equal if ascending else pc.greater_equal)(ours, worst).fill_null(True)
            )
        both = batches.concatenated([*best, batch])
        best = [both.take(_order_of(order, both)[:count])]
    return best
