"""Functions of text. Regular expressions are RE2's."""

import re
from collections.abc import Callable
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from hibana.errors import AnalysisException
from hibana.sql import _elements as elements
from hibana.sql import _operators as operators
from hibana.sql._compute import kinds
from hibana.sql._compute.arrays import each, joined
from hibana.sql._compute.bound import Bound, Kernel, call, cast
from hibana.sql._compute.groups import without_nulls
from hibana.sql._compute.kinds import STRING
from hibana.sql._compute.rules import Rules
from hibana.sql._unsupported import unsupported
from hibana.sql.column import Column, ColumnOrName, listed, value_of
from hibana.sql.functions._building import column_or_value, function, on, unary
from hibana.sql.functions._collections import concatenated


def _recased(ascii_kernel: Kernel, python: Callable[[str], str], texts: pa.Array) -> pa.Array:
    """Arrow maps letters one to one, where Unicode makes `SS` of `ß`."""
    others = pc.invert(pc.string_is_ascii(texts)).fill_null(False)
    return pc.replace_with_mask(
        ascii_kernel(texts), others, each(python, STRING, texts.filter(others))
    )


def _capitalised(text: str) -> str:
    return " ".join(word.capitalize() for word in text.split(" "))


def _length(rules: Rules, arg: Bound) -> Bound:
    if arg.type == kinds.BINARY:
        return call(pc.binary_length, arg)
    return on(STRING, pc.utf8_length)(rules, arg)


upper = unary("upper", on(STRING, partial(_recased, pc.ascii_upper, str.upper)))
lower = unary("lower", on(STRING, partial(_recased, pc.ascii_lower, str.lower)))
initcap = unary("initcap", on(STRING, partial(each, _capitalised, STRING)))
length = unary("length", _length)
trim = unary("trim", on(STRING, partial(pc.ascii_trim, characters=" ")))
ltrim = unary("ltrim", on(STRING, partial(pc.ascii_ltrim, characters=" ")))
rtrim = unary("rtrim", on(STRING, partial(pc.ascii_rtrim, characters=" ")))


def reverse(col: ColumnOrName) -> Column:
    def build(rules: Rules, arg: Bound) -> Bound:
        if kinds.is_nested(arg.type):
            raise unsupported("reverse of an array")
        return on(STRING, pc.utf8_reverse)(rules, arg)

    return function("reverse", build, col)


def substring(str: ColumnOrName, pos: ColumnOrName | int, len: ColumnOrName | int) -> Column:
    return function("substring", elements.substring, str, *map(column_or_value, (pos, len)))


def concat(*cols: ColumnOrName) -> Column:
    def build(rules: Rules, *args: Bound) -> Bound:
        if all(arg.type == kinds.BINARY for arg in args):
            return call(lambda *parts: pc.binary_join_element_wise(*parts, b""), *args)
        if kinds.is_list(args[0].type):
            return call(concatenated, *operators.alike(rules, args))
        return on(STRING, joined)(rules, *args)

    return function("concat", build, *listed(cols))


def concat_ws(sep: str, *cols: ColumnOrName) -> Column:
    def piece(values: pa.Array) -> pa.Array:
        if kinds.is_list(values.type):
            values = without_nulls(values)
            values = pc.if_else(pc.equal(pc.list_value_length(values), 0), None, values)
            values = pc.binary_join(values, sep)
        return joined(sep, values).fill_null("")

    def build(rules: Rules, _: Bound, *args: Bound) -> Bound:
        texts = [
            cast(x, pa.list_(STRING) if kinds.is_list(x.type) else STRING, rules) for x in args
        ]
        whole = call(lambda *xs: pc.utf8_slice_codeunits(joined(*map(piece, xs)), len(sep)), *texts)
        return whole.never_null()

    return function("concat_ws", build, Column(value_of(sep)), *listed(cols))


def _padded(name: str, col: ColumnOrName, width: int, pad: str) -> Column:
    def padded(texts: pa.Array) -> pa.Array:
        texts = pc.utf8_slice_codeunits(texts, 0, max(width, 0))
        if len(pad) == 1:
            return pc.call_function(f"utf8_{name}", [texts], pc.PadOptions(max(width, 0), pad))
        filler = each(lambda n: (pad * width)[: width - n], STRING, pc.utf8_length(texts))
        return joined(filler, texts) if name == "lpad" else joined(texts, filler)

    def build(rules: Rules, arg: Bound) -> Bound:
        if arg.type == kinds.BINARY:
            raise unsupported(f"{name} of binary values")
        return on(STRING, padded)(rules, arg)

    return function(name, build, col, shown=[width, pad])


def lpad(col: ColumnOrName, len: int, pad: str) -> Column:
    return _padded("lpad", col, len, pad)


def rpad(col: ColumnOrName, len: int, pad: str) -> Column:
    return _padded("rpad", col, len, pad)


def instr(str: ColumnOrName, substr: str) -> Column:
    build = on(STRING, partial(each, lambda text: text.find(substr) + 1, kinds.INT))
    return function("instr", build, str, shown=[substr])


def format_number(col: ColumnOrName, d: int) -> Column:
    def build(rules: Rules, arg: Bound) -> Bound:
        spelt = partial(each, f"{{:,.{d}f}}".format, STRING)
        return call(spelt, operators.numeric(rules, arg)).maybe_null()

    return function("format_number", build, col, shown=[d])


def split(str: ColumnOrName, pattern: str, limit: int = -1) -> Column:
    most = limit - 1 if limit > 0 else None

    def parts(texts: pa.Array) -> pa.Array:
        if not pattern and most is None:
            return each(lambda text: list(text) or [""], pa.list_(STRING), texts)
        if pc.match_substring_regex("", pattern).as_py():
            raise unsupported(f"split at {pattern!r}, which matches no text too,")
        plain = not re.search(r"[][\\.*+?(){}|^$]", pattern)
        return (pc.split_pattern if plain else pc.split_pattern_regex)(
            texts, pattern, max_splits=most
        )

    return function("split", on(STRING, parts), str, shown=[pattern, limit])


def regexp_replace(string: ColumnOrName, pattern: str, replacement: str) -> Column:
    def respelt(found: re.Match[str]) -> str:
        return rf"\{found[1]}" if found[1] else found[2].replace("\\", r"\\")

    rewrite = re.sub(r"\$(\d)|\\(.)", respelt, replacement)
    build = on(STRING, lambda texts: pc.replace_substring_regex(texts, pattern, rewrite))
    return function("regexp_replace", build, string, shown=[pattern, replacement, 1])


def regexp_extract(str: ColumnOrName, pattern: str, idx: int) -> Column:
    # Arrow extracts only groups that have names.
    opening = r"\\.|\[\^?\]?(?:\\.|[^]])*\]|(\((?:\?P?<\w+>|(?!\?)))"
    named = re.sub(opening, lambda at: f"(?P<g{at.start()}>" if at[1] else at[0], pattern)

    def extracted(texts: pa.Array) -> pa.Array:
        groups = pc.extract_regex(texts, f"(?P<all>{named})").flatten()
        if not 0 <= idx < len(groups):
            raise AnalysisException(f"the pattern {pattern!r} has no group {idx}")
        return pc.if_else(texts.is_valid(), groups[idx].fill_null(""), None)

    return function("regexp_extract", on(STRING, extracted), str, shown=[pattern, idx])
