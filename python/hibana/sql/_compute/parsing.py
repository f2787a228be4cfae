"""Text as values. What does not parse becomes null, and the caller decides if that is an error."""

import decimal
from collections.abc import Callable
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from hibana.sql._compute import kinds
from hibana.sql._compute.arrays import each, holds_any, joined, matching
from hibana.sql._compute.rules import Rules

FINITE = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_BLANKS = "".join(map(chr, range(33)))
_MOMENT = (
    r"^(?P<year>\d{4})(?:-(?P<month>\d\d?)(?:-(?P<day>\d\d?)(?:[ T](?:(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:\.(?P<fraction>\d*))?"
    r" ?(?P<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?)?)?)?)?)?$"
)
_TRUE, _FALSE = ("t", "true", "y", "yes", "1"), ("f", "false", "n", "no", "0")


def parse(texts: pa.Array, kind: pa.DataType, rules: Rules) -> pa.Array:
    if kind in (kinds.STRING, kinds.BINARY):
        return texts.cast(kind)
    # Arrow alone is right for all that it accepts, except for hexadecimal and `nan(...)`.
    if (kinds.is_number(kind) or kind == kinds.DATE) and not holds_any(texts, b"xX("):
        with suppress(pa.ArrowInvalid):
            return texts.cast(kind)
    texts = pc.ascii_trim(texts, _BLANKS)
    if kinds.is_integer(kind):
        whole = pc.ascii_ltrim(matching(texts, r"[+-]?0*\d{1,19}"), "+").cast(pa.decimal128(38))
        limit = decimal.Decimal(2 ** (kind.bit_width - 1))
        fits = pc.and_(pc.greater_equal(whole, -limit), pc.less(whole, limit))
        return pc.if_else(fits, whole, None).cast(kind)
    if kinds.is_float(kind):
        numbers = matching(texts, rf"{FINITE}[dDfF]?|(?i:[+-]?inf(inity)?|nan)")
        return pc.replace_substring_regex(numbers, r"([\d.])[dDfF]$", r"\1").cast(kind)
    if kinds.is_decimal(kind):
        return each(_rounding_to(kind), kind, matching(texts, FINITE))
    if kind == kinds.BOOLEAN:
        words = pc.ascii_lower(texts)
        return pc.less(pc.index_in(words, pa.array(_TRUE + _FALSE)), len(_TRUE))
    return _moments(texts, kind, rules) if kinds.is_time(kind) else pa.nulls(len(texts), kind)


def _rounding_to(kind: pa.DataType) -> Callable[[str], decimal.Decimal | None]:
    context = decimal.Context(kind.precision, decimal.ROUND_HALF_UP, traps=[])
    unit = decimal.Decimal(1).scaleb(-kind.scale)

    def rounded(text: str) -> decimal.Decimal | None:
        number = context.quantize(decimal.Decimal(text, context), unit)
        return number if number.is_finite() else None

    return rounded


def _moments(texts: pa.Array, kind: pa.DataType, rules: Rules) -> pa.Array:
    if kind != kinds.DATE:
        with suppress(pa.ArrowInvalid):
            plain = texts.cast(kinds.WALL_TIME)
            return rules.instant(plain) if kind == kinds.TIMESTAMP else plain
        with suppress(pa.ArrowInvalid):
            if kind == kinds.TIMESTAMP:
                return texts.cast(kind)
    year, month, day, *clock, fraction, zone = pc.extract_regex(texts, _MOMENT).flatten()
    month, day = (pc.if_else(pc.equal(part, ""), "1", part) for part in (month, day))
    month, day, hour, minute, second = (pc.ascii_lpad(x, 2, "0") for x in (month, day, *clock))
    spelt = joined(year, "-", month, "-", day, " ", hour, ":", minute, ":", second)
    seconds = pc.strptime(spelt, "%Y-%m-%d %H:%M:%S", "s", error_is_null=True)
    # strptime takes 30 February for a day in March.
    real = pc.if_else(pc.equal(seconds.cast(kinds.STRING), spelt), spelt, None)
    micros = pc.utf8_slice_codeunits(pc.ascii_rpad(fraction, 6, "0"), 0, 6)
    full = joined(real, ".", micros)
    wall_times = full.cast(kinds.WALL_TIME)
    if kind != kinds.TIMESTAMP:
        return wall_times.cast(kind)
    offset = pc.replace_substring_regex(
        matching(zone, r"[ZUG].*|.[01]\d(:?[0-5]\d)?"), "^[UG].*", "Z"
    )
    return pc.if_else(
        pc.equal(zone, ""), rules.instant(wall_times), joined(full, offset).cast(kind)
    )
