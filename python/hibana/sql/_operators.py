"""Spark's typing of operators and conditions: which casts their operands get, and what is null."""

import datetime
import decimal
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hibana.errors import AnalysisException
from hibana.sql._compute import arithmetic, kinds, objects
from hibana.sql._compute.bound import Bound, call, cast, constant, reads_of, where
from hibana.sql._compute.keys import groupable
from hibana.sql._compute.rules import Rules
from hibana.sql._compute.text import to_text
from hibana.sql._unsupported import unsupported


def literal(value: Any) -> tuple[pa.Scalar, str]:
    """A value, and how Spark prints it."""
    kind = objects.infer([value], "lit")
    if isinstance(value, np.generic):
        kind, value = kinds.held_as(pa.from_numpy_dtype(value.dtype), "lit"), value.item()
    elif kind == kinds.LONG and -(2**31) <= value < 2**31:
        kind = kinds.INT
    elif isinstance(value, decimal.Decimal):
        kind = pa.scalar(decimal.Decimal(f"{value:f}")).type
    elif kinds.is_nested(kind):
        raise TypeError(f"a {type(value).__name__} is neither a column nor a plain value")
    array = objects.to_array([value], kind, "lit")
    if isinstance(value, datetime.date):
        return array[0], f"{kinds.name_of(kind).upper()} '{value}'"
    return array[0], to_text(array, Rules()).fill_null("NULL")[0].as_py()


def alike(rules: Rules, args: Sequence[Bound]) -> list[Bound]:
    kind = reduce(partial(kinds.common, ansi=rules.ansi), (arg.type for arg in args))
    return [cast(arg, kind, rules) for arg in args]


def numeric(rules: Rules, arg: Bound) -> Bound:
    if arg.type in (kinds.STRING, kinds.NULL):
        return cast(arg, kinds.DOUBLE, rules).maybe_null()
    if not kinds.is_number(arg.type):
        raise AnalysisException(f"{arg.text} is {kinds.name_of(arg.type)}, not a number")
    return arg


def boolean(rules: Rules, arg: Bound) -> Bound:
    if arg.type not in (kinds.BOOLEAN, kinds.NULL):
        raise AnalysisException(f"{arg.text} is {kinds.name_of(arg.type)}, not a condition")
    return cast(arg, kinds.BOOLEAN, rules)


def add_days(sign: str, rules: Rules, dates: Bound, days: Bound) -> Bound:
    def moved(dates: pa.Array, days: pa.Array) -> pa.Array:
        return arithmetic.calculate(sign, rules, dates.view(kinds.INT), days).view(kinds.DATE)

    return call(moved, cast(dates, kinds.DATE, rules), cast(days, kinds.INT, rules))


def calculation(sign: str, rules: Rules, a: Bound, b: Bound) -> Bound:
    if sign in "+-" and a.type == kinds.DATE and kinds.is_integer(b.type):
        return add_days(sign, rules, a, b)
    if kinds.is_time(a.type) or kinds.is_time(b.type):
        raise unsupported(f"{sign} on dates and times", "use datediff, date_add or unix_timestamp")
    if not (rules.ansi and sign != "/"):
        a, b = (numeric(rules, x) if x.type == kinds.STRING else x for x in (a, b))
    kind = kinds.common(a.type, b.type, rules.ansi)
    if kinds.is_decimal(kind):
        a, b = (cast(x, _decimal_for(x, kind), rules) for x in (a, b))
    else:
        if sign == "/" or kind == kinds.NULL:
            a, b, kind = numeric(rules, a), numeric(rules, b), kinds.DOUBLE
        if not kinds.is_number(kind):
            raise AnalysisException(f"{sign} needs numbers, not {kinds.name_of(kind)}")
        a, b = cast(a, kind, rules), cast(b, kind, rules)
    result = call(partial(arithmetic.calculate, sign, rules), a, b, scalars=True)
    return result.maybe_null() if sign in "/%" else result


def _decimal_for(arg: Bound, otherwise: pa.DataType) -> pa.DataType:
    if arg.type == kinds.NULL:
        return otherwise
    if kinds.is_integer(arg.type) and arg.constant is not None and arg.constant.is_valid:
        return pa.decimal128(len(str(abs(arg.constant.as_py()))))
    return kinds.as_decimal(arg.type)


def comparable(rules: Rules, a: Bound, b: Bound) -> list[Bound]:
    if not rules.ansi and (a.type == kinds.STRING) != (b.type == kinds.STRING):
        kind = a.type if b.type == kinds.STRING else b.type
        if kind != kinds.NULL:
            return [
                cast(x, kinds.DOUBLE if kinds.is_decimal(kind) else kind, rules) for x in (a, b)
            ]
    return alike(rules, [a, b])


def comparison(sign: str, rules: Rules, a: Bound, b: Bound) -> Bound:
    a, b = comparable(rules, a, b)
    if sign == "<=>":
        return call(_same, a, b).never_null()
    flat = not kinds.is_nested(a.type) and a.type != kinds.NULL
    return call(partial(arithmetic.compare, sign), a, b, scalars=flat)


def _same(a: pa.Array, b: pa.Array) -> pa.Array:
    return pc.coalesce(arithmetic.compare("=", a, b), pc.and_(a.is_null(), b.is_null()))


def connective(word: str, rules: Rules, a: Bound, b: Bound) -> Bound:
    a, b = boolean(rules, a), boolean(rules, b)
    kernel, settled = (pc.and_kleene, False) if word == "AND" else (pc.or_kleene, True)

    def compute(batch: pa.RecordBatch) -> pa.Array:
        first = a.compute(batch)
        undecided = pc.xor(first, settled).fill_null(True)
        return kernel(first, where(undecided, b, batch))

    return Bound(kinds.BOOLEAN, compute, reads_of([a, b]), a.nullable or b.nullable)


def membership(rules: Rules, *args: Bound) -> Bound:
    value, *options = alike(rules, args)
    if any(option.constant is None for option in options):
        tests = [comparison("=", rules, value, option) for option in options]
        return reduce(partial(connective, "OR", rules), tests)
    known = groupable(pa.array([option.constant for option in options], value.type))

    def is_in(values: pa.Array) -> pa.Array:
        found = pc.is_in(groupable(values), known)
        if not len(known) and rules.ansi:
            return found
        return pc.if_else(
            values.is_null() if not known.null_count else _unsure(values, found), None, found
        )

    result = call(is_in, value)
    return result.maybe_null() if known.null_count else result


def _unsure(values: pa.Array, found: pa.Array) -> pa.Array:
    return pc.or_(values.is_null(), pc.invert(found))


def choice(rules: Rules, *args: Bound) -> Bound:
    """CASE, of conditions and values by turns and then perhaps the value for all other rows."""
    if len(args) % 2 == 0:
        args = (*args, constant(pa.scalar(None)))
    tests = [boolean(rules, test) for test in args[:-1:2]]
    *values, otherwise = alike(rules, [*args[1::2], args[-1]])

    def compute(batch: pa.RecordBatch) -> pa.Array:
        left, taken, results = pa.repeat(True, len(batch)), [], []
        for test, value in zip(tests, values, strict=True):
            taken.append(pc.and_(left, where(left, test, batch).fill_null(False)))
            results.append(where(taken[-1], value, batch))
            left = pc.and_not(left, taken[-1])
        return pc.case_when(pc.make_struct(*taken), *results, where(left, otherwise, batch))

    nullable = any(value.nullable for value in (*values, otherwise))
    return Bound(otherwise.type, compute, reads_of(args), nullable)


def first_present(rules: Rules, *args: Bound) -> Bound:
    first, *others = alike(rules, args)

    def compute(batch: pa.RecordBatch) -> pa.Array:
        values = first.compute(batch)
        for other in others:
            missing = values.is_null()
            values = pc.if_else(missing, where(missing, other, batch), values)
        return values

    return Bound(first.type, compute, reads_of(args), all(arg.nullable for arg in args))
