"""The common shapes of a function."""

from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa

from hibana.sql._compute.bound import Bound, Kernel, call, cast
from hibana.sql._compute.rules import Rules
from hibana.sql._expression import Build, derived
from hibana.sql.column import Column, ColumnOrName, column_of, value_of

type Unary = Callable[[ColumnOrName], Column]


def function(name: str, build: Build, *args: ColumnOrName, shown: Sequence[Any] = ()) -> Column:
    """`shown` are further values that only the column's name needs."""
    extra = [value_of(value).text for value in shown]
    return Column(
        derived(
            lambda *texts: f"{name}({', '.join((*texts, *extra))})", build, *map(column_of, args)
        )
    )


def on(kind: pa.DataType, kernel: Kernel, nullable: bool = False) -> Build:
    """Applies a kernel to arguments that are cast to one type."""

    def build(rules: Rules, *args: Bound) -> Bound:
        result = call(kernel, *(cast(arg, kind, rules) for arg in args))
        return result.maybe_null() if nullable else result

    return build


def unary(name: str, build: Build) -> Unary:
    return lambda col: function(name, build, col)


def column_or_value(value: Any) -> Column:
    """Text is a column's name."""
    return Column(column_of(value) if isinstance(value, str) else value_of(value))
