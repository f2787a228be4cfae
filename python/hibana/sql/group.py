"""The result of `groupBy`."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from hibana.sql import functions
from hibana.sql._compute import kinds
from hibana.sql._expression import Expression, same
from hibana.sql._plans import selecting
from hibana.sql._unsupported import NamesTheAbsent
from hibana.sql.column import Column, column_of, listed

if TYPE_CHECKING:
    from hibana.sql.dataframe import DataFrame


class GroupedData(NamesTheAbsent):
    def __init__(self, frame: DataFrame, keys: Sequence[Expression]) -> None:
        self._frame, self._keys = frame, keys

    def agg(self, *exprs: Column | Mapping[str, str]) -> DataFrame:
        """Takes aggregates, or a dict from the names of columns to those of functions."""
        columns = listed(exprs)
        if not columns:
            raise ValueError("agg() needs an aggregate, such as count('*')")
        if isinstance(columns[0], Mapping):
            names = {"average": "avg", "std": "stddev"}
            columns = [
                getattr(functions, names.get(name.lower(), name.lower()))(column)
                for column, name in columns[0].items()
            ]
        values = list(map(column_of, columns))
        return type(self._frame)(selecting.aggregate(self._frame._plan, self._keys, values))

    def count(self) -> DataFrame:
        return self.agg(functions.count("*").alias("count"))

    def _of_numbers(self, function: Callable[[Column], Column], names: Sequence[str]) -> DataFrame:
        attributes = self._frame._plan.attributes
        columns = [self._frame[name] for name in listed(tuple(names))]
        columns = columns or [Column(same(a)) for a in attributes if kinds.is_number(a.type)]
        return self.agg(*map(function, columns))

    def sum(self, *cols: str) -> DataFrame:
        return self._of_numbers(functions.sum, cols)

    def avg(self, *cols: str) -> DataFrame:
        return self._of_numbers(functions.avg, cols)

    mean = avg

    def min(self, *cols: str) -> DataFrame:
        return self._of_numbers(functions.min, cols)

    def max(self, *cols: str) -> DataFrame:
        return self._of_numbers(functions.max, cols)
