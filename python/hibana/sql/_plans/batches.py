"""Batches on their way between tasks, and to the driver."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from hibana.sql._compute.bound import batch_of
from hibana.sql._compute.keys import hashes_of

type Batches = Iterable[pa.RecordBatch]
type Rdd = Any

BATCH_ROWS = 1 << 17
"""Batches are cut by rows, so that the order of results never depends on the columns read."""
_MOST_BYTES = 1 << 28


def pack(batch: pa.RecordBatch) -> bytes:
    """Pickling a slice would copy all that it was cut from."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return sink.getvalue().to_pybytes()  # type: ignore[no-any-return]


def unpack(data: bytes) -> pa.RecordBatch:
    return pa.ipc.open_stream(data).read_next_batch()


def copied(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Arrow shares NumPy's memory, which its owner may go on to change."""
    return pa.concat_batches([batch])


def with_index(rdd: Rdd, name: str, function: Callable[[int, Batches], Iterable[Any]]) -> Rdd:
    """`mapPartitionsWithIndex`, under the name by which errors tell of it."""
    return rdd._whole(name, lambda task, batches: function(task.partition, batches))


def concatenated(batches: Sequence[pa.RecordBatch]) -> pa.RecordBatch:
    return batches[0] if len(batches) == 1 else pa.concat_batches(batches)


def empty(kinds: dict[str, pa.DataType]) -> pa.RecordBatch:
    return batch_of({key: pa.nulls(0, kinds[key]) for key in sorted(kinds)}, 0)


def at_least(rows: int, batches: Batches) -> Iterator[pa.RecordBatch]:
    """Joins small batches. It stops early for long texts, which Arrow holds up to 2 GiB of."""
    held, count, size = [], 0, 0
    for batch in batches:
        held.append(batch)
        count, size = count + len(batch), size + batch.nbytes
        if count >= rows or size >= _MOST_BYTES:
            yield concatenated(held)
            held, count, size = [], 0, 0
    if count:
        yield concatenated(held)


def slices(values: Any) -> Iterator[Any]:
    return (values.slice(at, BATCH_ROWS) for at in range(0, len(values), BATCH_ROWS))


def first_rows(rows: int, batches: Batches) -> Iterator[pa.RecordBatch]:
    for batch in batches if rows > 0 else ():
        yield batch.slice(0, rows)
        if (rows := rows - len(batch)) <= 0:
            return


def by_hash(keys: Sequence[str], parts: int, batch: pa.RecordBatch) -> Any:
    return (hashes_of([batch.column(key) for key in keys]) >> 32) * parts >> 32


def dealt(route: Any, parts: int, batches: Batches) -> Iterator[tuple[int, bytes]]:
    """Pairs of a partition and its rows. `route` gives the partition of each row of a batch."""
    for batch in at_least(BATCH_ROWS, batches):
        if parts == 1:
            yield 0, pack(batch)
            continue
        targets = route(batch).astype(np.min_scalar_type(parts))
        ordered, start = batch.take(np.argsort(targets, kind="stable")), 0
        for part, rows in enumerate(np.bincount(targets).tolist()):
            if rows:
                yield part, pack(ordered.slice(start, rows))
                start += rows


def exchanged(pairs: Rdd, parts: int) -> Rdd:
    return pairs.partitionBy(parts, int).values()


def shuffled(rdd: Rdd, route: Any, parts: int) -> Rdd:
    if parts == 1 == rdd.getNumPartitions():
        return rdd
    return exchanged(rdd.mapPartitions(partial(dealt, route, parts)), parts).map(unpack)


def collected(rdd: Rdd) -> list[pa.RecordBatch]:
    return [batch for batch in map(unpack, rdd.map(pack).collect()) if len(batch)]
