"""Equality, order and hashes as Spark has them: all NaNs are one value, the greatest; -0 is 0."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hibana._native import frames
from hibana.sql._compute import kinds
from hibana.sql._compute.arrays import each, items_of, joined, relisted
from hibana.sql._unsupported import unsupported


class Direction(NamedTuple):
    ascending: bool = True
    nulls_first: bool = True


def canonical(values: pa.Array) -> pa.Array:
    if not kinds.is_float(values.type):
        return values
    zero, nan = (pa.scalar(number, values.type) for number in (0, math.nan))
    return pc.if_else(pc.is_nan(values), nan, pc.add(values, zero))


def groupable(values: pa.Array) -> pa.Array:
    """Flat values whose bytes are equal exactly where Spark takes the given ones for equal."""
    kind = values.type
    if kind == kinds.NULL:
        return values.cast(kinds.BOOLEAN)
    if kinds.is_struct(kind):
        return pc.if_else(values.is_valid(), joined("(", *map(_spelt, values.flatten())), None)
    if kinds.is_nested(kind):
        return pc.binary_join(relisted(values, _spelt(items_of(values))), "")
    return canonical(values)


def _spelt(values: pa.Array) -> pa.Array:
    flat = groupable(values)
    is_binary = flat.type == kinds.BINARY
    texts = each(bytes.hex, kinds.STRING, flat) if is_binary else flat.cast(kinds.STRING)
    return joined(pc.binary_length(texts).cast(kinds.STRING), ":", texts).fill_null("-")


def sortable(values: pa.Array) -> pa.Array:
    """Values that Arrow sorts in Spark's order. Floats become integers."""
    if kinds.is_nested(values.type):
        raise unsupported(f"ordering values of the type {kinds.name_of(values.type)}")
    if not kinds.is_float(values.type):
        return groupable(values)
    return flip_negatives(canonical(values.cast(kinds.DOUBLE)).view(kinds.LONG))


def flip_negatives(bits: pa.Array) -> pa.Array:
    """Turns the bits of doubles into integers of the same order, and those back."""
    return pc.if_else(pc.less(bits, 0), pc.bit_wise_xor(bits, 2**63 - 1), bits)


def order_of(keys: Sequence[pa.Array], directions: Sequence[Direction]) -> pa.Array:
    """The stable order of rows by keys that are `sortable`."""
    orders = [
        (str(n), "ascending" if up else "descending", "at_start" if nulls_first else "at_end")
        for n, (up, nulls_first) in enumerate(directions)
    ]
    return pc.sort_indices(pa.table(keys, names=[name for name, *_ in orders]), orders)


def mixed(bits: Any) -> Any:
    """SplitMix64's finaliser on an array of `uint64`."""
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return bits ^ (bits >> 31)


def hashes_of(keys: Sequence[pa.Array]) -> Any:
    hashes = np.zeros(len(keys[0]), np.uint64)
    for key in keys:
        hashes = mixed(hashes + _bits(groupable(key)))
    return hashes


def _bits(values: pa.Array) -> Any:
    if values.type == kinds.BOOLEAN:
        values = values.cast(pa.int8())
    if pa.types.is_primitive(values.type):
        whole = values.view(pa.from_numpy_dtype(f"u{values.type.byte_width}"))
        return whole.fill_null(0).to_numpy()
    texts = values.cast(kinds.STRING) if kinds.is_decimal(values.type) else values
    texts = texts.fill_null("")
    _, offsets, data = texts.buffers()
    ends = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
    hashes = np.empty(len(texts), np.uint64)
    frames.hash_texts(ends, np.frombuffer(data or b"", np.uint8), hashes)
    return hashes
