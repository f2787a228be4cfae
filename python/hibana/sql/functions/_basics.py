"""Columns, values, conditions and orders."""

import random
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hibana.sql import _operators as operators
from hibana.sql._compute import kinds
from hibana.sql._compute.arithmetic import compare
from hibana.sql._compute.bound import ROW, Bound, Kernel, call, read
from hibana.sql._compute.keys import mixed
from hibana.sql._compute.rules import Rules
from hibana.sql.column import Column, ColumnOrName, case, column_of, value_of
from hibana.sql.functions._building import Unary, function
from hibana.sql.functions._collections import array


def col(col: str) -> Column:
    return Column(column_of(col))


def lit(col: Any) -> Column:
    return array(*map(lit, col)) if isinstance(col, list) else Column(value_of(col))


def expr(str: str) -> Column:
    from hibana.sql._sql_text import parse_expression

    return parse_expression(str)


def _method(method: Callable[[Column], Column]) -> Unary:
    return lambda col: method(Column(column_of(col)))


asc, desc = _method(Column.asc), _method(Column.desc)
asc_nulls_first, asc_nulls_last = _method(Column.asc), _method(Column.asc_nulls_last)
desc_nulls_first, desc_nulls_last = _method(Column.desc_nulls_first), _method(Column.desc)
isnull, isnotnull, isnan = _method(Column.isNull), _method(Column.isNotNull), _method(Column.isNaN)


def when(condition: Column, value: Any) -> Column:
    if not isinstance(condition, Column):
        raise TypeError("the condition of when() must be a Column")
    return case([column_of(condition), value_of(value)])


def coalesce(*cols: ColumnOrName) -> Column:
    return function("coalesce", operators.first_present, *cols)


def nvl(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    return function("nvl", operators.first_present, col1, col2)


def ifnull(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    return function("ifnull", operators.first_present, col1, col2)


def _extreme(sign: str, rules: Rules, *args: Bound) -> Bound:
    def better(a: pa.Array, b: pa.Array) -> pa.Array:
        return pc.if_else(pc.coalesce(compare(sign, b, a), a.is_null()), b, a)

    result = call(lambda *arrays: reduce(better, arrays), *operators.alike(rules, args))
    return result if all(arg.nullable for arg in args) else result.never_null()


def greatest(*cols: ColumnOrName) -> Column:
    return function("greatest", partial(_extreme, ">"), *cols)


def least(*cols: ColumnOrName) -> Column:
    return function("least", partial(_extreme, "<"), *cols)


def _of_row(name: str, kernel: Kernel, *shown: int) -> Column:
    return function(name, lambda _: call(kernel, read(ROW, kinds.LONG, False)), shown=shown)


def monotonically_increasing_id() -> Column:
    return _of_row("monotonically_increasing_id", lambda rows: rows)


def spark_partition_id() -> Column:
    return _of_row("SPARK_PARTITION_ID", lambda rows: pc.shift_right(rows, 33).cast(kinds.INT))


def _uniform(seed: int, rows: pa.Array) -> Any:
    """A hash of the row's place, so that a task that runs again draws the same numbers."""
    places = rows.fill_null(0).to_numpy().view(np.uint64) * 0x9E3779B97F4A7C15
    return (mixed(places + mixed(np.array([seed % 2**64], np.uint64))) >> 11) * 2.0**-53


def rand(seed: int | None = None) -> Column:
    chosen = random.getrandbits(63) if seed is None else seed
    return _of_row("rand", lambda rows: pa.array(_uniform(chosen, rows)), chosen)


def randn(seed: int | None = None) -> Column:
    chosen = random.getrandbits(63) if seed is None else seed

    def normal(rows: pa.Array) -> pa.Array:
        radius = np.sqrt(-2 * np.log1p(-_uniform(chosen, rows)))
        return pa.array(radius * np.cos(2 * np.pi * _uniform(~chosen, rows)))

    return _of_row("randn", normal, chosen)


def broadcast[Frame](df: Frame) -> Frame:
    """Marks a DataFrame as small enough to be sent whole to each task of a join."""
    return df.hint("broadcast")  # type: ignore[attr-defined, no-any-return]
