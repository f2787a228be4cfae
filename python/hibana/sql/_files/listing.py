"""The files behind a path, and the columns that `key=value` folders give them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from hibana._native import frames, storage
from hibana._paths import PathLike, map_paths, path_text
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
        if _stamp(self.path) != self.stamp:
            raise InputError(f"{self.name}: changed since the DataFrame was made; read it again")


def _stamp(path: str) -> tuple[int, int]:
    """A local file's version changes with its permissions too, which do not matter here."""
    if not (facts := storage.look(path)):
        return 0, 0
    return facts.size, facts.version if storage.is_remote(path) else Path(path).stat().st_mtime_ns


def list_files(paths: Sequence[PathLike], base: str | None) -> list[File]:
    files = []
    for path in map(path_text, paths):
        root = path_text(base) if base else path if storage.is_folder(path) else None
        try:
            names = list(_names(path))
        except InputError as error:
            raise AnalysisException(str(error)) from None
        for name, stamp in zip(names, map_paths(_stamp, names), strict=True):
            below = Path(os.path.relpath(name, root)).parent.parts if root else ()
            pairs = [part.split("=", 1) for part in below if "=" in part]
            folders = {unquote(k): None if v == NULL_FOLDER else unquote(v) for k, v in pairs}
            files.append(File(name, storage.absolute(name), stamp, folders))
    for file in files:
        if list(file.folders) != list(files[0].folders):
            raise InputError(f"{file.name} and {files[0].name} lie in different key=value folders")
    return files


def _names(path: str) -> Iterator[str]:
    found = storage.entries(path) if path and storage.is_folder(path) else []
    entries = {storage.base_name(entry.path): entry for entry in found}
    inner = {name for name, x in entries.items() if "=" in name and name[0] != "." and x.folder}
    # Core refuses a table whose log alone knows which of its rows still stand.
    if not inner or entries.keys() & {"_delta_log", ".hoodie"}:
        yield from frames.list_files(path)
        return
    for name, entry in entries.items():
        if name in inner or name[0] not in "._":
            yield from _names(entry.path)
