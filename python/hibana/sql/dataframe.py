"""A table of typed columns, spread over the executors."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

import pyarrow as pa

from hibana.errors import PicklingError
from hibana.sql import functions
from hibana.sql._actions import as_named
from hibana.sql._arranging import Arranging
from hibana.sql._combining import Combining
from hibana.sql._ddl import parse_schema
from hibana.sql._expression import same
from hibana.sql._plans import loading, selecting
from hibana.sql._plans.plan import Made, Plan
from hibana.sql._projecting import Columns
from hibana.sql._scope import quoted
from hibana.sql._summary import summary
from hibana.sql._unsupported import unsupported
from hibana.sql.column import Column, column_of, listed
from hibana.sql.group import GroupedData
from hibana.sql.missing import NO_VALUE, DataFrameNaFunctions
from hibana.sql.types import StructType
from hibana.sql.writer import DataFrameWriter


class DataFrame(Combining, Arranging):
    def __reduce__(self) -> NoReturn:
        raise PicklingError("a DataFrame cannot be used inside a task; collect or join it instead")

    def groupBy(self, *cols: Columns) -> GroupedData:
        return GroupedData(self, self._keys(cols))

    groupby = groupBy

    def agg(self, *exprs: Column | Mapping[str, str]) -> DataFrame:
        return self.groupBy().agg(*exprs)

    def distinct(self) -> DataFrame:
        return DataFrame(
            selecting.aggregate(self._plan, [same(a) for a in self._plan.attributes], [])
        )

    def dropDuplicates(self, subset: Sequence[str] | None = None) -> DataFrame:
        if subset is None:
            return self.distinct()
        found = (self._plan.scope().find(quoted(name))[0] for name in self._names(subset))
        keys = {attribute.key: attribute for attribute in found}
        others = [a for a in self._plan.attributes if a.key not in keys]
        firsts = [column_of(functions.first(Column(same(a)))) for a in others]
        plan = selecting.aggregate(self._plan, list(map(same, keys.values())), firsts)
        moved = {a.key: b.key for a, b in zip(others, plan.attributes[len(keys) :], strict=True)}
        attributes = [replace(a, key=moved.get(a.key, a.key)) for a in self._plan.attributes]
        return DataFrame(replace(plan, attributes=attributes))

    drop_duplicates = dropDuplicates

    def _names(self, subset: str | Sequence[str] | None) -> list[str]:
        return (
            self.columns if subset is None else [subset] if isinstance(subset, str) else [*subset]
        )

    def describe(self, *cols: str | Sequence[str]) -> DataFrame:
        frame = self.select(*cols) if cols else self
        return summary(frame, ["count", "mean", "stddev", "min", "max"])

    def summary(self, *statistics: str) -> DataFrame:
        usual = ["count", "mean", "stddev", "min", "25%", "50%", "75%", "max"]
        return summary(self, listed(statistics) or usual)

    def mapInArrow(
        self,
        func: Callable[[Iterator[pa.RecordBatch]], Iterable[pa.RecordBatch]],
        schema: StructType | str,
    ) -> DataFrame:
        """Calls `func` once for each partition."""
        plan, attributes = self._plan, loading.attributes_of(parse_schema(schema))
        named = partial(as_named, plan.attributes)
        conformed = partial(loading.conformed, attributes, plan.scope().rules, by_name=True)

        def apply(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            return conformed(func(map(named, batches)))

        rdd = Made(lambda _: plan.rdd(plan.keys).mapPartitions(apply), "MapInArrow", plan)
        return DataFrame(Plan(plan.session, attributes, rdd))

    @property
    def na(self) -> DataFrameNaFunctions:
        return DataFrameNaFunctions(self)

    def dropna(
        self, how: str = "any", thresh: int | None = None, subset: str | Sequence[str] | None = None
    ) -> DataFrame:
        return self.na.drop(how, thresh, subset)

    def fillna(self, value: Any, subset: str | Sequence[str] | None = None) -> DataFrame:
        return self.na.fill(value, subset)

    def replace(
        self, to_replace: Any, value: Any = NO_VALUE, subset: str | Sequence[str] | None = None
    ) -> DataFrame:
        return self.na.replace(to_replace, value, subset)

    @property
    def write(self) -> DataFrameWriter:
        return DataFrameWriter(self._plan)

    def createOrReplaceTempView(self, name: str) -> NoReturn:
        raise unsupported(
            "createOrReplaceTempView, like spark.sql,", "call the DataFrame's methods"
        )
