"""Python functions as columns."""

import functools
from collections.abc import Callable
from typing import Any, overload

import pyarrow as pa

from hibana.sql._compute import kinds
from hibana.sql._compute.bound import Bound, reads_of
from hibana.sql._compute.objects import to_array, to_objects
from hibana.sql._compute.rules import Rules
from hibana.sql._ddl import parse_type
from hibana.sql.column import Column, ColumnOrName
from hibana.sql.functions._building import function
from hibana.sql.types import DataType

type UserFunction = Callable[..., Column]


@overload
def udf(
    f: Callable[..., Any], returnType: DataType | str = ..., *, useArrow: bool | None = ...
) -> UserFunction: ...
@overload
def udf(
    f: DataType | str | None = ..., returnType: DataType | str = ..., *, useArrow: bool | None = ...
) -> Callable[[Callable[..., Any]], UserFunction]: ...
def udf(f: Any = None, returnType: DataType | str = "string", *, useArrow: Any = None) -> Any:
    """Wraps a function of one row's values, by a call or as a decorator."""
    if f is None or isinstance(f, DataType | str):
        return functools.partial(udf, returnType=returnType if f is None else f)
    kind, name = kinds.to_arrow(parse_type(returnType)), getattr(f, "__name__", type(f).__name__)

    def build(_: Rules, *args: Bound) -> Bound:
        def compute(batch: pa.RecordBatch) -> pa.Array:
            columns = [to_objects(arg.compute(batch)) for arg in args]
            results = (
                list(map(f, *columns, strict=True)) if args else [f() for _ in range(len(batch))]
            )
            return to_array(results, kind, f"{name}(...)")

        return Bound(kind, compute, reads_of(args))

    @functools.wraps(f)
    def applied(*cols: ColumnOrName) -> Column:
        return function(name, build, *cols)

    applied.__dict__.update(func=f, returnType=parse_type(returnType))
    return applied
