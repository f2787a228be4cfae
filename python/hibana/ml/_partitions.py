"""What a worker does with one partition for an `ALSModel`: Arrow batches in, Arrow batches out."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hibana import _columns, _native, _pickling
from hibana._worker import task
from hibana.errors import JobError
from hibana.ml._questions import NO_FILTER
from hibana.ml.model import Model

type Batches = Iterator[pa.RecordBatch]

Axis = _native.ml.Axis


class Shared:
    """Keeps a model's folder in being on the driver, and is opened from it on a worker."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def __reduce__(self) -> tuple[Any, ...]:
        model = self.model
        if (needs := _pickling.references.get()) is not None and model._scratch is not None:
            needs.kept.append(model._scratch)
        facts = (model._folder, model._native.identity, *model._kinds)
        if _native.storage.is_remote(model._folder):
            return _downloaded, facts
        _native.lend(model._folder, model._native.identity)
        return _borrowed, facts


@lru_cache(2)  # Or else each task would download it.
def _downloaded(folder: str, identity: int, users: Any, items: Any) -> Shared:
    return _checked(Model.open(folder, user_ids=users, item_ids=items), folder, identity)


def _borrowed(folder: str, identity: int, users: Any, items: Any) -> Shared:
    here = task.current.borrow(folder, identity) if task.current else folder
    return _checked(Model.open(here, user_ids=users, item_ids=items), folder, identity)


def _checked(model: Model, folder: str, identity: int) -> Shared:
    if model._native.identity != identity:
        raise JobError(f"{folder}: the model was replaced after it was opened; load it again")
    return Shared(model)


def predict(shared: Shared, columns: tuple[str, str, str], drop: bool, batches: Batches) -> Batches:
    """`columns` names the user's, the item's and the prediction's."""
    model = shared.model
    for batch in batches:
        users, items = (
            _rows(model, axis, batch[name]) for axis, name in zip(Axis, columns, strict=False)
        )
        scores = model._native.score(users, items)
        predicted = batch.append_column(columns[2], pa.array(scores))
        yield predicted.filter(~np.isnan(scores)) if drop else predicted


@dataclass(frozen=True)
class Side:
    """The users or the items. A batch has one column: of their rows, or `by_id` of their ids."""

    shared: Shared
    of_users: bool
    schema: pa.Schema
    by_id: bool = False

    def factors(self, batches: Batches) -> Batches:
        model = self.shared.model
        *_, fit = model.fits.values()
        users, items, offset = model.factors(fit.method)
        biased = fit.method == "explicit" and fit.biases
        width = fit.rank + 2 * biased
        for rows in self._rows(batches, width):
            features = (users if self.of_users else items)[rows, :width]
            if biased and not self.of_users:
                features[:, -1] += offset
            yield self._batch(rows, np.full(len(rows), width), pa.array(features.ravel()))

    def best(self, count: int, batches: Batches) -> Batches:
        model = self.shared.model
        kind = _native.ml.ListKind["top_items" if self.of_users else "top_users"]
        entry = self.schema.field(1).type.value_type
        others = pa.array(model.items if self.of_users else model.users, entry.field(0).type)
        for rows in self._rows(batches, min(count, len(others))):
            lists = model._native.rank(kind, rows, count, NO_FILTER)
            columns = [others.take(lists.rows()), pa.array(lists.scores())]
            entries = pa.StructArray.from_arrays(columns, fields=list(entry))
            yield self._batch(rows, lists.lengths(), entries)

    def _rows(self, batches: Batches, width: int) -> Iterator[NDArray[np.uint32]]:
        """In pieces whose results have at most about a million entries."""
        step = max(2**20 // width, 1)
        for batch in batches:
            if self.by_id:
                axis = Axis.users if self.of_users else Axis.items
                rows = _rows(self.shared.model, axis, batch[0].drop_null())
                rows = rows[rows != _native.ml.unknown_row]
            else:
                rows = batch[0].to_numpy().astype(np.uint32)
            yield from (rows[first : first + step] for first in range(0, len(rows), step))

    def _batch(self, rows: NDArray[Any], lengths: NDArray[Any], entries: Any) -> pa.RecordBatch:
        ids = self.shared.model.users if self.of_users else self.shared.model.items
        offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]).astype(np.int32)
        lists = pa.ListArray.from_arrays(offsets, entries, self.schema.field(1).type)
        return pa.record_batch([pa.array(ids[rows], self.schema.field(0).type), lists], self.schema)


def _rows(model: Model, axis: _native.ml.Axis, ids: pa.Array) -> NDArray[np.uint32]:
    return model._native.rows(axis, _columns.ids(ids, axis.name.removesuffix("s")).native)
