"""The fields of a text file as values, and the narrowest type that holds them, by Spark's rules."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from hibana.sql._compute import kinds
from hibana.sql._compute.arrays import bytes_of, matching
from hibana.sql._compute.kinds import BOOLEAN, DATE, DOUBLE, INT, LONG, STRING, TIMESTAMP
from hibana.sql._compute.parsing import FINITE, parse
from hibana.sql._compute.patterns import parse_times
from hibana.sql._compute.rules import Rules

_LONGER = pa.decimal128(kinds.MOST_DIGITS)
# For each type: the bytes within which `parse` is no more lenient than inference, and its shape.
_SHAPES = {
    **dict.fromkeys((INT, LONG, _LONGER), (b"0123456789-", r"[+-]?\d+")),
    DOUBLE: (b"0123456789-+.eE", rf"\s*({FINITE}[dDfF]?|NaN|[+-]?Infinity)\s*|-?Inf"),
    DATE: (b"", r"\d{4}-\d\d-\d\d"),
    TIMESTAMP: (b"", r"\s*\d{4}-\d\d?-\d\d?([ T].*)?"),
    BOOLEAN: (b"", "(?i:true|false)"),
}


def widest(a: pa.DataType, b: pa.DataType) -> pa.DataType:
    related = any(test(a) and test(b) for test in (kinds.is_number, kinds.is_time))
    return kinds.common(a, b) if related or kinds.NULL in (a, b) or a == b else STRING


@dataclass(frozen=True)
class FieldSyntax:
    rules: Rules
    date_format: str | None = None
    timestamp_format: str | None = None

    def _pattern(self, kind: pa.DataType) -> str | None:
        return (
            self.date_format
            if kind == DATE
            else self.timestamp_format
            if kinds.is_time(kind)
            else None
        )

    def parse(self, texts: pa.Array, kind: pa.DataType) -> pa.Array:
        """Null for what is no such value."""
        if pattern := self._pattern(kind):
            return parse_times(texts, pattern, kind, self.rules)
        return parse(texts, kind, self.rules)

    def widened(self, kind: pa.DataType, texts: pa.Array) -> pa.DataType:
        """A type for the values so far, which `kind` holds, and for these."""
        texts = texts.drop_null()
        if kind == STRING or not len(texts):
            return kind
        for candidate in _SHAPES:
            if self._holds(candidate, texts[:32]) and self._holds(candidate, texts):
                if candidate == _LONGER:
                    digits = pc.max(pc.binary_length(pc.ascii_ltrim(texts, "+-0"))).as_py()
                    return widest(kind, pa.decimal128(digits))
                return widest(kind, candidate)
        return STRING

    def _holds(self, kind: pa.DataType, texts: pa.Array) -> bool:
        plain, shape = _SHAPES[kind]
        if not self._pattern(kind) and bytes_of(texts).tobytes().translate(None, plain):
            texts = matching(texts, shape)
        return not texts.null_count and not self.parse(texts, kind).null_count
