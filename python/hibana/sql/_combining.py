"""The methods of a DataFrame that take another."""

from dataclasses import replace
from typing import Any, Self

from hibana.errors import AnalysisException
from hibana.sql import functions
from hibana.sql._plans import arranging, joining
from hibana.sql._projecting import Columns, Projecting
from hibana.sql._scope import quoted
from hibana.sql.column import column_of, listed


class Combining(Projecting):
    def join(self, other: Self, on: Columns | None = None, how: str | None = None) -> Self:
        terms = [] if on is None else listed((on,))
        names = [term for term in terms if isinstance(term, str)]
        conditions = [column_of(term) for term in terms if not isinstance(term, str)]
        left, right = (joining.as_side(frame._plan, frame._id) for frame in (self, other))
        return type(self)(joining.join(left, right, names, conditions, how or "inner"))

    def crossJoin(self, other: Self) -> Self:
        return self.join(other)

    def hint(self, name: str, *parameters: Any) -> Self:
        """Only `broadcast` has an effect."""
        return type(self)(replace(self._plan, broadcast=name.lower() == "broadcast"))

    def union(self, other: Self) -> Self:
        return type(self)(arranging.union(self._plan, other._plan))

    unionAll = union

    def unionByName(self, other: Self, allowMissingColumns: bool = False) -> Self:
        names = {name.lower(): name for name in (*self.columns, *other.columns)}

        def in_order(frame: Self) -> Self:
            own = {name.lower(): name for name in frame.columns}
            if len(own) < len(names) and not allowMissingColumns:
                absent = [name for low, name in names.items() if low not in own]
                raise AnalysisException(f"one side lacks {absent}; pass allowMissingColumns=True")
            nothing = functions.lit(None)
            return frame.select(
                [quoted(own[x]) if x in own else nothing.alias(names[x]) for x in names]
            )

        return in_order(self).union(in_order(other))

    def _by_all_columns(self, other: Self, how: str) -> Self:
        schema = self.union(other).schema

        def fitted(frame: Self) -> Self:
            pairs = zip(frame._own(), schema, strict=True)
            return frame.select([x.cast(field.dataType).alias(field.name) for x, field in pairs])

        left, right = fitted(self), fitted(other)
        equal = [left[n].eqNullSafe(right[n]) for n in range(len(schema))]
        return left.join(right, equal, how).distinct()

    def intersect(self, other: Self) -> Self:
        return self._by_all_columns(other, "semi")

    def subtract(self, other: Self) -> Self:
        return self._by_all_columns(other, "anti")
