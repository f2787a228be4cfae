"""`describe` and `summary`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hibana.errors import AnalysisException
from hibana.sql import functions
from hibana.sql._compute import kinds
from hibana.sql._expression import same
from hibana.sql._scope import Attribute
from hibana.sql.column import Column

if TYPE_CHECKING:
    from hibana.sql.dataframe import DataFrame

_OF_ANY = ("count", "min", "max", "count_distinct", "approx_count_distinct")


def _statistic(name: str, attribute: Attribute) -> Column:
    column = Column(same(attribute))
    if name in _OF_ANY:
        return getattr(functions, name)(column)  # type: ignore[no-any-return]
    number = column.try_cast("double") if attribute.type == kinds.STRING else column
    if name.endswith("%"):
        return functions.percentile_approx(number, float(name[:-1]) / 100)
    if name not in ("mean", "stddev"):
        raise AnalysisException(f"{name!r} is not a statistic such as 'mean' or '75%'")
    return functions.avg(number) if name == "mean" else functions.stddev(number)


def summary(frame: DataFrame, names: Sequence[str]) -> DataFrame:
    chosen = [
        a for a in frame._plan.attributes if kinds.is_number(a.type) or a.type == kinds.STRING
    ]
    rows = [
        functions.struct(
            functions.lit(name).alias("summary"),
            *(
                _statistic(name.lower(), a).cast("string").alias(f"c{n}")
                for n, a in enumerate(chosen)
            ),
        )
        for name in names
    ]
    table = frame.agg(functions.array(rows).alias("rows")).select(functions.explode("rows"))
    result = table.select("col.*").toDF("summary", *(attribute.name for attribute in chosen))
    return type(frame)(replace(result._plan, dropped=()))
