"""What a model tells about itself, and its answers."""

import enum
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hibana import _native, _notebook
from hibana.ml._options import Method


@dataclass(frozen=True)
class Summary:
    """The training ratings in a few numbers, taken after repeated pairs were merged."""

    users: int
    items: int
    ratings: int
    repeats: int
    values: Literal["ratings", "counts"]
    duplicates: Literal["last", "mean", "sum"]
    lowest: float
    highest: float
    mean: float
    deviation: float


@dataclass(frozen=True)
class Fit:
    """Every setting of one factorisation. `lambda_` is None where it was learnt."""

    method: Method
    rank: int
    iterations: int
    solver_steps: int
    lambda_: float | None
    lambda_exponent: float
    alpha: float
    confidence: Literal["damped", "linear"]
    seed: int
    nonnegative: bool
    biases: bool
    losses: list[float]


@dataclass(frozen=True)
class Trial:
    fit: Fit
    metric: Literal["ndcg@10", "rmse"]
    score: float
    chosen: bool


class Factors(NamedTuple):
    """Read-only views of a model's files. The scores are `offset + users @ items.T`."""

    users: NDArray[np.float32]
    items: NDArray[np.float32]
    offset: float


class Metric(NamedTuple):
    value: float
    #: For errors, the mean plus biases; for lists, the most popular items.
    baseline: float


@dataclass(frozen=True)
class Evaluation:
    """Errors need an explicit fit and test values, and the others a relevant row."""

    rows: int
    cold_rows: int
    rmse: Metric | None = None
    mae: Metric | None = None
    precision: Metric | None = None
    recall: Metric | None = None
    ndcg: Metric | None = None
    map: Metric | None = None
    coverage: Metric | None = None

    def _repr_html_(self) -> str:
        rows = ((name, *metric) for name, metric in vars(self).items() if type(metric) is Metric)
        footer = f"{self.rows:,} rows, {self.cold_rows:,} of them cold"
        return _notebook.table(["metric", "value", "baseline"], rows, footer)


@dataclass(frozen=True)
class Explanation:
    """The past items behind a score, largest contribution first. All add up to `score - base`."""

    score: float
    base: float
    because: NDArray[Any]
    value: NDArray[np.float32]
    contribution: NDArray[np.float32]


def record[T: (Summary, Fit, Trial)](kind: type[T], native: object) -> T:
    """Copies the fields of a native struct."""

    def plain(value: Any) -> Any:
        if isinstance(value, _native.ml.Fit):
            return record(Fit, value)
        return value.name if isinstance(value, enum.Enum) else value

    return kind(**{field.name: plain(getattr(native, field.name)) for field in fields(kind)})


class _Lists:
    """Ranked lists end to end, as columns with a row for each entry. Each is made when read."""

    __slots__ = ("_asked", "_ids", "_lists")
    _columns: tuple[str, ...]

    def __init__(self, lists: _native.ml.RankedLists, asked: Any, ids: NDArray[Any]) -> None:
        """`asked` is an id or an array of them, and `ids` has the id of each row."""
        self._lists, self._asked, self._ids = lists, asked, ids

    def __len__(self) -> int:
        return len(self._lists.rows())

    def __repr__(self) -> str:
        columns = "".join(f"\n  {name}: {column}" for name, column in self.to_dict().items())
        return f"{type(self).__name__} with {len(self)} rows{columns}"

    def _repr_html_(self) -> str:
        return _notebook.columns(self.to_dict(), len(self))

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The length of each list."""
        return self._lists.lengths().astype(np.int64)

    @property
    def rank(self) -> NDArray[np.int64]:
        """Each entry's place in its list, from 1."""
        lengths = self.lengths
        return np.arange(1, len(self) + 1) - np.repeat(np.cumsum(lengths) - lengths, lengths)

    @property
    def score(self) -> NDArray[np.float32]:
        return self._lists.scores()

    def to_dict(self) -> dict[str, NDArray[Any]]:
        return {name: getattr(self, name) for name in self._columns}

    def to_arrow(self) -> Any:
        import pyarrow as pa

        return pa.table(self.to_dict())

    def to_pandas(self) -> Any:
        import pandas as pd

        return pd.DataFrame(self.to_dict())

    def _owners(self) -> NDArray[Any]:
        asked = np.asarray(self._asked, object if isinstance(self._asked, str) else None)
        return asked.repeat(self.lengths)


class Recommendations(_Lists):
    """The columns `user`, `rank`, `item`, `score` and `fallback`."""

    __slots__ = ()
    _columns = ("user", "rank", "item", "score", "fallback")

    @property
    def user(self) -> NDArray[Any]:
        return self._owners()

    @property
    def item(self) -> NDArray[Any]:
        return self._lists.entries(self._ids)

    @property
    def fallback(self) -> NDArray[np.bool_]:
        """True where the list is the most popular items, for want of the user's taste."""
        return np.repeat(self._lists.fallbacks(), self.lengths)


class Matches(_Lists):
    """The columns `item`, `rank`, `found` and `score`: similar items, or an item's audience."""

    __slots__ = ()
    _columns = ("item", "rank", "found", "score")

    @property
    def item(self) -> NDArray[Any]:
        return self._owners()

    @property
    def found(self) -> NDArray[Any]:
        return self._lists.entries(self._ids)
