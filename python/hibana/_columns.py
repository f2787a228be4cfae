"""Columns of ids and numbers on their way to and from native code.

A column is a list, a NumPy array, a pandas Series or anything with Arrow's array or stream
interface. Native code reads it where it lies, unless its type or layout needs converting first.
pyarrow is imported only for text and for Arrow's own columns.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hibana import _native
from hibana._arrays import LARGEST_NUMBER, plain, refuse, uneven_ids, uneven_numbers
from hibana.errors import InputError


@dataclass(frozen=True)
class Ids:
    """A checked column of ids, and whether they were given as `int` or as `str`."""

    native: _native.IdColumn
    kind: type[int] | type[str]

    def __len__(self) -> int:
        return len(self.native)


def ids(values: Any, what: str) -> Ids:
    """Integers, text or categories of either. `what` is the column's role in messages."""
    column = plain(values, what, uneven_ids)
    if isinstance(column, np.ndarray):
        return Ids(_native.IdColumn.of_integers(_integers(column, what)), int)
    import pyarrow as pa

    if pa.types.is_dictionary(column.type):
        whole = column.combine_chunks()
        if len(whole.dictionary) <= len(whole) and _all_usable(whole.dictionary):
            categories = ids(whole.dictionary, what)
            codes = _integers(whole.indices.to_numpy(), what)
            return Ids(_native.IdColumn.of_categories(codes, categories.native), categories.kind)
        return ids(whole.dictionary_decode(), what)
    if pa.types.is_decimal(column.type) and column.type.scale == 0:  # As databases export keys.
        return ids(list(map(int, column.to_pylist())), what)
    if pa.types.is_string_view(column.type):
        column = column.cast(pa.large_string())
    if not _is_text(column.type):
        raise InputError(f"the {what} has the type {column.type}; use integers or text")
    chunks = [_text_buffers(chunk) for chunk in column.chunks if len(chunk)]
    first = 0
    for offsets, _ in chunks:
        refuse(offsets[1:] == offsets[:-1], f"the {what} is missing", first)
        first += len(offsets) - 1
    return Ids(_native.IdColumn.of_text(chunks), str)


def number_array(values: Any, what: str) -> NDArray[Any]:
    """Finite numbers, as a contiguous array of integers or floats of 32 or 64 bits."""
    column = plain(values, what, uneven_numbers)
    if not isinstance(column, np.ndarray):
        import pyarrow as pa

        if pa.types.is_dictionary(column.type):
            return number_array(column.combine_chunks().dictionary_decode(), what)
        if not pa.types.is_decimal(column.type):
            raise InputError(f"the {what} has the type {column.type}; use numbers")
        column = column.cast(pa.string()).cast(pa.float64()).to_numpy()
    kind, size = column.dtype.kind, column.dtype.itemsize
    if kind == "f":
        if len(column) and not max(-float(column.min()), float(column.max())) < LARGEST_NUMBER:
            refuse(np.isnan(column), f"the {what} is missing")
            refuse(np.abs(column.astype(np.float64)) >= LARGEST_NUMBER, f"the {what} is too large")
        return _as(column, np.float32 if size <= 4 else np.float64)
    if kind == "u" and size == 8 and len(column) and column.max() >= 2**63:
        return _as(column, np.float64)
    return _as(column, np.int32 if np.can_cast(column.dtype, np.int32) else np.int64)


def numbers(values: Any, what: str) -> _native.NumberColumn:
    """`number_array` for native code."""
    return _native.NumberColumn(number_array(values, what))


def id_array(found: Any, kind: type[int] | type[str] | None = None) -> NDArray[Any]:
    """What `ids_to_python` gave, as an array of integers or of `str` objects.

    Without a `kind`, as for a file, they are integers if all are written as integers of up to 18
    digits.
    """
    if isinstance(found, np.ndarray):
        if kind is not str:
            return found
        found = list(map(str, found.tolist()))
    elif kind is int:
        found = list(map(int, found))
        for dtype in (np.int64, np.uint64):
            if np.iinfo(dtype).min <= min(found) and max(found) <= np.iinfo(dtype).max:
                return np.array(found, dtype)
    return np.fromiter(found, object, len(found))


def _is_text(arrow_type: Any) -> bool:
    from pyarrow import types

    return bool(types.is_string(arrow_type) or types.is_large_string(arrow_type))


def _all_usable(categories: Any) -> bool:
    """Whether each is an id. If not, the rows decide, since none need use the bad one."""
    try:
        ids(categories, "category")
    except InputError:
        return False
    return True


def _text_buffers(chunk: Any) -> tuple[NDArray[Any], NDArray[np.uint8]]:
    import pyarrow as pa

    _, offsets, text = chunk.buffers()
    width = np.dtype(np.int64 if pa.types.is_large_string(chunk.type) else np.int32)
    return (
        np.frombuffer(offsets, width, len(chunk) + 1, chunk.offset * width.itemsize),
        np.frombuffer(text or b"", np.uint8),
    )


def _integers(column: NDArray[Any], what: str) -> NDArray[Any]:
    """Floats pass if they are whole, since pandas makes floats of integers beside a gap."""
    if column.dtype.kind == "b":
        raise InputError(f"the {what} has the type bool; use integers or text")
    if column.dtype.kind == "f":
        refuse(np.isnan(column), f"the {what} is missing")
        exact = np.abs(column) <= 2.0 ** (np.finfo(column.dtype).nmant + 1) - 1
        refuse(~exact | (column != np.floor(column)), f"the {what} is no exact integer")
    elif column.dtype.kind == "u" and column.dtype.itemsize == 8:
        return _as(column, np.uint64)
    return _as(column, np.int32 if np.can_cast(column.dtype, np.int32) else np.int64)


def _as(column: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    return np.require(column, dtype, ["C", "A"])
