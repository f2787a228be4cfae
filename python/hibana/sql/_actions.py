"""The methods of a DataFrame that describe it or give its rows."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Any, overload

import pyarrow as pa

from hibana import _notebook
from hibana.sql import _display
from hibana.sql._compute import kinds
from hibana.sql._compute.objects import to_rows
from hibana.sql._compute.text import to_json, to_text
from hibana.sql._plans import batches
from hibana.sql._plans.plan import Plan
from hibana.sql._row import Row
from hibana.sql._scope import Attribute
from hibana.sql.conf import EAGER
from hibana.sql.types import StructField, StructType

if TYPE_CHECKING:
    from hibana.rdd import RDD
    from hibana.sql.session import SparkSession


def as_rows(attributes: Sequence[Attribute], batch: pa.RecordBatch) -> list[Row]:
    names = [attribute.name for attribute in attributes]
    return to_rows([batch.column(attribute.key) for attribute in attributes], names, len(batch))


def as_named(attributes: Sequence[Attribute], batch: pa.RecordBatch) -> pa.RecordBatch:
    """The batch as users see it."""
    return batch.select([a.key for a in attributes]).rename_columns([a.name for a in attributes])


class Actions:
    _plan: Plan

    @property
    def sparkSession(self) -> SparkSession:
        return self._plan.session

    @property
    def columns(self) -> list[str]:
        return [attribute.name for attribute in self._plan.attributes]

    @property
    def schema(self) -> StructType:
        attributes = self._plan.attributes
        return StructType(
            [StructField(a.name, kinds.to_spark(a.type), a.nullable) for a in attributes]
        )

    @property
    def dtypes(self) -> list[tuple[str, str]]:
        return [(a.name, kinds.name_of(a.type)) for a in self._plan.attributes]

    def printSchema(self, level: int | None = None) -> None:
        schema = self.schema.treeString(level) if level else self.schema.treeString()
        print("\n".join(map(_display.harmless, schema.split("\n"))))

    def explain(self, extended: bool | str | None = None, mode: str | None = None) -> None:
        """Prints Hibana's plan, in one form whatever the mode. It runs no job."""
        print("== Physical Plan ==", *map(_display.harmless, self._plan.outline()), "", sep="\n")

    def __repr__(self) -> str:
        columns = ", ".join(f"{name}: {kind}" for name, kind in self.dtypes)
        return f"DataFrame[{_display.harmless(columns)}]"

    def _batches(self) -> batches.Rdd:
        return self._plan.rdd(self._plan.keys)

    def _rows(self, found: batches.Batches) -> list[Row]:
        return list(chain.from_iterable(map(partial(as_rows, self._plan.attributes), found)))

    @cached_property
    def rdd(self) -> RDD[Row]:
        return self._batches().flatMap(partial(as_rows, self._plan.attributes))  # type: ignore[no-any-return]

    def count(self) -> int:
        return int(self._plan.rdd(frozenset()).map(len).sum())

    def collect(self) -> list[Row]:
        return self._rows(batches.collected(self._batches()))

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Row]:
        for data in self._batches().map(batches.pack).toLocalIterator():
            yield from self._rows([batches.unpack(data)])

    def take(self, num: int) -> list[Row]:
        return self._rows(self._plan.head(self._plan.keys, num))

    def tail(self, num: int) -> list[Row]:
        def last(found: batches.Batches) -> list[pa.RecordBatch]:
            kept: list[pa.RecordBatch] = []
            for batch in found:
                both = batches.concatenated([*kept, batch])
                kept = [both.slice(max(len(both) - num, 0))]
            return kept

        return self._rows(last(batches.collected(self._batches().mapPartitions(last))))

    @overload
    def head(self) -> Row | None: ...
    @overload
    def head(self, n: int) -> list[Row]: ...
    def head(self, n: int | None = None) -> Row | list[Row] | None:
        return self.first() if n is None else self.take(n)

    def first(self) -> Row | None:
        return next(iter(self.take(1)), None)

    def isEmpty(self) -> bool:
        return not self._plan.head(frozenset(), 1)

    def foreach(self, f: Any) -> None:
        self.rdd.foreach(f)

    def foreachPartition(self, f: Any) -> None:
        self.rdd.foreachPartition(f)

    def toJSON(self, use_unicode: bool = True) -> RDD[Any]:
        """Each row as the line that `write.json` would save."""
        attributes, rules = self._plan.attributes, self._plan.scope().rules

        def lines(batch: pa.RecordBatch) -> Any:
            texts = to_json(as_named(attributes, batch).to_struct_array(), rules)
            return (texts if use_unicode else texts.cast(kinds.BINARY)).to_pylist()

        return self._batches().flatMap(lines)  # type: ignore[no-any-return]

    def toArrow(self) -> pa.Table:
        found = batches.collected(self._batches()) or [self._plan.no_rows()]
        return pa.Table.from_batches([as_named(self._plan.attributes, batch) for batch in found])

    def toPandas(self) -> Any:
        """Timestamps are without a zone, as the session's clocks show them."""
        table, rules = self.toArrow(), self._plan.scope().rules
        columns = [
            rules.wall_time(column.combine_chunks()) if column.type == kinds.TIMESTAMP else column
            for column in table.columns
        ]
        unique = pa.table(columns, names=list(map(str, range(len(columns))))) if columns else table
        return unique.to_pandas(maps_as_pydicts="lossy").set_axis(self.columns, axis="columns")

    def show(self, n: int = 20, truncate: bool | int = True, vertical: bool = False) -> None:
        n, most = max(n, 0), 20 if truncate is True else int(truncate)
        print(_display.table(self.columns, self._shown_rows(n + 1), n, most, vertical))

    def _repr_html_(self) -> str:
        """As in Spark, it runs a job only if `spark.sql.repl.eagerEval.enabled` is true."""
        eager = self.sparkSession.conf._eager_display()
        if eager is None:
            hint = f"A DataFrame is lazy. For its rows call show(), or set {EAGER}.enabled to true."
            return _notebook.table(["column", "type"], self.dtypes, hint)
        n, most = eager
        rows = self._shown_rows(n + 1)
        cells = ([_display.cut(cell, most) for cell in row] for row in rows[:n])
        return _notebook.table(self.columns, cells, _display.more(n) * (len(rows) > n))

    def _shown_rows(self, count: int) -> list[Sequence[str]]:
        rules = self._plan.scope().rules
        rows: list[Sequence[str]] = []
        for batch in self._plan.head(self._plan.keys, count):
            texts = (to_text(batch.column(a.key), rules, shown=True) for a in self._plan.attributes)
            columns = [text.fill_null("NULL").to_pylist() for text in texts]
            rows += zip(*columns, strict=True) if columns else [()] * len(batch)
        return rows
