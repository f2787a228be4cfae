"""Arithmetic and comparisons on operands that have been brought to fitting types."""

import decimal
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from hibana.sql._compute import keys, kinds
from hibana.sql._compute.arrays import each
from hibana.sql._compute.casts import cast
from hibana.sql._compute.rules import Rules, ansi_error

_KERNELS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder"}
_COMPARISONS = {
    "=": "equal",
    "<": "less",
    "<=": "less_equal",
    ">": "greater",
    ">=": "greater_equal",
}
type Operand = pa.Array | pa.Scalar


def checked(kernel: str, rules: Rules, *operands: Operand) -> pa.Array:
    """A kernel that overflows as the rules say."""
    if not rules.ansi or not kinds.is_integer(operands[0].type):
        return pc.call_function(kernel, operands)
    try:
        return pc.call_function(f"{kernel}_checked", operands)
    except pa.ArrowInvalid:
        kind = kinds.name_of(operands[0].type)
        raise ansi_error(f"{kind} overflow in {kernel}; cast to a wider type") from None


def calculate(sign: str, rules: Rules, a: Operand, b: Operand) -> pa.Array:
    if sign in "/%":
        if isinstance(b, pa.Scalar):
            b = pa.repeat(b, len(a))
        by_zero = pc.and_(pc.equal(b, pa.scalar(0, b.type)), pc.is_valid(a))
        b = rules.without(b, by_zero, "division by zero; use try_divide or when")
    if kinds.is_decimal(a.type):
        return _on_decimals(sign, rules, a, b)
    return pc.remainder(a, b) if sign == "%" else checked(_KERNELS[sign], rules, a, b)


def _on_decimals(sign: str, rules: Rules, a: Operand, b: Operand) -> pa.Array:
    """Arrow's types for these results differ from Spark's, and stop at 76 digits."""
    (p, s), (q, t) = ((x.type.precision, x.type.scale) for x in (a, b))
    context = decimal.Context(prec=4 * kinds.MOST_DIGITS)
    whole, scale = {
        "*": (p - s + q - t + 1, s + t),
        "/": (p - s + t, max(6, s + q + 1)),
        "%": (min(p - s, q - t), max(s, t)),
    }.get(sign, (max(p - s, q - t) + 1, max(s, t)))
    if whole + scale <= kinds.MOST_DIGITS and sign in "+-*":
        return pc.call_function(_KERNELS[sign], [a, b])
    if whole + scale > kinds.MOST_DIGITS:
        scale = max(kinds.MOST_DIGITS - whole, min(scale, 6))
    kind = pa.decimal128(min(whole + scale, kinds.MOST_DIGITS), scale)
    rows = len(b if isinstance(a, pa.Scalar) else a)
    a, b = (pa.repeat(x, rows) if isinstance(x, pa.Scalar) else x for x in (a, b))
    operation: Callable[..., decimal.Decimal] = getattr(context, _KERNELS[sign])
    return cast(each(lambda x, y: str(operation(x, y)), kinds.STRING, a, b), kind, rules)


def compare(sign: str, a: Operand, b: Operand) -> pa.Array:
    if kinds.is_nested(a.type) or a.type == kinds.NULL:
        a, b = map(keys.groupable if sign == "=" else keys.sortable, (a, b))
    result = pc.call_function(_COMPARISONS[sign], [a, b])
    if not kinds.is_float(a.type):
        return result
    nans = [pc.is_nan(a), pc.is_nan(b)]
    either = pc.or_(*nans)
    if not either.true_count:
        return result
    return pc.if_else(either, pc.call_function(_COMPARISONS[sign], nans), result)
