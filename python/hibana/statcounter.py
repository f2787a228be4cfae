"""Count, mean and spread of numbers, in one pass."""

import copy
import math
from collections.abc import Iterable
from typing import Any, Self


class StatCounter:
    """Welford's running statistics. The values may also be NumPy arrays of one shape."""

    def __init__(self, values: Iterable[Any] | None = None) -> None:
        self.n = 0
        self.mu: Any = 0.0
        self.m2: Any = 0.0  # The sum of squared distances from the mean.
        self.minValue: Any = math.inf
        self.maxValue: Any = -math.inf
        for value in () if values is None else values:
            self.merge(value)

    def merge(self, value: Any) -> Self:
        step = value - self.mu
        self.n += 1
        self.mu = self.mu + step / self.n
        self.m2 = self.m2 + step * (value - self.mu)
        self._widen(value, value)
        return self

    def mergeStats(self, other: StatCounter) -> Self:
        if other.n:
            step, share = other.mu - self.mu, other.n / (self.n + other.n)
            self.m2 = self.m2 + other.m2 + step * share * self.n * step
            self.mu = self.mu + step * share
            self.n += other.n
            self._widen(other.minValue, other.maxValue)
        return self

    def _widen(self, low: Any, high: Any) -> None:
        if getattr(low, "ndim", 0):
            self.minValue = low.clip(max=self.minValue)
            self.maxValue = high.clip(min=self.maxValue)
            return
        if low < self.minValue or low != low:
            self.minValue = low
        if high > self.maxValue or high != high:
            self.maxValue = high

    def copy(self) -> Self:
        return copy.deepcopy(self)

    def count(self) -> int:
        return self.n

    def mean(self) -> Any:
        return self.mu

    def sum(self) -> Any:
        return self.n * self.mu

    def min(self) -> Any:
        return self.minValue

    def max(self) -> Any:
        return self.maxValue

    def variance(self) -> Any:
        return self.m2 / self.n if self.n > 0 else math.nan

    def sampleVariance(self) -> Any:
        return self.m2 / (self.n - 1) if self.n > 1 else math.nan

    def stdev(self) -> Any:
        return self.variance() ** 0.5

    def sampleStdev(self) -> Any:
        return self.sampleVariance() ** 0.5

    def asDict(self, sample: bool = False) -> dict[str, Any]:
        """As in PySpark, the spread is the sample's unless `sample` is set."""
        variance = self.variance() if sample else self.sampleVariance()
        return {
            "count": self.n,
            "mean": self.mu,
            "sum": self.sum(),
            "min": self.minValue,
            "max": self.maxValue,
            "stdev": variance**0.5,
            "variance": variance,
        }

    def __repr__(self) -> str:
        return (
            f"(count: {self.n}, mean: {self.mu}, stdev: {self.stdev()}, "
            f"max: {self.maxValue}, min: {self.minValue})"
        )
