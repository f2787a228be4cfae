"""The functions of columns, under PySpark's names."""

# fmt: off
# ruff: noqa: I001, N816
from hibana._absent import refusal as _refusal
from hibana.sql.functions._aggregates import (
    approx_count_distinct, avg, collect_list, collect_set, count, count_distinct, first, last, max,
    median, min, percentile_approx, stddev, stddev_pop, stddev_samp, sum, var_pop, var_samp,
    variance,
)
from hibana.sql.functions._basics import (
    asc, asc_nulls_first, asc_nulls_last, broadcast, coalesce, col, desc, desc_nulls_first,
    desc_nulls_last, expr, greatest, ifnull, isnan, isnotnull, isnull, least, lit,
    monotonically_increasing_id, nvl, rand, randn, spark_partition_id, when,
)
from hibana.sql.functions._collections import (
    array, array_contains, array_distinct, element_at, explode, explode_outer, map_keys, map_values,
    posexplode, posexplode_outer, size, sort_array, struct,
)
from hibana.sql.functions._numbers import (
    abs, acos, asin, atan, atan2, bround, ceil, cos, cosh, degrees, exp, expm1, floor, ln, log,
    log10, log1p, log2, pow, radians, round, signum, sin, sinh, sqrt, tan, tanh, try_divide,
)
from hibana.sql.functions._texts import (
    concat, concat_ws, format_number, initcap, instr, length, lower, lpad, ltrim, regexp_extract,
    regexp_replace, reverse, rpad, rtrim, split, substring, trim, upper,
)
from hibana.sql.functions._times import (
    current_date, current_timestamp, date_add, date_format, date_sub, datediff, day, dayofmonth,
    dayofweek, dayofyear, from_unixtime, hour, minute, month, quarter, second, timestamp_seconds,
    to_date, to_timestamp, unix_timestamp, weekofyear, year,
)
from hibana.sql.functions._udf import (
    udf,
)

column, mean, countDistinct, power, ceiling = col, avg, count_distinct, pow, ceil

__all__ = [
    "abs", "acos", "approx_count_distinct", "array", "array_contains", "array_distinct", "asc",
    "asc_nulls_first", "asc_nulls_last", "asin", "atan", "atan2", "avg", "broadcast", "bround",
    "ceil", "ceiling", "coalesce", "col", "collect_list", "collect_set", "column", "concat",
    "concat_ws", "cos", "cosh", "count", "countDistinct", "count_distinct", "current_date",
    "current_timestamp", "date_add", "date_format", "date_sub", "datediff", "day", "dayofmonth",
    "dayofweek", "dayofyear", "degrees", "desc", "desc_nulls_first", "desc_nulls_last",
    "element_at", "exp", "explode", "explode_outer", "expm1", "expr", "first", "floor",
    "format_number", "from_unixtime", "greatest", "hour", "ifnull", "initcap", "instr", "isnan",
    "isnotnull", "isnull", "last", "least", "length", "lit", "ln", "log", "log1p", "log2", "log10",
    "lower", "lpad", "ltrim", "map_keys", "map_values", "max", "mean", "median", "min", "minute",
    "monotonically_increasing_id", "month", "nvl", "percentile_approx", "posexplode",
    "posexplode_outer", "pow", "power", "quarter", "radians", "rand", "randn", "regexp_extract",
    "regexp_replace", "reverse", "round", "rpad", "rtrim", "second", "signum", "sin", "sinh",
    "size", "sort_array", "spark_partition_id", "split", "sqrt", "stddev", "stddev_pop",
    "stddev_samp", "struct", "substring", "sum", "tan", "tanh", "timestamp_seconds", "to_date",
    "to_timestamp", "trim", "try_divide", "udf", "unix_timestamp", "upper", "var_pop", "var_samp",
    "variance", "weekofyear", "when", "year",
]
# fmt: on

__getattr__ = _refusal(__name__)
