"""What Jupyter shows. A table is plain HTML, and a picture is a whole page in a frame."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from hibana import _native

SHOWN_ROWS = 10


def text(value: Any) -> str:
    """Users' text stays text. Jupyter would take what is between two dollars for mathematics."""
    plain = "" if value is None else str(value).encode(errors="backslashreplace").decode()
    spelt = _native.frames.escape_for_terminal(plain)
    return escape(spelt).replace("$", "<span>$</span>")


def table(names: Sequence[str], rows: Iterable[Sequence[Any]], footer: str = "") -> str:
    def line(tag: str, cells: Sequence[Any]) -> str:
        return f"<tr>{''.join(f'<{tag}>{text(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(line("td", row) for row in rows)
    grid = f"<table><thead>{line('th', names)}</thead><tbody>{body}</tbody></table>"
    return _block(grid + (paragraph(footer) if footer else ""))


def columns(arrays: dict[str, Any], count: int) -> str:
    """The start of some NumPy arrays, which are `count` long."""
    firsts = (
        map(str, array[:SHOWN_ROWS]) if array.dtype == "float32" else array[:SHOWN_ROWS].tolist()
        for array in arrays.values()
    )
    footer = f"The first {SHOWN_ROWS} of {count:,} rows" * (count > SHOWN_ROWS)
    return table(list(arrays), zip(*firsts, strict=True), footer)


def paragraph(words: str) -> str:
    return f"<p>{text(words)}</p>"


def _block(html: str) -> str:
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x: auto">{html}</div>'


def page(view: str, title: str, json: str, *, bare: bool) -> str:
    return _native.page_of(view, title, json, bare)


def frame(view: str, title: str, json: str, height: int) -> str:
    """The sandbox keeps the page's script from the notebook, and so from the kernel."""
    source = page(view, title, json, bare=True).replace("&", "&amp;").replace('"', "&quot;")
    return (
        f'<iframe title="{escape(title)}" sandbox="allow-scripts" srcdoc="{source}" '
        f'style="width: 100%; height: {height}px; border: 0"></iframe>'
    )
