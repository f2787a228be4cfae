"""Paths, with what a file cannot say for itself."""

import os
from collections.abc import Mapping
from typing import Any, TypedDict, Unpack

from hibana import _native
from hibana._paths import path_text
from hibana._wording import tell, worded
from hibana.context import application

type Path = str | os.PathLike[str]


class ReadOptions(TypedDict, total=False):
    """Each is worked out from the file unless it is given."""

    separator: str
    encoding: str
    decimal: str
    header: bool
    backslash_escapes: bool
    #: The heading, or the position from 1, of `from`, `to`, `cost`, `name`, `capacity`, `groups`
    #: or `volume`.
    columns: Mapping[str, str | int]
    #: Bad rows are skipped, and listed in this file.
    rejects: Path


class File:
    """Stands for a path wherever one is taken, with options for reading it."""

    def __init__(self, path: Path, **options: Unpack[ReadOptions]) -> None:
        if unknown := options.keys() - ReadOptions.__annotations__:
            known = ", ".join(ReadOptions.__annotations__)
            raise TypeError(f"there is no option {min(unknown)!r}; the options are {known}")
        self.path = path_text(path)
        self.options = _native.graph.TableOptions(
            options.get("separator"),
            options.get("encoding", ""),
            options.get("decimal"),
            options.get("header"),
            options.get("backslash_escapes"),
            {role: str(column) for role, column in options.get("columns", {}).items()},
            path_text(options.get("rejects", "")),
        )


def as_file(given: object) -> File | None:
    if isinstance(given, str | os.PathLike):
        return File(given)
    return given if isinstance(given, File) else None


@worded
def info(
    path: Path,
    *,
    directed: bool | None = None,
    weight: str | None = "",
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    """How a file of links is read, its counts and its oddities. It builds no graph."""
    file = File(path, **options)
    reading = _native.graph.Options(directed, weight_name(weight), 0, file.options)
    facts, notices = _native.graph.survey(application(), file.path, reading)
    tell(notices)
    return facts


def weight_name(weight: str | None) -> str:
    return "hops" if weight is None else str(weight)
