"""Values as text, spelt as Spark spells them in casts, `show`, CSV and JSON."""

import base64
import json
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

from hibana.sql._compute import kinds
from hibana.sql._compute.arrays import each, holds_any, items_of, joined, relisted
from hibana.sql._compute.kinds import STRING
from hibana.sql._compute.rules import Rules

_NEEDS_ESCAPE = bytes(range(32)) + b'"\\'
_PROBED_ROWS = 4096
"""Where these show many repeats, as prices and ratings do, each number is spelt only once."""


def to_text(values: pa.Array, rules: Rules, shown: bool = False) -> pa.Array:
    kind = values.type

    def inner(items: pa.Array) -> pa.Array:
        return to_text(items, rules, shown).fill_null("NULL" if shown else "null")

    if kinds.is_float(kind):
        if len(values) > _PROBED_ROWS and len(values[:_PROBED_ROWS].unique()) < _PROBED_ROWS // 2:
            coded = values.view(
                kinds.LONG if kind == kinds.DOUBLE else kinds.INT
            ).dictionary_encode()
            return _float_text(coded.dictionary.view(kind)).take(coded.indices)
        return _float_text(values)
    if kinds.is_decimal(kind) and kind.scale > 6:
        return each("{:f}".format, STRING, values)
    if pa.types.is_timestamp(kind):
        return pc.replace_substring_regex(rules.wall_time(values).cast(STRING), r"\.?0*$", "")
    if kind == kinds.BINARY:
        if shown:
            return each(lambda data: f"[{data.hex(' ').upper()}]", STRING, values)
        return each(lambda data: data.decode(errors="replace"), STRING, values)
    if kinds.is_list(kind):
        return _enclosed("[]", ", ", values, inner(items_of(values)))
    if kinds.is_map(kind):
        keys, items = map(inner, items_of(values).flatten())
        return _enclosed("{}", ", ", values, joined(keys, " -> ", items))
    if kinds.is_struct(kind):
        fields = pc.binary_join_element_wise(*map(inner, values.flatten()), ", ")
        return pc.if_else(values.is_valid(), joined("{", fields, "}"), None)
    return values.cast(STRING)


def to_file_text(values: pa.Array, rules: Rules) -> pa.Array:
    """Timestamps are in ISO 8601, with milliseconds or, where needed, microseconds."""
    if not pa.types.is_timestamp(values.type):
        return to_text(values, rules)
    text = pc.replace_substring(rules.wall_time(values).cast(STRING), " ", "T")
    text = pc.replace_substring_regex(text, "000$", "")
    if values.type == kinds.WALL_TIME:
        return text
    if rules.zone == "UTC":
        return joined(text, "Z")
    offset = pc.strftime(values.cast(pa.timestamp("us", rules.zone)), "%Ez")
    return joined(text, pc.replace_substring(offset, "+00:00", "Z"))


def to_json(values: pa.Array, rules: Rules, omit_nulls: bool = True) -> pa.Array:
    kind = values.type

    def inner(items: pa.Array) -> pa.Array:
        return to_json(items, rules, omit_nulls).fill_null("null")

    if kinds.is_struct(kind):
        texts = [
            to_json(field, rules) if omit_nulls else inner(field) for field in values.flatten()
        ]
        return _object(values, texts)
    if kinds.is_list(kind):
        return _enclosed("[]", ",", values, inner(items_of(values)))
    if kinds.is_map(kind):
        keys, items = items_of(values).flatten()
        return _enclosed("{}", ",", values, joined(inner(to_text(keys, rules)), ":", inner(items)))
    if kind == kinds.BINARY:
        return each(lambda data: f'"{base64.b64encode(data).decode()}"', STRING, values)
    text = to_file_text(values, rules)
    if kinds.is_float(kind):
        finite = pc.is_finite(values)
        return pc.if_else(finite, text, joined('"', text, '"')) if finite.false_count else text
    if kind != STRING and not kinds.is_time(kind):
        return text
    quoted = joined('"', text, '"')
    if not holds_any(text, _NEEDS_ESCAPE):
        return quoted
    odd = pc.match_substring_regex(text, r'[\x00-\x1f"\\]').fill_null(False)
    return pc.replace_with_mask(quoted, odd, each(_quoted, STRING, text.filter(odd)))


def _object(structs: pa.Array, texts: list[pa.Array]) -> pa.Array:
    """Leaves out the members whose text is null."""
    pieces: list[pa.Array | str] = []
    for name, text in zip(structs.type.names, texts, strict=True):
        label = f",{_quoted(name)}:"
        pieces += [joined(label, text).fill_null("")] if text.null_count else [label, text]
    opening = pc.if_else(structs.is_valid(), "{", None)
    if pieces and isinstance(pieces[0], str):
        return joined(opening, pieces[0][1:], *pieces[1:], "}")
    return joined(opening, pc.ascii_ltrim(joined("", *pieces), ","), "}")


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _enclosed(brackets: str, separator: str, lists: pa.Array, texts: pa.Array) -> pa.Array:
    return joined(brackets[0], pc.binary_join(relisted(lists, texts), separator), brackets[1])


def _float_text(values: pa.Array) -> pa.Array:
    """Arrow finds the shortest digits. Java writes them plainly only from 0.001 up to 1.0E7."""
    text, size = values.cast(STRING), pc.abs(values)
    if (whole := pc.equal(pc.trunc(values), values)).true_count:
        text = joined(text, pc.if_else(whole, ".0", ""))
    plain = pc.or_(pc.and_(pc.greater_equal(size, 1e-3), pc.less(size, 1e7)), pc.equal(size, 0))
    odd = pc.invert(plain).fill_null(False)
    if not odd.true_count:
        return text
    return pc.replace_with_mask(
        text, odd, each(_scientific, STRING, values.filter(odd).cast(STRING))
    )


def _scientific(text: str) -> str:
    number = Decimal(text)
    if not number.is_finite():
        return str(number)
    digits, exponent = f"{number.normalize():E}".split("E")
    return f"{digits}{'' if '.' in digits else '.0'}E{int(exponent)}"
