"""Reducing the rows of one batch by key."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hibana.sql._compute import kinds
from hibana.sql._compute.arrays import items_of, keeping, lengths_of, lists_of, owners_of
from hibana.sql._compute.bound import Bound
from hibana.sql._compute.keys import groupable

type Reducer = str | Callable[[pa.Array], pa.Array]
"""The name of one of Arrow's aggregations, or a function of a list of values for each group."""


class State(NamedTuple):
    """What is kept for each group. `first` reduces inputs to states, and `merge` states to one."""

    input: Bound
    first: Reducer
    merge: Reducer


def reduce_groups(
    keys: Sequence[pa.Array], inputs: Sequence[tuple[pa.Array, Reducer]]
) -> list[pa.Array]:
    """The distinct keys, then each reduced input. No keys make one group, even of no rows."""
    if not keys:
        return [_reduce_all(values, reducer) for values, reducer in inputs]
    columns = {f"k{n}": groupable(key) for n, key in enumerate(keys)}
    names, kernels = list(columns), []
    for n, (values, reducer) in enumerate(inputs):
        if isinstance(reducer, str):
            columns[f"v{n}"] = values
            kernels.append((f"v{n}", reducer))
    disguised = [kinds.is_nested(key.type) or key.type == kinds.NULL for key in keys]
    if any(disguised) or len(kernels) < len(inputs):
        columns["rows"] = pa.arange(0, len(keys[0]))
        kernels.append(("rows", "list"))
    table = pa.table(columns).group_by(names, use_threads=False).aggregate(kernels)

    def column(name: str) -> pa.Array:
        return table[name].combine_chunks()

    rows = column("rows_list") if "rows" in columns else None
    results = [
        key.take(pc.list_element(rows, 0)) if hidden else column(name)
        for key, name, hidden in zip(keys, names, disguised, strict=True)
    ]
    for n, (values, reducer) in enumerate(inputs):
        if isinstance(reducer, str):
            results.append(column(f"v{n}_{reducer}"))
        else:
            results.append(reducer(lists_of(values.take(items_of(rows)), lengths_of(rows))))
    return results


def _reduce_all(values: pa.Array, reducer: Reducer) -> pa.Array:
    if isinstance(reducer, str):
        return pa.repeat(pc.call_function(reducer, [values]), 1)
    return reducer(lists_of(values, [len(values)]))


def flattened(lists: pa.Array) -> pa.Array:
    """One list for each list of lists."""
    inner = items_of(lists)
    lengths = np.bincount(owners_of(lists), lengths_of(inner), len(lists)).astype(np.int64)
    return lists_of(items_of(inner), lengths, lists.is_null())


def without_nulls(lists: pa.Array) -> pa.Array:
    return keeping(lists, pc.indices_nonzero(items_of(lists).is_valid()).to_numpy())


def without_repeats(lists: pa.Array) -> pa.Array:
    items = items_of(lists)
    keys = [pa.array(owners_of(lists)), groupable(items)]
    places = reduce_groups(keys, [(pa.arange(0, len(items)), "min")])[-1]
    return keeping(lists, np.sort(places.to_numpy()))


def only_first(lists: pa.Array) -> pa.Array:
    lengths = lengths_of(lists)
    return keeping(lists, (np.cumsum(lengths) - lengths)[lengths > 0])


def only_last(lists: pa.Array) -> pa.Array:
    lengths = lengths_of(lists)
    return keeping(lists, np.cumsum(lengths)[lengths > 0] - 1)


def item_at(lists: pa.Array, places: Any) -> pa.Array:
    """Null where a list has no such place."""
    lengths = lengths_of(lists)
    absent = (places < 0) | (places >= lengths)
    return items_of(lists).take(pa.array(np.cumsum(lengths) - lengths + places, mask=absent))


def moments(lists: pa.Array) -> pa.Array:
    """Merges structs of a count, a mean and a sum of squares about that mean."""
    count, mean, squares = (field.to_numpy() for field in items_of(lists).flatten())
    owners = owners_of(lists)

    def summed(terms: Any) -> Any:
        return np.bincount(owners, terms, len(lists)).astype(np.float64)

    with np.errstate(all="ignore"):
        total = summed(count)
        centre = summed(count * mean) / np.maximum(total, 1)
        centre += summed(count * (mean - centre[owners])) / np.maximum(total, 1)
        spread = summed(squares + count * (mean - centre[owners]) ** 2)
    return pa.StructArray.from_arrays([total, centre, spread], ["count", "mean", "squares"])
