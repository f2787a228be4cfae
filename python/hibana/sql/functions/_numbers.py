"""Functions of numbers."""

import decimal
import math
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from hibana.sql import _operators as operators
from hibana.sql._compute import arithmetic, casts, kinds
from hibana.sql._compute.arrays import each
from hibana.sql._compute.bound import Bound, Kernel, call
from hibana.sql._compute.rules import Rules
from hibana.sql.column import Column, ColumnOrName
from hibana.sql.functions._building import Unary, column_or_value, function, on, unary


def _real(name: str, kernel: Kernel) -> Unary:
    return unary(name, on(kinds.DOUBLE, kernel, nullable=True))


def _above(least: float, kernel: Kernel) -> Kernel:
    return lambda x: kernel(pc.if_else(pc.less_equal(x, least), None, x))


sqrt, exp, expm1 = _real("SQRT", pc.sqrt), _real("EXP", pc.exp), _real("EXPM1", pc.expm1)
sin, cos, tan = _real("SIN", pc.sin), _real("COS", pc.cos), _real("TAN", pc.tan)
asin, acos, atan = _real("ASIN", pc.asin), _real("ACOS", pc.acos), _real("ATAN", pc.atan)
sinh, cosh, tanh = _real("SINH", pc.sinh), _real("COSH", pc.cosh), _real("TANH", pc.tanh)
ln, log1p = _real("ln", _above(0, pc.ln)), _real("LOG1P", _above(-1, pc.log1p))
log2, log10 = _real("LOG2", _above(0, pc.log2)), _real("LOG10", _above(0, pc.log10))
signum = _real("SIGNUM", pc.sign)
degrees = _real("DEGREES", lambda x: pc.multiply(x, 180 / math.pi))
radians = _real("RADIANS", lambda x: pc.multiply(x, math.pi / 180))


def log(arg1: ColumnOrName | float, arg2: ColumnOrName | None = None) -> Column:
    """The natural logarithm, or that of `arg2` to the base `arg1`."""
    if arg2 is None:
        return ln(column_or_value(arg1))
    natural = _above(0, pc.ln)
    build = on(kinds.DOUBLE, lambda base, x: pc.divide(natural(x), natural(base)), nullable=True)
    return function("LOG", build, column_or_value(arg1), arg2)


def pow(col1: ColumnOrName | float, col2: ColumnOrName | float) -> Column:
    return column_or_value(col1) ** column_or_value(col2)


def atan2(col1: ColumnOrName | float, col2: ColumnOrName | float) -> Column:
    build = on(kinds.DOUBLE, lambda y, x: pc.atan2(pc.add(y, 0.0), pc.add(x, 0.0)))
    return function("ATAN2", build, column_or_value(col1), column_or_value(col2))


def abs(col: ColumnOrName) -> Column:
    def build(rules: Rules, arg: Bound) -> Bound:
        return call(partial(arithmetic.checked, "abs", rules), operators.numeric(rules, arg))

    return function("abs", build, col)


def try_divide(left: ColumnOrName, right: ColumnOrName) -> Column:
    def build(rules: Rules, *args: Bound) -> Bound:
        numbers = (operators.numeric(rules, arg) for arg in args)
        return operators.calculation("/", replace(rules, ansi=False), *numbers)

    return function("try_divide", build, left, right)


def _whole(kernel: Kernel, rules: Rules, arg: Bound) -> Bound:
    def whole(values: pa.Array) -> pa.Array:
        if kinds.is_decimal(kind := values.type):
            digits = kind.precision - kind.scale + (kind.scale > 0)
            return kernel(values.cast(pa.decimal256(kind.precision + 1, kind.scale))).cast(
                pa.decimal128(digits)
            )
        rounded = kernel(values) if kinds.is_float(kind) else values
        return casts.cast(rounded, kinds.LONG, rules)

    return call(whole, operators.numeric(rules, arg)).maybe_null()


floor, ceil = unary("FLOOR", partial(_whole, pc.floor)), unary("CEIL", partial(_whole, pc.ceil))


def round(col: ColumnOrName, scale: int = 0) -> Column:
    """Halves go away from zero."""
    return function("round", partial(_round, scale, False), col, shown=[scale])


def bround(col: ColumnOrName, scale: int = 0) -> Column:
    """Halves go to the even digit."""
    return function("bround", partial(_round, scale, True), col, shown=[scale])


def _round(scale: int, even: bool, rules: Rules, arg: Bound) -> Bound:
    return call(partial(_rounded, scale, even), operators.numeric(rules, arg)).maybe_null()


def _rounded(scale: int, even: bool, values: pa.Array) -> pa.Array:
    kind, mode = values.type, "half_to_even" if even else "half_towards_infinity"
    if kinds.is_integer(kind):
        return pc.round(values, scale, mode)
    if kinds.is_decimal(kind):
        whole, places = kind.precision - kind.scale + 1, min(kind.scale, max(scale, 0))
        rounded = pc.round(values.cast(pa.decimal256(76, kind.scale)), scale, mode)
        return rounded.cast(pa.decimal128(min(max(whole, 1 - scale) + places, 38), places))
    # Spark rounds the shortest decimal of a double, so 1.005 goes up though it lies below the half.
    wide = values.cast(kinds.DOUBLE)
    scaled = pc.abs(pc.multiply(wide, 10.0**scale))
    margin = pc.abs(pc.subtract(pc.subtract(scaled, pc.floor(scaled)), 0.5))
    clear = pc.and_(pc.greater(margin, pc.multiply(scaled, 1e-15)), -22 <= scale <= 22)
    close = pc.and_not(pc.is_finite(wide), clear).fill_null(False)
    context = decimal.Context(1000, decimal.ROUND_HALF_EVEN if even else decimal.ROUND_HALF_UP)
    unit = decimal.Decimal(1).scaleb(-scale)

    def exactly(number: Any) -> float:
        return float(context.quantize(decimal.Decimal(repr(number)), unit))

    rough = pc.round(pc.if_else(close, None, wide), scale, mode)
    exact = each(exactly, kinds.DOUBLE, wide.filter(close))
    return pc.add(pc.replace_with_mask(rough, close, exact), 0.0).cast(kind)
