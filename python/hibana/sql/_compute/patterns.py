"""Dates and times in Java's patterns, such as `dd/MM/yyyy HH:mm`."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from hibana.sql._compute import kinds
from hibana.sql._compute.arrays import joined
from hibana.sql._compute.parsing import parse
from hibana.sql._compute.rules import Rules
from hibana.sql._unsupported import unsupported

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TWO_DIGITS = {"M": "%m", "d": "%d", "H": "%H", "h": "%I", "m": "%M", "s": "%S"}
# For each field: strftime's spelling, and what it matches.
_FIELDS = {
    **{letter: (code, r"\d\d?") for letter, code in _TWO_DIGITS.items()},
    **{letter * 2: (code, r"\d\d") for letter, code in _TWO_DIGITS.items()},
    **{"S" * n: ("%S", rf"\d{{1,{n}}}") for n in range(1, 10)},
    **dict.fromkeys(("E", "EE", "EEE"), ("%a", "[A-Za-z]{3}")),
    "EEEE": ("%A", "[A-Za-z]+"),
    "MMM": ("%b", "[A-Za-z]{3}"),
    "MMMM": ("%B", "[A-Za-z]+"),
    "y": ("%Y", r"\d{4}"),
    "yy": ("%y", r"\d\d"),
    "yyyy": ("%Y", r"\d{4}"),
    "a": ("%p", "[AaPp][Mm]"),
    "Z": ("%z", r"[+-]\d{4}"),
    "XXX": ("%Ez", r"Z|[+-]\d\d:\d\d"),
}


def _pieces(pattern: str) -> Iterator[tuple[str, str]]:
    """Each is a field and no text, or no field and plain text."""
    for found in re.finditer(r"'([^']*)'|(([A-Za-z\[\]])\3*)|.", pattern):
        quoted, field = found[1], found[2]
        if field and field not in _FIELDS:
            raise unsupported(f"{field!r} in the date pattern {pattern!r}")
        yield (field, "") if field else ("", found[0] if quoted is None else quoted or "'")


def format_times(times: pa.Array, pattern: str, rules: Rules) -> pa.Array:
    instants = times if times.type == kinds.TIMESTAMP else rules.instant(rules.wall_time(times))
    zoned = instants.cast(pa.timestamp("us", rules.zone))

    def spelt(field: str) -> pa.Array:
        text = pc.strftime(zoned, _FIELDS[field][0])
        if field[0] == "S":
            return pc.binary_slice(pc.ascii_rpad(text, 12, "0").cast("binary"), 3, 3 + len(field))
        if field[0] == "s":
            text = pc.utf8_slice_codeunits(text, 0, 2)
        if field in _TWO_DIGITS:
            return pc.replace_substring_regex(text, r"^0(\d)", r"\1")
        return pc.replace_substring(text, "+00:00", "Z") if field == "XXX" else text

    parts = [spelt(field).cast("string") if field else text for field, text in _pieces(pattern)]
    return joined(pc.if_else(times.is_valid(), "", None), *parts)


def parse_times(texts: pa.Array, pattern: str, kind: pa.DataType, rules: Rules) -> pa.Array:
    """Null for a text that does not fit the pattern."""
    pieces = list(_pieces(pattern))
    shape = "".join(
        f"(?P<{field}>{_FIELDS[field][1]})" if field else re.escape(text) for field, text in pieces
    )
    found = pc.extract_regex(texts, f"^(?P<all>{shape})$")
    part = {name[0]: found.field(name) for name in found.type.names if name != "all"}
    part = {letter: pc.if_else(found.is_valid(), text, None) for letter, text in part.items()}
    fields = {field for field, _ in pieces}
    if "yy" in fields:
        part["y"] = joined("20", part["y"])
    if fields & {"MMM", "MMMM"}:
        names = pc.ascii_lower(pc.utf8_slice_codeunits(part["M"], 0, 3))
        part["M"] = pc.add(pc.index_in(names, pa.array(_MONTHS)), 1).cast("string")
    if "h" in part:
        hour = part["h"].cast(kinds.INT)
        later = pc.starts_with(part["a"], "p", ignore_case=True) if "a" in part else False
        hour = pc.if_else(pc.greater(hour, 12), None, pc.remainder(hour, 12))
        part["H"] = pc.add(hour, pc.if_else(later, 12, 0)).cast("string")
    get = part.get
    iso = joined(
        *(get("y", "1970"), "-", get("M", "1"), "-", get("d", "1"), " "),
        *(get("H", "0"), ":", get("m", "0"), ":", get("s", "0"), ".", get("S", "0")),
        *(get("X", get("Z", "")), pc.if_else(found.is_valid(), "", None)),
    )
    return parse(iso, kind, rules)
