"""Spark's casts. A value that does not fit is an error, or without ANSI rules null or wrapped."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from hibana.errors import AnalysisException
from hibana.sql._compute import kinds
from hibana.sql._compute.arrays import items_of, relisted, struct_of
from hibana.sql._compute.parsing import parse
from hibana.sql._compute.rules import Rules
from hibana.sql._compute.text import to_text

_MICROS = 1_000_000


def cast(values: pa.Array, kind: pa.DataType, rules: Rules, trying: bool = False) -> pa.Array:
    """With `trying`, a value that does not fit is null whatever the rules."""
    source = values.type
    if source == kind:
        return values
    if source == kinds.NULL:
        return pa.nulls(len(values), kind)
    if kind == kinds.STRING:
        return to_text(values, rules)
    if kinds.is_nested(source) or kinds.is_nested(kind):
        return _cast_nested(values, kind, rules, trying)
    exact = rules.ansi or trying
    result = _convert(values, kind, rules, exact)
    if rules.ansi and not trying and result.null_count > values.null_count:
        problem = f"the value {{}} cannot be cast to {kinds.name_of(kind)}; use try_cast"
        rules.without(values, pc.and_(result.is_null(), values.is_valid()), problem)
    return result


def _impossible(source: pa.DataType, kind: pa.DataType) -> AnalysisException:
    return AnalysisException(f"cannot cast {kinds.name_of(source)} to {kinds.name_of(kind)}")


def _cast_nested(values: pa.Array, kind: pa.DataType, rules: Rules, trying: bool) -> pa.Array:
    source = values.type
    if source.id != kind.id or source.num_fields != kind.num_fields:
        raise _impossible(source, kind)
    if kinds.is_struct(kind):
        pairs = zip(values.flatten(), kind, strict=True)
        return struct_of([cast(x, to.type, rules, trying) for x, to in pairs], kind.names, values)
    lists = relisted(values, cast(items_of(values), kind.field(0).type, rules, trying))
    if kinds.is_list(kind):
        return lists
    return pa.MapArray.from_arrays(lists.offsets, *lists.values.flatten(), mask=values.is_null())


def _convert(values: pa.Array, kind: pa.DataType, rules: Rules, exact: bool) -> pa.Array:
    source = values.type
    if source == kinds.STRING:
        if kinds.is_integer(kind) and not exact:
            values = pc.replace_substring_regex(values, r"^\s*([+-]?)(\d*)\.\d*\s*$", r"\10\2")
        return parse(values, kind, rules)
    if kinds.is_time(source) and kinds.is_time(kind):
        wall_times = rules.wall_time(values)
        return rules.instant(wall_times) if kind == kinds.TIMESTAMP else wall_times.cast(kind)
    if source == kinds.TIMESTAMP and kinds.is_number(kind):
        if kinds.is_integer(kind):
            seconds = pc.floor_temporal(values, unit="second").cast(kinds.LONG)
            return _convert(pc.divide(seconds, _MICROS), kind, rules, exact=True)
        micros = values.cast(kinds.LONG).cast(kinds.DOUBLE, safe=False)
        return _convert(pc.divide(micros, _MICROS), kind, rules, exact)
    if source == kinds.BOOLEAN and kinds.is_number(kind):
        return _convert(values.cast(pa.int8()), kind, rules, exact)
    if not kinds.is_number(source):
        raise _impossible(source, kind)
    if kind == kinds.TIMESTAMP:
        wide = values.cast(kinds.DOUBLE, safe=False)
        micros = _to_integer(pc.multiply(wide, _MICROS), kinds.LONG, exact=True)
        return micros.cast(kind)
    if kind == kinds.BOOLEAN:
        return pc.not_equal(values, pa.scalar(0, source))
    if kinds.is_float(kind):
        # Through text, as Arrow's cast of a decimal can miss the nearest double.
        return (values.cast(kinds.STRING) if kinds.is_decimal(source) else values).cast(kind, False)
    if kinds.is_integer(kind):
        return _to_integer(values, kind, exact)
    if kinds.is_decimal(kind):
        with suppress(pa.ArrowInvalid):  # Arrow neither rounds nor skips what does not fit.
            if not kinds.is_float(source):
                return values.cast(kind)
        return parse(values.cast(kinds.STRING), kind, rules)
    raise _impossible(source, kind)


def _to_integer(values: pa.Array, kind: pa.DataType, exact: bool) -> pa.Array:
    source = values.type
    if kinds.is_integer(source) and (source.bit_width <= kind.bit_width or not exact):
        return values.cast(kind, safe=False)
    if kinds.is_float(source):
        values = pc.trunc(values.cast(kinds.DOUBLE))
        # Java's conversion goes to an int or a long, and stops at its ends.
        wide = kind if exact or kind == kinds.LONG else kinds.INT
        limit = 2.0 ** (wide.bit_width - 1)
        high, low = pc.greater_equal(values, limit), pc.less(values, -limit)
        whole = pc.if_else(pc.is_nan(values), None if exact else 0.0, values).cast(wide, safe=False)
        ends = [None, None] if exact else [int(limit) - 1, -int(limit)]
        if exact and kind == kinds.LONG:  # the greatest long rounds to this double
            whole = pc.if_else(pc.equal(values, limit), int(limit) - 1, whole)
            high = pc.greater(values, limit)
        top, bottom = (pa.scalar(end, wide) for end in ends)
        return pc.if_else(high, top, pc.if_else(low, bottom, whole)).cast(kind, safe=False)
    whole = values.cast(kind, safe=False)
    if not exact:
        return whole
    if kinds.is_decimal(source):
        values = values.cast(pa.decimal128(kinds.MOST_DIGITS), safe=False)
    return pc.if_else(pc.equal(whole.cast(values.type), values), whole, None)
