"""Joining the batches of one task with a side that it holds whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from hibana.sql._compute.bound import Bound, batch_of
from hibana.sql._plans.batches import BATCH_ROWS, Batches, at_least, slices

type Pairs = tuple[pa.Array, pa.Array]


@dataclass(frozen=True)
class Matcher:
    """Acero finds the pairs of row numbers, which suits every kind of join and type of column."""

    how: str
    """inner, left, full, semi or anti."""
    left_keys: Sequence[str]
    right_keys: Sequence[str]
    rest: Bound | None
    """What a pair must meet besides equal keys."""
    output: frozenset[str]
    no_left: pa.RecordBatch

    def __call__(self, lefts: Batches, right: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        right_seen = np.zeros(len(right), bool)
        # Each call to Acero builds its table anew, which more rows on the left make up for.
        for left in at_least(max(4 * len(right), BATCH_ROWS), lefts):
            seen = np.zeros(len(left), bool)
            for rows, others in self._pairs(left, right):
                if self.rest is not None:
                    met = self.rest.compute(_paired(self.rest.reads, left, rows, right, others))
                    rows, others = rows.filter(met), others.filter(met)
                if self.how != "inner":
                    seen[rows.to_numpy()] = right_seen[others.to_numpy()] = True
                if self.how not in ("semi", "anti"):
                    yield _paired(self.output, left, rows, right, others)
            if self.how != "inner":
                for rows in slices(pa.array(np.flatnonzero(seen == (self.how == "semi")))):
                    yield _paired(self.output, left, rows, right, pa.nulls(len(rows), rows.type))
        if self.how == "full":
            for rows in slices(pa.array(np.flatnonzero(~right_seen))):
                yield _paired(
                    self.output, self.no_left, pa.nulls(len(rows), rows.type), right, rows
                )

    def _pairs(self, left: pa.RecordBatch, right: pa.RecordBatch) -> Iterator[Pairs]:
        if not self.left_keys:
            for start in range(0, total := len(left) * len(right), BATCH_ROWS):
                rows, others = np.divmod(
                    np.arange(start, min(total, start + BATCH_ROWS)), len(right)
                )
                yield pa.array(rows), pa.array(others)
            return
        names = [str(n) for n in range(len(self.left_keys))]
        probe, build = (
            pa.table([*map(side.column, keys), pa.arange(0, len(side))], names=[*names, row])
            for side, keys, row in ((left, self.left_keys, "l"), (right, self.right_keys, "r"))
        )
        if self.how in ("semi", "anti") and self.rest is None:
            build = build.group_by(names, use_threads=False).aggregate([("r", "min")])
            build = build.rename_columns({"r_min": "r"})
        pairs = probe.join(build, names, join_type="inner", use_threads=False).select(["l", "r"])
        for part in slices(pairs):
            yield part["l"].combine_chunks(), part["r"].combine_chunks()


def _paired(
    keys: frozenset[str],
    left: pa.RecordBatch,
    rows: pa.Array,
    right: pa.RecordBatch,
    others: pa.Array,
) -> pa.RecordBatch:
    columns = {key: left.column(key).take(rows) for key in keys.intersection(left.schema.names)}
    columns |= {
        key: right.column(key).take(others) for key in keys.intersection(right.schema.names)
    }
    return batch_of(columns, len(rows))
