"""The two tables of docs/performance.md. A run replaces the rows that it measured, and no more."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path

from .measure import Result

RESULTS = ("Row", "Hibana", "Peer", "Ratio", "Target", "Result", "Notes")
FACTS = ("Part", "As measured")


def line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(" ".join(cell.replace("|", "/").split()) for cell in cells) + " |"


def merge(
    page: list[str], header: Sequence[str], rows: Mapping[str, Sequence[str]], order: Sequence[str]
) -> None:
    """Updates the table with this header, or adds it. A row is known by its first cell."""
    if line(header) not in page:
        page += ["", line(header), line("---" for _ in header)]
    end = start = page.index(line(header)) + 2
    while end < len(page) and page[end].startswith("|"):
        end += 1
    table = {old.split("|")[1].strip(): old for old in page[start:end]}
    table |= {key: line([key, *cells]) for key, cells in rows.items()}
    page[start:end] = [table[key] for key in order or sorted(table) if key in table]


@contextmanager
def editing(path: Path) -> Iterator[list[str]]:
    """The lines of a page, which are written back."""
    page = path.read_text().splitlines() if path.exists() else [f"# {path.stem.title()}"]
    yield page
    path.write_text("\n".join(page) + "\n")


def update(
    path: Path, results: Mapping[str, Result], order: Sequence[str], facts: Mapping[str, str]
) -> None:
    with editing(path) as page:
        merge(page, RESULTS, {name: astuple(result) for name, result in results.items()}, order)
        merge(page, FACTS, {name: [value] for name, value in facts.items()}, order=())
