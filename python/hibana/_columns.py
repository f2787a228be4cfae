"""Columns of ids and numbers on their way to and from native code.

A column is a list, a NumPy array, a pandas Series or anything with Arrow's array or stream
interface. Native code reads it where it lies, unless its type or layout needs converting first.
pyarrow is imported only for text and for Arrow's own columns.
"""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from hibana import _native
from hibana.errors import InputError

#: Numbers of this size or more are refused, as they are in files.
LARGEST_NUMBER = 1e30


@dataclass(frozen=True)
class Ids:
    """A checked column of ids, and whether they were given as `int` or as `str`."""

    native: _native.IdColumn
    kind: type[int] | type[str]

    def __len__(self) -> int:
        return len(self.native)


def table_columns(table: Any) -> dict[str, Any] | None:
    """The columns of a pandas or Arrow table or of a mapping, by name. None for anything else."""
    pandas = sys.modules.get("pandas")
    if isinstance(table, Mapping) or (pandas and isinstance(table, pandas.DataFrame)):
        columns = [(str(name), column) for name, column in table.items()]
    elif hasattr(table, "__arrow_c_stream__") and hasattr(table, "schema"):
        import pyarrow as pa

        table = pa.table(table)
        columns = list(zip(table.column_names, table.columns, strict=True))
    else:
        return None
    names = [name for name, _ in columns]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f'two columns are called "{repeated[0]}"; rename or drop one')
    return dict(columns)


def ids(values: Any, what: str) -> Ids:
    """Integers, text or categories of either. `what` is the column's role in messages."""
    column = _plain(values, what)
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
    if pa.types.is_string_view(column.type):
        column = column.cast(pa.large_string())
    if not _is_text(column.type):
        raise InputError(f"the {what} has the type {column.type}; use integers or text")
    chunks = [_text_buffers(chunk) for chunk in column.chunks if len(chunk)]
    first = 0
    for offsets, _ in chunks:
        _refuse(offsets[1:] == offsets[:-1], f"the {what} is missing", first)
        first += len(offsets) - 1
    return Ids(_native.IdColumn.of_text(chunks), str)


def number_array(values: Any, what: str) -> NDArray[Any]:
    """Finite numbers, as a contiguous array of integers or floats of 32 or 64 bits."""
    column = _plain(values, what)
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
            _refuse(np.isnan(column), f"the {what} is missing")
            _refuse(np.abs(column.astype(np.float64)) >= LARGEST_NUMBER, f"the {what} is too large")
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


def _plain(values: Any, what: str) -> Any:
    """A NumPy array of numbers, or else an Arrow chunked array. Neither has nulls."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"the {what} must be a list or an array, not {type(values).__name__}")
    if isinstance(values, np.ma.MaskedArray):
        _refuse(np.ma.getmaskarray(values), f"the {what} is missing")
    if isinstance(getattr(values, "dtype", None), np.dtype):
        values = np.asarray(values)
        if values.ndim != 1:
            raise InputError(f"the {what} has the shape {values.shape}; use one dimension")
        if values.dtype.kind in "biuf":
            return values
        if values.dtype.kind in "OUT":
            values = values.tolist()
    elif isinstance(values, range):
        return np.arange(values.start, values.stop, values.step)
    elif not any(hasattr(values, f"__arrow_c_{form}__") for form in ("array", "stream")):
        values = list(values)
    if isinstance(values, list):
        types = set(map(type, values))
        if types == {float} or types <= {int}:
            array = np.array(values, None if values else np.int64)
            if array.dtype.kind in "iu" or types == {float}:
                return array
    column = _to_arrow(values, what)
    if column.null_count:
        _refuse(column.is_null().to_numpy(), f"the {what} is missing")
    return column.to_numpy() if _is_number(column.type) else column


def _to_arrow(values: Any, what: str) -> Any:
    import pyarrow as pa

    try:
        if isinstance(values, list | np.ndarray) or hasattr(values, "isna"):
            values = pa.array(values, from_pandas=True)
        elif not isinstance(values, pa.Array) and hasattr(values, "__arrow_c_array__"):
            values = pa.array(values)
    except OverflowError:
        return _unsigned(values, what)
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"the {what} must be all numbers or all text: {error}") from None
    return pa.chunked_array([values] if isinstance(values, pa.Array) else values)


def _unsigned(values: Any, what: str) -> Any:
    import pyarrow as pa

    try:
        return pa.chunked_array([pa.array(values, pa.uint64())])
    except OverflowError, pa.ArrowException:
        raise InputError(f"the {what} has integers past 64 bits; pass ids as text") from None


def _is_number(arrow_type: Any) -> bool:
    from pyarrow import types

    return any(fits(arrow_type) for fits in (types.is_integer, types.is_floating, types.is_boolean))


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
        _refuse(np.isnan(column), f"the {what} is missing")
        exact = np.abs(column) <= 2.0 ** (np.finfo(column.dtype).nmant + 1) - 1
        _refuse(~exact | (column != np.floor(column)), f"the {what} is no exact integer")
    elif column.dtype.kind == "u" and column.dtype.itemsize == 8:
        return _as(column, np.uint64)
    return _as(column, np.int32 if np.can_cast(column.dtype, np.int32) else np.int64)


def _as(column: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    return np.require(column, dtype, ["C", "A"])


def _refuse(bad: NDArray[np.bool_], cause: str, first: int = 0) -> None:
    if bad.any():
        fail(first + int(bad.argmax()), cause)


def fail(row: int, cause: str) -> NoReturn:
    """Rows are counted from 0, as `iloc` counts them."""
    raise InputError(f"row {row}: {cause}; correct it or remove the row")
