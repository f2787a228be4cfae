"""`DataFrame.na`: dropping and filling in nulls and NaNs, and replacing values."""

import operator
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

from hibana.sql import functions
from hibana.sql._compute import kinds
from hibana.sql._expression import same
from hibana.sql._scope import Attribute, quoted
from hibana.sql._unsupported import NamesTheAbsent
from hibana.sql.column import Column, case, column_of, listed

if TYPE_CHECKING:
    from hibana.sql.dataframe import DataFrame

type Subset = str | Sequence[str] | None

NO_VALUE: Any = object()


def _fits(value: Any, attribute: Attribute) -> bool:
    if isinstance(value, bool | str):
        return bool(attribute.type == (kinds.STRING if isinstance(value, str) else kinds.BOOLEAN))
    return kinds.is_number(attribute.type)


def _changes(to_replace: Any, value: Any) -> dict[Any, Any]:
    if isinstance(to_replace, Mapping):
        changes = dict(to_replace)
    elif value is NO_VALUE:
        raise TypeError("replace needs a value, or else a dict of old values and new")
    else:
        olds = listed((to_replace,))
        news = value if isinstance(value, list | tuple) else [value] * len(olds)
        if len(olds) != len(news):
            raise ValueError(f"there are {len(olds)} values to replace, but {len(news)} new ones")
        changes = dict(zip(olds, news, strict=True))
    values = [*changes, *(new for new in changes.values() if new is not None)]
    if not any(all(isinstance(x, kind) for x in values) for kind in (str, int | float)):
        raise ValueError("the old and new values must be all numbers, all bools or all text")
    return changes


def _is_present(attribute: Attribute) -> Column:
    column = Column(same(attribute))
    return (
        column.isNotNull() & ~column.isNaN()
        if kinds.is_float(attribute.type)
        else column.isNotNull()
    )


class DataFrameNaFunctions(NamesTheAbsent):
    def __init__(self, df: DataFrame) -> None:
        self._frame = df

    def _chosen(self, subset: Subset) -> Sequence[Attribute]:
        plan = self._frame._plan
        if subset is None:
            return plan.attributes
        return [
            plan.scope().find(quoted(name.strip("`")))[0] for name in self._frame._names(subset)
        ]

    def drop(self, how: str = "any", thresh: int | None = None, subset: Subset = None) -> DataFrame:
        if how not in ("any", "all"):
            raise ValueError(f"how must be 'any' or 'all', not {how!r}")
        counts = [_is_present(attribute).cast("int") for attribute in self._chosen(subset)]
        least = thresh if thresh is not None else len(counts) if how == "any" else 1
        while len(counts) > 1:  # in pairs, so that a thousand columns make no deep expression
            counts = [reduce(operator.add, counts[n : n + 2]) for n in range(0, len(counts), 2)]
        return self._frame.filter((counts[0] if counts else functions.lit(0)) >= least)

    def fill(self, value: Any, subset: Subset = None) -> DataFrame:
        """One value goes into the columns of its kind. A dict gives a value for each column."""
        if isinstance(value, Mapping):
            fills = dict(zip(self._chosen(list(value)), value.values(), strict=True))
        elif isinstance(value, bool | int | float | str):
            fills = {a: value for a in self._chosen(subset) if _fits(value, a)}
        else:
            raise TypeError("the value to fill in must be a bool, number, str or dict")

        def filled(attribute: Attribute) -> Column:
            column = Column(same(attribute))
            if attribute not in fills:
                return column
            filler = functions.lit(fills[attribute]).cast(kinds.to_spark(attribute.type))
            if kinds.is_float(attribute.type):
                column = functions.when(_is_present(attribute), column)
            return functions.coalesce(column, filler).alias(attribute.name)

        return self._frame.select(list(map(filled, self._frame._plan.attributes)))

    def replace(self, to_replace: Any, value: Any = NO_VALUE, subset: Subset = None) -> DataFrame:
        """In the columns of the values' kind. A new value is cast to the column's type."""
        changes, chosen = _changes(to_replace, value), self._chosen(subset)

        def replaced(attribute: Attribute) -> Column:
            column, kind = Column(same(attribute)), kinds.to_spark(attribute.type)
            branches = [
                branch
                for old, new in changes.items()
                if attribute in chosen and _fits(old, attribute)
                for branch in (column == old, functions.lit(new).cast(kind))
            ]
            if not branches:
                return column
            return case(list(map(column_of, [*branches, column]))).alias(attribute.name)

        return self._frame.select(list(map(replaced, self._frame._plan.attributes)))
