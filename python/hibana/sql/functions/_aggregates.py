"""Aggregates. Each asks for states that can be merged in any order, and finishes from those."""

import builtins
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hibana.errors import AnalysisException
from hibana.sql import _operators as operators
from hibana.sql._compute import groups, kinds
from hibana.sql._compute.arrays import lengths_of
from hibana.sql._compute.bound import Bound, Kernel, call, cast
from hibana.sql._compute.keys import flip_negatives, sortable
from hibana.sql._compute.kinds import DOUBLE, LONG, MOST_DIGITS
from hibana.sql._compute.rules import ansi_error
from hibana.sql._expression import Expression, literal
from hibana.sql._scope import Scope
from hibana.sql.column import Column, ColumnOrName, column_of
from hibana.sql.functions._building import Unary
from hibana.sql.functions._collections import sorted_lists


def _aggregate(spelling: str, build: Callable[..., Bound], *cols: ColumnOrName) -> Column:
    args = list(map(column_of, cols))

    def bind(scope: Scope) -> Bound:
        bounds = [arg.bind(scope.rows) for arg in args] if scope.rows else args
        text = spelling.format(", ".join(bound.text for bound in bounds))
        if scope.rows:
            return replace(build(scope, *bounds), text=text, name=None)
        for attribute in (*scope.attributes, *scope.dropped):
            if attribute.is_called(text):  # as in agg(sum("x")).orderBy(sum("x"))
                return attribute.bound()
        raise AnalysisException(f"{text} is an aggregate; compute it in agg(), with an alias")

    return Column(Expression(spelling.format(", ".join(arg.text for arg in args)), bind, True))


def _unary(name: str, build: Callable[..., Bound]) -> Unary:
    return lambda col: _aggregate(f"{name}({{}})", build, col)


def _count(scope: Scope, arg: Bound) -> Bound:
    if arg.type == kinds.NULL or kinds.is_nested(arg.type):
        arg = call(pc.true_unless_null, arg)
    return call(lambda n: n.fill_null(0), scope.state(arg, "count", "sum")).never_null()


def count(col: ColumnOrName) -> Column:
    return _aggregate("count({})", _count, Column(literal(1)) if column_of(col).expand else col)


def _sum(scope: Scope, arg: Bound) -> Bound:
    rules = scope.rules
    kind = (arg := operators.numeric(rules, arg)).type
    if kinds.is_decimal(kind):
        total = scope.state(
            call(lambda x: x.cast(pa.decimal256(76, kind.scale)), arg), "sum", "sum"
        )
        digits = builtins.min(kind.precision + 10, MOST_DIGITS)
        return cast(total, pa.decimal128(digits, kind.scale), rules)
    total = scope.state(arg, "sum", "sum")
    if kind != LONG or not rules.ansi:
        return total

    def checked(exact: pa.Array, rough: pa.Array) -> pa.Array:
        if pc.greater(pc.abs(pc.subtract(exact.cast(DOUBLE, False), rough)), 2.0**63).true_count:
            raise ansi_error("bigint overflow in sum; cast to double or decimal")
        return exact

    return call(checked, total, scope.state(cast(arg, DOUBLE, rules), "sum", "sum"))


def _average(scope: Scope, arg: Bound) -> Bound:
    rules = scope.rules
    kind = (arg := operators.numeric(rules, arg)).type
    if not kinds.is_decimal(kind):
        arg = cast(arg, DOUBLE, rules)
    result = operators.calculation("/", rules, _sum(scope, arg), _count(scope, arg))
    if kinds.is_decimal(kind):
        sizes = (builtins.min(size + 4, MOST_DIGITS) for size in (kind.precision, kind.scale))
        return cast(result, pa.decimal128(*sizes), rules)
    return result


def _extreme(kernel: str, scope: Scope, arg: Bound) -> Bound:
    best = scope.state(call(sortable, arg), kernel, kernel)
    if kinds.is_float(kind := arg.type):
        return call(lambda bits: flip_negatives(bits).view(DOUBLE).cast(kind), best)
    return best


def _spread(lost: int, root: bool, scope: Scope, arg: Bound) -> Bound:
    def one_each(values: pa.Array) -> pa.Array:
        fields = [values.is_valid().cast(DOUBLE), values.fill_null(0), np.zeros(len(values))]
        return pa.StructArray.from_arrays(fields, ["count", "mean", "squares"])

    def finish(moments: pa.Array) -> pa.Array:
        number, _, squares = moments.flatten()
        freedom = pc.if_else(pc.greater(number, lost), pc.subtract(number, lost), None)
        return (pc.sqrt if root else pc.abs)(pc.divide(squares, freedom))

    values = call(one_each, cast(operators.numeric(scope.rules, arg), DOUBLE, scope.rules))
    return call(finish, scope.state(values, groups.moments, groups.moments))


def _collected(thin: Kernel, scope: Scope, arg: Bound) -> Bound:
    """A list of each group's values, of which `thin` keeps some."""
    return scope.state(arg, thin, lambda lists: thin(groups.flattened(lists))).never_null()


def _distinct(lists: pa.Array) -> pa.Array:
    return groups.without_repeats(groups.without_nulls(lists))


def _one(pick: Kernel, skip_nulls: bool, scope: Scope, arg: Bound) -> Bound:
    thin = (lambda lists: pick(groups.without_nulls(lists))) if skip_nulls else pick
    return call(partial(groups.item_at, places=0), _collected(thin, scope, arg)).maybe_null()


def first(col: ColumnOrName, ignorenulls: bool = False) -> Column:
    return _aggregate("first({})", partial(_one, groups.only_first, ignorenulls), col)


def last(col: ColumnOrName, ignorenulls: bool = False) -> Column:
    return _aggregate("last({})", partial(_one, groups.only_last, ignorenulls), col)


def _count_distinct(scope: Scope, *args: Bound) -> Bound:
    def together(*columns: pa.Array) -> pa.Array:
        absent = reduce(pc.or_, (column.is_null() for column in columns))
        return pa.StructArray.from_arrays(columns, ["_"] * len(columns), mask=absent)

    sets = _collected(_distinct, scope, call(together, *args) if args[1:] else args[0])
    return call(lambda lists: pc.list_value_length(lists).cast(LONG), sets)


def count_distinct(col: ColumnOrName, *cols: ColumnOrName) -> Column:
    return _aggregate("count(DISTINCT {})", _count_distinct, col, *cols)


def approx_count_distinct(col: ColumnOrName, rsd: float | None = None) -> Column:
    """The exact count."""
    return _aggregate("approx_count_distinct({})", _count_distinct, col)


def _quantile(share: float, between: bool, scope: Scope, arg: Bound) -> Bound:
    def finish(lists: pa.Array) -> pa.Array:
        lists, lengths = sorted_lists(lists), lengths_of(lists)
        if not between:
            return groups.item_at(lists, np.maximum(np.ceil(share * lengths).astype(int) - 1, 0))
        places = (near(share * (lengths - 1)).astype(int) for near in (np.floor, np.ceil))
        low, high = (pc.divide(groups.item_at(lists, at), 2.0) for at in places)
        return pc.add(low, high)

    arg = operators.numeric(scope.rules, arg)
    arg = cast(arg, DOUBLE, scope.rules) if between else arg
    return call(finish, _collected(groups.without_nulls, scope, arg)).maybe_null()


def percentile_approx(col: ColumnOrName, percentage: float, accuracy: int = 10000) -> Column:
    """The exact value of that rank."""
    if not isinstance(percentage, float | int) or not 0 <= percentage <= 1:
        raise AnalysisException(f"the percentage {percentage!r} is not one number from 0 to 1")
    spelling = f"percentile_approx({{}}, {percentage}, {accuracy})"
    return _aggregate(spelling, partial(_quantile, percentage, False), col)


sum, avg = _unary("sum", _sum), _unary("avg", _average)
min, max = _unary("min", partial(_extreme, "min")), _unary("max", partial(_extreme, "max"))
median = _unary("median", partial(_quantile, 0.5, True))
stddev, variance = (
    _unary("stddev", partial(_spread, 1, True)),
    _unary("variance", partial(_spread, 1, False)),
)
stddev_samp = _unary("stddev_samp", partial(_spread, 1, True))
stddev_pop = _unary("stddev_pop", partial(_spread, 0, True))
var_samp = _unary("var_samp", partial(_spread, 1, False))
var_pop = _unary("var_pop", partial(_spread, 0, False))
collect_list = _unary("collect_list", partial(_collected, groups.without_nulls))
collect_set = _unary("collect_set", partial(_collected, _distinct))
