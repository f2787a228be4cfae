"""Functions of dates and times, in the session's time zone."""

import datetime
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from hibana.sql import _operators as operators
from hibana.sql._compute import kinds
from hibana.sql._compute.bound import Bound, Kernel, call, cast, constant
from hibana.sql._compute.kinds import DATE, INT, LONG, STRING, TIMESTAMP
from hibana.sql._compute.patterns import format_times, parse_times
from hibana.sql._compute.rules import Rules
from hibana.sql.column import Column, ColumnOrName
from hibana.sql.functions._building import Unary, column_or_value, function, on, unary

_PLAIN = "yyyy-MM-dd HH:mm:ss"


def _time(rules: Rules, arg: Bound) -> Bound:
    return arg if kinds.is_time(arg.type) else cast(arg, TIMESTAMP, rules).maybe_null()


def _part(name: str, kernel: Kernel) -> Unary:
    def build(rules: Rules, arg: Bound) -> Bound:
        return call(lambda times: kernel(rules.wall_time(times)).cast(INT), _time(rules, arg))

    return unary(name, build)


year, quarter, month = (
    _part("year", pc.year),
    _part("quarter", pc.quarter),
    _part("month", pc.month),
)
day, dayofmonth = _part("day", pc.day), _part("dayofmonth", pc.day)
dayofyear, weekofyear = _part("dayofyear", pc.day_of_year), _part("weekofyear", pc.iso_week)
dayofweek = _part("dayofweek", partial(pc.day_of_week, count_from_zero=False, week_start=7))
hour, minute = _part("hour", pc.hour), _part("minute", pc.minute)
second = _part("second", pc.second)


def _parsed(kind: pa.DataType, pattern: str | None, rules: Rules, arg: Bound) -> Bound:
    if pattern is None or arg.type != STRING:
        return cast(arg, kind, rules).maybe_null()

    def parsed(texts: pa.Array) -> pa.Array:
        times = parse_times(texts, pattern, kind, rules)
        bad = pc.and_(times.is_null(), texts.is_valid())
        rules.without(texts, bad, f"the text {{}} does not fit the pattern {pattern!r}; correct it")
        return times

    return call(parsed, arg).maybe_null()


def to_date(col: ColumnOrName, format: str | None = None) -> Column:
    return function("to_date", partial(_parsed, DATE, format), col, shown=[format] * bool(format))


def to_timestamp(col: ColumnOrName, format: str | None = None) -> Column:
    build = partial(_parsed, TIMESTAMP, format)
    return function("to_timestamp", build, col, shown=[format] * bool(format))


def date_format(date: ColumnOrName, format: str) -> Column:
    def build(rules: Rules, arg: Bound) -> Bound:
        return call(lambda times: format_times(times, format, rules), _time(rules, arg))

    return function("date_format", build, date, shown=[format])


def unix_timestamp(timestamp: ColumnOrName | None = None, format: str = _PLAIN) -> Column:
    def build(rules: Rules, arg: Bound) -> Bound:
        return cast(_parsed(TIMESTAMP, format, rules, arg), LONG, rules)

    time = current_timestamp() if timestamp is None else timestamp
    return function("unix_timestamp", build, time, shown=[format])


def _from_seconds(rules: Rules, arg: Bound) -> Bound:
    return cast(operators.numeric(rules, arg), TIMESTAMP, rules)


timestamp_seconds = unary("timestamp_seconds", _from_seconds)


def from_unixtime(timestamp: ColumnOrName, format: str = _PLAIN) -> Column:
    def build(rules: Rules, arg: Bound) -> Bound:
        instants = _from_seconds(rules, cast(arg, LONG, rules))
        return call(lambda times: format_times(times, format, rules), instants).maybe_null()

    return function("from_unixtime", build, timestamp, shown=[format])


def datediff(end: ColumnOrName, start: ColumnOrName) -> Column:
    return function("datediff", on(DATE, lambda a, b: pc.days_between(b, a).cast(INT)), end, start)


def date_add(start: ColumnOrName, days: ColumnOrName | int) -> Column:
    return function("date_add", partial(operators.add_days, "+"), start, column_or_value(days))


def date_sub(start: ColumnOrName, days: ColumnOrName | int) -> Column:
    return function("date_sub", partial(operators.add_days, "-"), start, column_or_value(days))


def _now(kind: pa.DataType, rules: Rules) -> Bound:
    now = constant(pa.scalar(datetime.datetime.now(datetime.UTC), TIMESTAMP))
    return replace(cast(now, kind, rules), nullable=False)


def current_timestamp() -> Column:
    """The time at which the column is added to a DataFrame."""
    return function("current_timestamp", partial(_now, TIMESTAMP))


def current_date() -> Column:
    return function("current_date", partial(_now, DATE))
