"""The methods of a DataFrame that order, sample, deal out or keep its rows."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any, Self

from hibana.errors import AnalysisException
from hibana.sql import functions
from hibana.sql._compute.keys import Direction
from hibana.sql._expression import Expression, expanded
from hibana.sql._plans import arranging, sorting
from hibana.sql._plans.plan import Made
from hibana.sql._projecting import Columns, Projecting
from hibana.sql._unsupported import unsupported
from hibana.sql.column import ColumnOrName
from hibana.storagelevel import StorageLevel


class Arranging(Projecting):
    def _order(self, cols: tuple[Any, ...], ascending: Any) -> list[Expression]:
        order = expanded(self._keys(cols), self._plan.scope())
        ways = ascending if isinstance(ascending, list) else [ascending] * len(order)
        if not order or len(ways) != len(order):
            raise ValueError("give the columns to sort by, and in a list one direction for each")
        down = Direction(ascending=False, nulls_first=False)
        return [x if up else replace(x, direction=down) for x, up in zip(order, ways, strict=True)]

    def orderBy(self, *cols: Columns, ascending: Any = True) -> Self:
        return type(self)(sorting.sort(self._plan, self._order(cols, ascending)))

    sort = orderBy

    def sortWithinPartitions(self, *cols: Columns, ascending: Any = True) -> Self:
        return type(self)(sorting.sort(self._plan, self._order(cols, ascending), within=True))

    def limit(self, num: int) -> Self:
        if num < 0:
            raise AnalysisException(f"the limit {num} is negative")
        return type(self)(self._plan.fed_by(arranging.Limited(self._plan, num)))

    def sample(
        self,
        *args: Any,
        withReplacement: bool | None = None,
        fraction: float | None = None,
        seed: int | None = None,
    ) -> Self:
        """Takes `(fraction, seed)` or `(withReplacement, fraction, seed)`."""
        given = list(args)
        if given and (given[0] is None or isinstance(given[0], bool)):
            withReplacement = given.pop(0)  # noqa: N806
        fraction = given.pop(0) if given and fraction is None else fraction
        if withReplacement:
            raise unsupported("sample with replacement", "use df.rdd.sample(True, ...).toDF()")
        if fraction is None or not 0 <= fraction <= 1:
            raise ValueError(f"the fraction {fraction} is not from 0 to 1")
        return self.filter(functions.rand(given[0] if given else seed) < fraction)

    def randomSplit(self, weights: Sequence[float], seed: int | None = None) -> list[Self]:
        if min(weights) < 0 or not sum(weights) > 0:
            raise ValueError(f"the weights {weights} must not be negative, or all be zero")
        draw = functions.rand(random.getrandbits(63) if seed is None else seed)
        ends = [0.0, *accumulate(map(float, weights))]
        return [
            self.filter((draw >= a / ends[-1]) & (draw < b / ends[-1])) for a, b in pairwise(ends)
        ]

    def repartition(self, numPartitions: int | ColumnOrName, *cols: ColumnOrName) -> Self:
        parts = _positive(numPartitions) if isinstance(numPartitions, int) else None
        keys = self._expressions(cols if parts else (numPartitions, *cols))
        by = [key.bind(self._plan.scope()) for key in keys]
        return type(self)(arranging.repartition(self._plan, parts, by))

    def coalesce(self, numPartitions: int) -> Self:
        plan, parts = self._plan, _positive(numPartitions)
        source = Made(lambda keys: plan.rdd(keys).coalesce(parts), f"Coalesce {parts}", plan)
        return type(self)(plan.fed_by(source))

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK) -> Self:
        if not self.is_cached:
            self._plan = self._plan.fed_by(arranging.Cached(self._plan, storageLevel))
            self._cache = self._plan.source
            self.__dict__.pop("rdd", None)
        return self

    def cache(self) -> Self:
        return self.persist()

    def unpersist(self, blocking: bool = False) -> Self:
        if self.is_cached:
            self.__dict__.pop("_cache").drop()
        return self

    @property
    def is_cached(self) -> bool:
        return "_cache" in self.__dict__


def _positive(parts: int) -> int:
    if parts < 1:
        raise ValueError(f"the number of partitions, {parts}, must be positive")
    return parts
