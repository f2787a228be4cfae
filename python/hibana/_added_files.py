"""The methods of `SparkContext` that give files and modules to tasks."""

import os
import sys
from pathlib import Path
lazy import filecmp

from hibana import _native
from hibana._native import storage
from hibana._paths import PathLike, on_this_machine, path_text
from hibana._scratch import Scratch
from hibana.errors import InputError


class AddedFiles:
    listFiles: list[str]
    _added_paths: list[str]
    _scratch: Scratch

    def addFile(self, path: PathLike, recursive: bool = False) -> None:
        """Gives tasks a copy of the file as it is now. `SparkFiles.get` finds it."""
        name = _whole_path(path)
        if not (facts := storage.look(name)):
            raise InputError(f"{path}: no such file or folder")
        if facts.folder and not recursive:
            raise InputError(f"{path} is a folder; pass recursive=True")
        url = name if storage.is_remote(name) else Path(name).as_uri()
        if url not in self.listFiles:
            with on_this_machine(facts) as source:
                self._add_copy(source, path, url)

    def _add_copy(self, source: Path, path: PathLike, url: str) -> None:
        copy = self._scratch.make("files") / source.name
        if copy.exists():
            if filecmp.cmp(source, copy, shallow=False):  # As when it was also submitted.
                return
            raise InputError(f"{path}: another file named {source.name} was already added")
        _native.stage(source, copy)
        self.listFiles.append(url)

    def addPyFile(self, path: PathLike) -> None:
        """Lets tasks and the driver import a module, a package's folder, or what a zip holds."""
        self.addFile(path, recursive=True)
        copy = self._scratch.make("files") / storage.base_name(_whole_path(path))
        entry = str(copy if copy.suffix.lower() in (".zip", ".egg", ".whl") else copy.parent)
        if entry not in self._added_paths:
            self._added_paths.append(entry)
            sys.path.insert(1, entry)
        sys.path_importer_cache.pop(entry, None)


def _whole_path(path: PathLike) -> str:
    text = path_text(path)
    return text if storage.is_remote(text) else os.path.abspath(text)  # noqa: PTH100
