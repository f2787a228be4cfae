"""The table that `show` prints."""

import unicodedata
from collections.abc import Sequence

from hibana._native import frames

_SPELT = str.maketrans({c: f"\\{e}" for c, e in zip("\n\r\t\f\b\v\a", "nrtfbva", strict=True)})


def harmless(text: str) -> str:
    """Spark's escapes, and `\\xNN` for the other control characters, which Spark lets through."""
    return frames.escape_for_terminal(text.translate(_SPELT))


def _width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(c) in "WF" for c in text)


def _padded(text: str, width: int, right: bool = False) -> str:
    blanks = " " * (width - _width(text))
    return blanks + text if right else text + blanks


def cut(text: str, most: int) -> str:
    if not 0 < most < len(text):
        return text
    return text[:most] if most < 4 else text[: most - 3] + "..."


def table(
    names: Sequence[str], rows: Sequence[Sequence[str]], limit: int, truncate: int, vertical: bool
) -> str:
    """`rows` has one more than `limit` if there are more."""
    header = list(map(harmless, names))
    body = [[cut(harmless(cell), truncate) for cell in row] for row in rows[:limit]]
    text = _records(header, body) if vertical else _grid(header, body, truncate > 0)
    if vertical and not body:
        return "(0 rows)"
    return text + more(limit) * (len(rows) > limit)


def more(limit: int) -> str:
    return f"only showing top {limit} row{'s' * (limit != 1)}"


def _grid(header: list[str], body: list[list[str]], right: bool) -> str:
    widths = [max(3, *map(_width, column)) for column in zip(header, *body, strict=True)]
    rule = "+" + "+".join("-" * width for width in widths) + "+\n"

    def line(cells: list[str]) -> str:
        pairs = zip(cells, widths, strict=True)
        return "|" + "|".join(_padded(cell, width, right) for cell, width in pairs) + "|\n"

    return rule + line(header) + rule + "".join(map(line, body)) + rule


def _records(header: list[str], body: list[list[str]]) -> str:
    left = max([3, *map(_width, header)])
    right = max([3, *(_width(cell) for row in body for cell in row)])
    lines = []
    for n, row in enumerate(body):
        lines.append(f"-RECORD {n}".ljust(left + right + 5, "-"))
        pairs = zip(header, row, strict=True)
        lines += [f" {_padded(name, left)} | {_padded(cell, right)} " for name, cell in pairs]
    return "".join(f"{line}\n" for line in lines)
