"""One array from a column in any form, or the row that stands in the way."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from hibana.errors import InputError

#: Numbers of this size or more are refused, as they are in files.
LARGEST_NUMBER = 1e30


def plain(values: Any, what: str, uneven: Callable[[list[Any], str], NDArray[Any]]) -> Any:
    """A NumPy array of numbers, or else an Arrow chunked array. Neither has nulls.

    `uneven` takes Python values that Arrow has no one type for.
    """
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"the {what} must be a list or an array, not {type(values).__name__}")
    if isinstance(values, np.ma.MaskedArray):
        refuse(np.ma.getmaskarray(values), f"the {what} is missing")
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
    column = _to_arrow(values)
    if column is None:
        return uneven(list(values), what)
    if column.null_count:
        refuse(column.is_null().to_numpy(), f"the {what} is missing")
    return column.to_numpy() if _is_number(column.type) else column


def _to_arrow(values: Any) -> Any:
    import pyarrow as pa

    try:
        if isinstance(values, list | np.ndarray) or hasattr(values, "isna"):
            values = pa.array(values, from_pandas=True)
        elif not isinstance(values, pa.Array) and hasattr(values, "__arrow_c_array__"):
            values = pa.array(values)
    except OverflowError, UnicodeError, pa.ArrowException:
        return None
    return pa.chunked_array([values] if isinstance(values, pa.Array) else values)


def uneven_ids(values: list[Any], what: str) -> NDArray[Any]:
    """Only integers that need all of 64 bits pass."""
    cure = "make them all text, as astype(str) does"
    for row, value in enumerate(values):
        _refuse_missing(row, value, what)
        if isinstance(value, str) != isinstance(values[0], str):
            raise InputError(
                f"row {row}: the {what} is {value!r}, and in row 0 it is {values[0]!r}; "
                f"ids must be all numbers or all text, so {cure}"
            )
    for row, value in enumerate(values):
        if isinstance(value, str):
            if value.encode(errors="replace").decode() != value:
                fail(row, f"the {what} is no valid Unicode")
        elif not isinstance(value, Integral) or isinstance(value, bool):
            fail(row, f"the {what} is {value!r}, which is neither an integer nor text")
    if min(values) < 0 or max(values) >= 2**64:
        raise InputError(f"the {what} has integers past 64 bits; {cure}")
    return np.array(list(map(int, values)), np.uint64)


def uneven_numbers(values: list[Any], what: str) -> NDArray[Any]:
    for row, value in enumerate(values):
        _refuse_missing(row, value, what)
        if not isinstance(value, Real | Decimal):
            fail(row, f"the {what} is {value!r}, which is no number")
        if abs(values[row]) >= LARGEST_NUMBER:
            fail(row, f"the {what} is too large")
    return np.array(values, np.float64)


def _refuse_missing(row: int, value: Any, what: str) -> None:
    if value is None or (isinstance(value, float | Decimal) and value != value):
        fail(row, f"the {what} is missing")


def _is_number(arrow_type: Any) -> bool:
    from pyarrow import types

    return any(fits(arrow_type) for fits in (types.is_integer, types.is_floating, types.is_boolean))


def refuse(bad: NDArray[np.bool_], cause: str, first: int = 0) -> None:
    if bad.any():
        fail(first + int(bad.argmax()), cause)


def fail(row: int, cause: str) -> NoReturn:
    """Rows are counted from 0, as `iloc` counts them."""
    raise InputError(f"row {row}: {cause}; correct it or remove the row")
