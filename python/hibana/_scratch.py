"""A context's temporary folder."""

import os
import threading
from pathlib import Path

from hibana import _native


def is_served(path: str) -> bool:
    """Whether it is in the folder that a driver serves to nodes which share no files."""
    return path.startswith("driver://")


class Scratch:
    """Made at its first use. It is removed when the driver ends, however that happens."""

    def __init__(self, parent: str | None) -> None:
        base = parent or os.environ.get("TMPDIR") or "/tmp"
        name = f"hibana-python-{os.urandom(8).hex()}"
        self.path = _native.local_copy(base).absolute() / name
        #: What executors call it.
        self.name = f"{base}/{name}" if is_served(base) else str(self.path)
        self._lock = threading.Lock()
        self._folder: _native.SweptFolder | None = None

    def make(self, name: str) -> Path:
        """A folder inside it."""
        with self._lock:
            self._folder = self._folder or _native.SweptFolder(self.path)
            (self.path / name).mkdir(exist_ok=True)
        return self.path / name

    def for_executors(self, path: str | Path) -> str:
        """Any path outside it stays as it is."""
        inside = str(path).removeprefix(f"{self.path}/")
        return inside if inside == str(path) else f"{self.name}/{inside}"

    def remove(self) -> None:
        if folder := self._folder:
            self._folder = None
            folder.remove()
