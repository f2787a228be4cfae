"""An expression whose columns and types are known: Arrow kernels applied to a batch's columns."""

import itertools
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import pyarrow as pa

from hibana.errors import AnalysisException, InputError
from hibana.sql._compute import casts
from hibana.sql._compute.arrays import spread
from hibana.sql._compute.rules import Rules

type Kernel = Callable[..., pa.Array]

ROW = "row"
"""The key of a column that a step adds on request: its partition times 2**33, plus its place."""

_numbers = itertools.count()


def new_key() -> str:
    """Batches name their columns by keys, as the names that users see may repeat."""
    return f"c{next(_numbers)}"


@dataclass(frozen=True, eq=False)
class Bound:
    type: pa.DataType
    compute: Callable[[pa.RecordBatch], pa.Array]
    reads: frozenset[str] = field(default_factory=frozenset)
    nullable: bool = True
    key: str | None = None
    """Set if this is just a column."""
    constant: pa.Scalar | None = None
    text: str = ""
    """As Spark prints it."""
    name: str | None = None
    """The name of a column of this expression, if that is not its text."""

    @property
    def label(self) -> str:
        return self.text if self.name is None else self.name

    def never_null(self) -> Bound:
        return replace(self, nullable=False)

    def maybe_null(self) -> Bound:
        return replace(self, nullable=True)


def read(key: str, kind: pa.DataType, nullable: bool = True) -> Bound:
    return Bound(kind, lambda batch: batch.column(key), frozenset([key]), nullable, key)


def constant(value: pa.Scalar) -> Bound:
    return Bound(
        value.type,
        lambda batch: pa.repeat(value, len(batch)),
        nullable=not value.is_valid,
        constant=value,
    )


def reads_of(bounds: Iterable[Bound]) -> frozenset[str]:
    return frozenset().union(*(bound.reads for bound in bounds))


def call(kernel: Kernel, *args: Bound, scalars: bool = False) -> Bound:
    """The kernel is tried on no rows, which gives its type. With `scalars`, it takes constants."""
    try:
        kind = kernel(*(pa.nulls(0, arg.type) for arg in args)).type
    except (pa.ArrowNotImplementedError, pa.ArrowTypeError, pa.ArrowInvalid) as error:
        raise AnalysisException(str(error)) from None
    scalars = scalars and any(arg.constant is None for arg in args)
    operands = [
        arg.constant if scalars and arg.constant is not None else arg.compute for arg in args
    ]
    compute = partial(_apply, kernel, operands)
    return Bound(kind, compute, reads_of(args), any(arg.nullable for arg in args))


def _apply(kernel: Kernel, operands: list[Kernel | pa.Scalar], batch: pa.RecordBatch) -> pa.Array:
    return kernel(*[x if isinstance(x, pa.Scalar) else x(batch) for x in operands])


def cast(bound: Bound, kind: pa.DataType, rules: Rules, trying: bool = False) -> Bound:
    if bound.type == kind:
        return bound
    result = call(partial(casts.cast, kind=kind, rules=rules, trying=trying), bound)
    if bound.constant is not None:
        try:
            return constant(result.compute(batch_of({}, 1))[0])
        except InputError:
            return result  # It is an error only if a row gets here.
    return result


def where(mask: pa.Array, bound: Bound, batch: pa.RecordBatch) -> pa.Array:
    """Values for the rows of `mask` at least. Only those rows can fail, as with `when`."""
    try:
        return bound.compute(batch)
    except InputError:
        return spread(bound.compute(batch.filter(mask)), mask)


def batch_of(columns: Mapping[str, pa.Array], rows: int) -> pa.RecordBatch:
    """A batch without columns would lose its length in Arrow's kernels, so it gets a blank one."""
    return pa.RecordBatch.from_pydict(columns or {"": pa.nulls(rows)})


def only(batch: pa.RecordBatch, keys: Collection[str]) -> pa.RecordBatch:
    return batch.select(sorted(keys)) if keys else batch_of({}, len(batch))
