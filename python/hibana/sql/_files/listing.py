"""The files behind a path, and the columns that `key=value` folders give them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from hibana._native import frames
from hibana._paths import PathLike, local_path
from hibana.errors import AnalysisException, InputError

NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class File:
    name: str
    """As the user would write it."""
    path: str
    stamp: tuple[int, int]
    folders: dict[str, str | None]

    @property
    def size(self) -> int:
        return self.stamp[0]

    def check_unchanged(self) -> None:
        """Splits and types are planned once, so other contents would be misread."""
        if not Path(self.path).exists() or _stamp(self.path) != self.stamp:
            raise InputError(f"{self.name}: changed since the DataFrame was made; read it again")


def _stamp(path: str) -> tuple[int, int]:
    status = Path(path).stat()
    return status.st_size, status.st_mtime_ns


def list_files(paths: Sequence[PathLike], base: str | None) -> list[File]:
    files = []
    for path in map(local_path, paths):
        root = local_path(base) if base else path if Path(path).is_dir() else None
        try:
            names = list(_names(path))
        except InputError as error:
            raise AnalysisException(str(error)) from None
        for name in names:
            below = Path(os.path.relpath(name, root)).parent.parts if root else ()
            pairs = [part.split("=", 1) for part in below if "=" in part]
            folders = {unquote(k): None if v == NULL_FOLDER else unquote(v) for k, v in pairs}
            files.append(File(name, str(Path(name).absolute()), _stamp(name), folders))
    for file in files:
        if list(file.folders) != list(files[0].folders):
            raise InputError(f"{file.name} and {files[0].name} lie in different key=value folders")
    return files


def _names(path: str) -> Iterator[str]:
    entries = sorted(Path(path).iterdir()) if path and Path(path).is_dir() else []
    inner = {x for x in entries if "=" in x.name and x.name[0] != "." and x.is_dir()}
    # Core refuses a table whose log alone knows which of its rows still stand.
    if not inner or any(x.name in ("_delta_log", ".hoodie") for x in entries):
        yield from frames.list_files(path)
        return
    for entry in entries:
        if entry in inner or entry.name[0] not in "._":
            yield from _names(str(entry))
