"""Small steps on Arrow arrays that Arrow has no single call for."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hibana.sql._compute.kinds import is_map


def spread(values: pa.Array, mask: pa.Array) -> pa.Array:
    """Undoes `filter(mask)`, with nulls for the rows that it dropped."""
    kept = mask.fill_null(False).to_numpy(zero_copy_only=False)
    return values.take(pa.array(np.cumsum(kept) - 1, mask=~kept))


def each(function: Callable[..., Any], kind: pa.DataType, *arrays: pa.Array) -> pa.Array:
    """A Python function on each row that has no null, for what no kernel does."""
    rows = zip(*(array.to_pylist() for array in arrays), strict=True)
    return pa.array([None if None in row else function(*row) for row in rows], kind)


def items_of(lists: pa.Array) -> pa.Array:
    """The elements of all lists, or the entries of all maps."""
    return as_lists(lists).flatten()


def as_lists(lists: pa.Array) -> pa.Array:
    if not is_map(lists.type):
        return lists
    return lists.view(pa.list_(pa.struct([lists.type.key_field, lists.type.item_field])))


def lengths_of(lists: pa.Array) -> Any:
    return pc.list_value_length(as_lists(lists)).fill_null(0).to_numpy()


def owners_of(lists: pa.Array) -> Any:
    """For each of `items_of(lists)`, the number of its list."""
    return np.repeat(np.arange(len(lists)), lengths_of(lists))


def lists_of(items: pa.Array, lengths: Any, nulls: pa.Array | None = None) -> pa.Array:
    offsets = pa.array(np.concatenate([[0], np.cumsum(lengths)]), pa.int32())
    return pa.ListArray.from_arrays(offsets, items, mask=nulls)


def relisted(lists: pa.Array, items: pa.Array) -> pa.Array:
    """Lists of the same shape with other items."""
    return lists_of(items, lengths_of(lists), lists.is_null())


def keeping(lists: pa.Array, places: Any) -> pa.Array:
    """The lists with only the items at `places`, which go list by list."""
    lengths = np.bincount(owners_of(lists)[places], minlength=len(lists))
    return lists_of(items_of(lists).take(places), lengths, lists.is_null())


def struct_of(fields: Sequence[pa.Array], names: Sequence[str], like: pa.Array) -> pa.Array:
    """Structs that are null where `like` is."""
    if not fields:
        return pc.if_else(like.is_null(), None, pa.repeat(pa.scalar({}, pa.struct([])), len(like)))
    return pa.StructArray.from_arrays(fields, names, mask=like.is_null())


def joined(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def bytes_of(texts: pa.Array) -> memoryview:
    """All the texts end to end, without a copy."""
    _, offsets, data = texts.buffers()
    if not len(texts) or data is None:
        return memoryview(b"")
    ends = np.frombuffer(offsets, np.int32)
    return memoryview(data).cast("B")[ends[texts.offset] : ends[texts.offset + len(texts)]]


def holds_any(texts: pa.Array, characters: bytes) -> bool:
    """A quick look at a whole column, to skip work on each text."""
    data = bytes_of(texts).tobytes()
    return any(character in data for character in characters)


def matching(texts: pa.Array, pattern: str) -> pa.Array:
    """The texts that match as a whole, and nulls for the others."""
    return pc.if_else(pc.match_substring_regex(texts, f"^(?:{pattern})$"), texts, None)
