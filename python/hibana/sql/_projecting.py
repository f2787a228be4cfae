"""The methods of a DataFrame that choose its columns or filter its rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self, overload

from hibana.errors import AnalysisException
from hibana.sql import _operators as operators
from hibana.sql import functions
from hibana.sql._actions import Actions
from hibana.sql._compute.bound import new_key
from hibana.sql._expression import Expression, field, same, star
from hibana.sql._plans import selecting
from hibana.sql._plans.plan import Plan
from hibana.sql._plans.steps import Filter
from hibana.sql._scope import Attribute, quoted, split_name
from hibana.sql.column import Column, ColumnOrName, column_of, listed

type Columns = ColumnOrName | Sequence[ColumnOrName]


class Projecting(Actions):
    def __init__(self, plan: Plan) -> None:
        self._plan, self._id = plan, new_key()

    def _own(self) -> list[Column]:
        return [Column(same(attribute)) for attribute in self._plan.attributes]

    def _expressions(self, cols: tuple[Any, ...]) -> list[Expression]:
        return list(map(column_of, listed(cols)))

    def _keys(self, cols: tuple[Any, ...]) -> list[Expression]:
        """To group or sort by. A number is a column's place, from 1."""
        for place in listed(cols):
            if isinstance(place, int) and not 0 < place <= len(self.columns):
                raise AnalysisException(f"there is no column number {place} of {self.columns}")
        return [column_of(self[x - 1] if isinstance(x, int) else x) for x in listed(cols)]

    @overload
    def __getitem__(self, item: str | int) -> Column: ...
    @overload
    def __getitem__(self, item: Column | list[Any] | tuple[Any, ...]) -> Self: ...
    def __getitem__(self, item: Any) -> Column | Self:
        if isinstance(item, int):
            return Column(same(self._plan.attributes[item], self._id))
        if not isinstance(item, str):
            return self.filter(item) if isinstance(item, Column) else self.select(item)
        if item == "*":
            return Column(star("*", lambda _: [same(a, self._id) for a in self._plan.attributes]))
        attribute, path = self._plan.scope().find(item)
        expression = same(attribute, self._id, split_name(item)[-len(path) - 1])
        for name in path:
            expression = field(expression, name)
        return Column(expression)

    def __getattr__(self, name: str) -> Column:
        if name == "_plan" or name not in self.columns:
            raise AttributeError(
                f"{name!r} is no column, nor a DataFrame method that Hibana supports"
            )
        return self[quoted(name)]

    def select(self, *cols: Columns) -> Self:
        return type(self)(selecting.select(self._plan, self._expressions(cols)))

    def selectExpr(self, *expr: str | Sequence[str]) -> Self:
        return self.select(*map(functions.expr, listed(expr)))

    def filter(self, condition: ColumnOrName) -> Self:
        condition = functions.expr(condition) if isinstance(condition, str) else condition
        scope = self._plan.scope(with_dropped=True)
        test = operators.boolean(scope.rules, column_of(condition).bind(scope))
        return type(self)(self._plan.then(Filter(test)))

    where = filter

    def withColumn(self, colName: str, col: Column) -> Self:
        return self.withColumns({colName: col})

    def withColumns(self, colsMap: Mapping[str, Column]) -> Self:
        for name, column in colsMap.items():
            if not isinstance(column, Column):
                raise TypeError(f"the column {name!r} must be a Column; for a value, use lit()")
        new = {name.lower(): column.alias(name) for name, column in colsMap.items()}
        old = [name.lower() for name in self.columns]
        kept = [new.get(name, column) for name, column in zip(old, self._own(), strict=True)]
        return self.select(*kept, *(column for name, column in new.items() if name not in old))

    def _showing(self, attributes: Iterable[Attribute]) -> Self:
        return type(self)(self._plan.showing(list(attributes)))

    def withColumnRenamed(self, existing: str, new: str) -> Self:
        return self._showing(
            a.renamed(new) if a.is_called(existing) else a for a in self._plan.attributes
        )

    def withColumnsRenamed(self, colsMap: Mapping[str, str]) -> Self:
        frame = self
        for existing, new in colsMap.items():
            frame = frame.withColumnRenamed(existing, new)
        return frame

    def toDF(self, *cols: str) -> Self:
        if len(cols) != len(self.columns):
            raise AnalysisException(f"there are {len(cols)} names for the columns {self.columns}")
        return self._showing(map(Attribute.renamed, self._plan.attributes, cols, strict=True))

    def drop(self, *cols: ColumnOrName) -> Self:
        kept = list(self._plan.attributes)
        for column in cols:
            if isinstance(column, str):
                kept = [attribute for attribute in kept if not attribute.is_called(column)]
            elif found := self._plan.scope().find_if_present(column_of(column).find):
                kept = [a for a in kept if (a.key, a.identity) != (found.key, found.identity)]
        return self._showing(kept)

    def alias(self, alias: str) -> Self:
        attributes = [replace(attribute, qualifier=alias) for attribute in self._plan.attributes]
        return type(self)(replace(self._plan, attributes=attributes, join_keys=(), dropped=()))

    def transform(self, func: Callable[..., Self], *args: Any, **kwargs: Any) -> Self:
        return func(self, *args, **kwargs)
