"""What questions give back: NumPy arrays under names."""

from collections.abc import Hashable, ItemsView, Iterator, Mapping, ValuesView
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any
lazy from textwrap import shorten

import numpy as np
from numpy.typing import NDArray

from hibana.graph._showing import OnNetwork
lazy from hibana import _notebook

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_SHOWN = 10


class Columns:
    """Arrays of one length, each of which is also an attribute. A masked element is a null."""

    def __init__(self, **columns: NDArray[Any]) -> None:
        self.columns = columns

    def __getattr__(self, name: str) -> NDArray[Any]:
        columns: dict[str, NDArray[Any]] = vars(self).get("columns", {})
        if name not in columns:
            raise AttributeError(f"there is no {name!r}; the columns are {', '.join(columns)}")
        return columns[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.columns]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def to_pandas(self) -> pd.DataFrame:
        import pandas as pd

        def plain(column: NDArray[Any]) -> Any:
            if not isinstance(column, np.ma.MaskedArray):
                return column
            if column.dtype == object:
                return _filled(column)
            return pd.arrays.IntegerArray(column.data, np.ma.getmaskarray(column))

        return pd.DataFrame({name: plain(column) for name, column in self.columns.items()})

    def to_arrow(self) -> pa.Table:
        import pyarrow as pa

        return pa.table({name: pa.array(column) for name, column in self.columns.items()})

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        cells = [
            [name, *("" if cell is None else str(cell) for cell in column[:_SHOWN].tolist())]
            for name, column in self.columns.items()
        ]
        aligned = [[cell.ljust(max(map(len, column))) for cell in column] for column in cells]
        lines = ["  ".join(row).rstrip() for row in zip(*aligned, strict=True)]
        return "\n".join(lines + [f"... {len(self):,} rows in all"] * (len(self) > _SHOWN))

    def _repr_html_(self) -> str:
        return _notebook.columns(self.columns, len(self))


def _filled(column: np.ma.MaskedArray[Any, Any]) -> NDArray[Any]:
    filled: NDArray[Any] = column.data.copy()
    filled[np.ma.getmaskarray(column)] = None
    return filled


class Table(Columns):
    """`table["load"]` or `table.load` is a column, and iterating gives a tuple for each row."""

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return zip(*(column.tolist() for column in self.columns.values()), strict=True)


class VertexValues[T](Columns, Mapping[Any, T]):
    """A value for each vertex: two arrays, and a read-only dict from the one to the other."""

    vertex: NDArray[Any]

    @property
    def array(self) -> NDArray[Any]:
        """The values, whatever their column is called."""
        return next(islice(self.columns.values(), 1, None))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """NumPy would otherwise iterate, and so compute on the vertices."""
        return np.array(self.array, dtype, copy=copy)

    @cached_property
    def _dict(self) -> dict[Hashable, T]:
        return dict(zip(self.vertex.tolist(), self.array.tolist(), strict=True))

    def __getitem__(self, vertex: Hashable) -> T:
        if type(vertex) is int and self.vertex.dtype == np.int64 and abs(vertex) < 2**63:
            row = self.vertex.searchsorted(vertex)  # One look-up should not cost a whole dict.
            if row == len(self.vertex) or self.vertex[row] != vertex:
                raise KeyError(vertex)
            return self.array.item(row)  # type: ignore[no-any-return]
        return self._dict[vertex]

    def __iter__(self) -> Iterator[Any]:
        yield from self.vertex.tolist()

    def items(self) -> ItemsView[Any, T]:
        return self._dict.items()

    def values(self) -> ValuesView[T]:
        return self._dict.values()


class Distances(VertexValues[float]):
    """With several origins there is also the column `nearest`."""

    cost: NDArray[np.float64]
    previous: np.ma.MaskedArray[Any, Any]
    nearest: np.ma.MaskedArray[Any, Any]


@dataclass(frozen=True)
class Route(OnNetwork):
    cost: float
    vertices: list[Any]
    #: Each one's name, or else its position among the links from 1.
    links: list[Any]

    @property
    def hops(self) -> int:
        return len(self.links)

    def _repr_html_(self) -> str:
        path, links = (" > ".join(map(str, steps)) for steps in (self.vertices, self.links))
        row = self.cost, self.hops, *(shorten(steps, 1000) for steps in (path, links))
        return self._picture() + _notebook.table(["cost", "hops", "path", "links"], [row])


@dataclass(frozen=True, eq=False)
class Matrix:
    """`cost[i, j]` is the cost from `source[i]` to `target[j]`. NumPy takes it for that array."""

    source: NDArray[Any]
    target: NDArray[Any]
    cost: NDArray[np.float64]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.cost, dtype, copy=copy)

    def to_pandas(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.cost, self.source, self.target)

    def _repr_html_(self) -> str:
        sources, targets = self.source[:_SHOWN].tolist(), self.target[:_SHOWN].tolist()
        costs = self.cost[:_SHOWN, :_SHOWN].tolist()
        rows = ([source, *row] for source, row in zip(sources, costs, strict=True))
        size = f"{len(self.source):,} sources by {len(self.target):,} targets"
        return _notebook.table(["", *targets], rows, size)
