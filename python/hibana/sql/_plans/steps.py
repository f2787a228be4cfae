"""What is done to one batch at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from hibana.sql._compute import kinds
from hibana.sql._compute.arrays import items_of, lengths_of
from hibana.sql._compute.bound import ROW, Bound, batch_of, only, reads_of

if TYPE_CHECKING:
    from hibana.sql._plans.plan import Keys, Transform


@dataclass(frozen=True)
class Extend:
    columns: Mapping[str, Bound]

    @property
    def title(self) -> str:
        texts = [bound.text for bound in self.columns.values() if bound.text and not bound.key]
        return f"Project {', '.join(texts)}" if texts else ""

    @property
    def numbers_rows(self) -> bool:
        return ROW in reads_of(self.columns.values())

    def pruned(self, keys: Keys) -> tuple[Keys, Transform | None]:
        new = {key: bound for key, bound in self.columns.items() if key in keys}
        old = keys.difference(new)

        def extend(batch: pa.RecordBatch) -> pa.RecordBatch:
            columns = {key: bound.compute(batch) for key, bound in new.items()}
            return batch_of(columns | {key: batch.column(key) for key in old}, len(batch))

        return old | reads_of(new.values()), extend if new else None


@dataclass(frozen=True)
class Filter:
    condition: Bound

    @property
    def title(self) -> str:
        return f"Filter {self.condition.text}"

    def pruned(self, keys: Keys) -> tuple[Keys, Transform]:
        compute = self.condition.compute
        return keys | self.condition.reads, lambda batch: only(batch, keys).filter(compute(batch))


@dataclass(frozen=True)
class Explode:
    lists: Bound
    outputs: Sequence[str]
    """The keys of the position, and of the element or of the map's key and value."""
    outer: bool

    @property
    def title(self) -> str:
        return f"Generate {self.lists.text}"

    def pruned(self, keys: Keys) -> tuple[Keys, Transform]:
        old = keys.difference(self.outputs)

        def explode(batch: pa.RecordBatch) -> pa.RecordBatch:
            lists = self.lists.compute(batch)
            lengths = lengths_of(lists)
            repeats = np.maximum(lengths, int(self.outer))
            rows = np.repeat(np.arange(len(batch)), repeats)
            places = np.arange(len(rows)) - (np.cumsum(repeats) - repeats)[rows]
            absent, items = lengths[rows] == 0, items_of(lists)
            if self.outer:
                items = items.take(pa.array(np.cumsum(~absent) - 1, mask=absent))
            made = [pa.array(places, kinds.INT, mask=absent)]
            made += items.flatten() if kinds.is_map(lists.type) else [items]
            columns = {key: batch.column(key).take(rows) for key in old}
            return batch_of(columns | dict(zip(self.outputs, made, strict=True)), len(rows))

        return old | self.lists.reads, explode
