"""Aggregation: each task reduces its rows to states, and those are shuffled by key and merged."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import pyarrow as pa

from hibana.sql._compute.bound import batch_of
from hibana.sql._compute.groups import Reducer, State, reduce_groups
from hibana.sql._plans import batches
from hibana.sql._plans.batches import BATCH_ROWS, Batches, Rdd
from hibana.sql._plans.plan import Keys, Plan, Source

type Reductions = Mapping[str, tuple[str, Reducer]]
"""For each column to make, the column to reduce and how."""

_HELD_ROWS = 8 * BATCH_ROWS


class Grouped(Source):
    def __init__(
        self,
        plan: Plan,
        groups: dict[str, pa.DataType],
        states: Mapping[str, State],
        inputs: Sequence[str],
    ) -> None:
        super().__init__("Aggregate", plan)
        self._plan, self._groups = plan, groups
        self._states = dict(zip(states, zip(inputs, states.values(), strict=True), strict=True))

    def build(self, keys: Keys) -> Rdd:
        groups = list(self._groups)
        states = {key: state for key, state in self._states.items() if key in keys}
        first = partial(_reduce, groups, {k: (read, s.first) for k, (read, s) in states.items()})
        merge = partial(_reduce, groups, {k: (k, s.merge) for k, (_, s) in states.items()})
        read = self._groups | {key: state.input.type for key, state in states.values()}
        rdd = self._plan.rdd(frozenset(read)).mapPartitions(partial(_combine, first, merge))
        parts = self._plan.shares(rdd) if groups else 1
        rdd = batches.shuffled(rdd, partial(batches.by_hash, groups, parts), parts)
        return rdd.mapPartitions(partial(_finish, merge, first(batches.empty(read))))


def _reduce(groups: Sequence[str], reductions: Reductions, batch: pa.RecordBatch) -> pa.RecordBatch:
    inputs = [(batch.column(key), reducer) for key, reducer in reductions.values()]
    results = reduce_groups([batch.column(key) for key in groups], inputs)
    return batch_of(dict(zip([*groups, *reductions], results, strict=True)), 1)


def _combine(
    first: partial[pa.RecordBatch], merge: partial[pa.RecordBatch], rows: Batches
) -> Iterator[pa.RecordBatch]:
    """Holds few states. It only merges while the keys repeat enough for that to pay."""
    held: list[pa.RecordBatch] = []
    for batch in batches.at_least(4 * BATCH_ROWS, rows):
        held.append(first(batch))
        if sum(map(len, held)) > _HELD_ROWS:
            held = [merge(batches.concatenated(held))]
            if len(held[0]) > _HELD_ROWS // 2:
                yield held.pop()
    if held:
        yield merge(batches.concatenated(held)) if held[1:] else held[0]


def _finish(merge: partial[pa.RecordBatch], nothing: pa.RecordBatch, states: Batches) -> Batches:
    return batches.slices(merge(batches.concatenated(list(states) or [nothing])))
