"""Python functions as columns."""

import functools
from collections.abc import Callable
from typing import Any, overload

import pyarrow as pa

from hibana.sql._compute import kinds
from hibana.sql._compute.bound import Bound, reads_of
from hibana.sql._compute.objects import MisfitError, snapshot, to_array, to_objects
from hibana.sql._compute.rules import Rules
from hibana.sql._ddl import parse_type
from hibana.sql.column import Column, ColumnOrName
from hibana.sql.functions._building import function
from hibana.sql.types import DataType

type UserFunction = Callable[..., Column]


def _results(
    f: Callable[..., Any], name: str, kind: pa.DataType, columns: list[list[Any]], rows: int
) -> pa.Array:
    calls = map(f, *columns, strict=False) if columns else (f() for _ in range(rows))
    results: list[Any] = []
    try:
        results.extend(map(snapshot, calls) if kinds.is_nested(kind) else calls)
        if len(results) < rows:  # `map` takes it for the end of the rows.
            raise RuntimeError(f"the udf {name} raised StopIteration")
    except Exception as error:
        row = [column[len(results)] for column in columns]
        given = ", ".join(f"{value!r:.80}" for value in row)
        nulls = " A null arrives as None." * any(value is None for value in row)
        error.add_note(f"The udf was called as {name}({given}).{nulls}")
        raise
    try:
        return to_array(results, kind, name)
    except MisfitError as error:
        raise TypeError(
            f"the udf {name} returned {error.value}, but its returnType is {kinds.name_of(kind)}; "
            "change either"
        ) from None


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
    if not callable(f):
        raise TypeError(f"udf takes a function, not {f!r:.80}")
    kind, name = kinds.to_arrow(parse_type(returnType)), getattr(f, "__name__", type(f).__name__)

    def build(_: Rules, *args: Bound) -> Bound:
        def compute(batch: pa.RecordBatch) -> pa.Array:
            columns = [to_objects(arg.compute(batch)) for arg in args]
            return _results(f, name, kind, columns, len(batch))

        return Bound(kind, compute, reads_of(args))

    @functools.wraps(f)
    def applied(*cols: ColumnOrName) -> Column:
        return function(name, build, *cols)

    applied.__dict__.update(func=f, returnType=parse_type(returnType))
    return applied
