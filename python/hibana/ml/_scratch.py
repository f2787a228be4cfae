"""Where a model lies until it is saved."""

import atexit
import functools
import itertools
import os
import shutil
import weakref
from pathlib import Path

from hibana import _scratch

_numbers = itertools.count()


class Scratch:
    """A temporary folder, which goes with the last reference to this, or else with the process."""

    def __init__(self, inside: str | None = None) -> None:
        home = _home(os.getpid(), inside or os.environ.get("TMPDIR"))
        parent = home.make(f"model-{next(_numbers)}")
        #: Inside another, since training writes beside its target.
        self.folder = parent / "model"
        self.for_executors = home.for_executors(self.folder)
        self.remove = weakref.finalize(self, _remove, parent, os.getpid())


@functools.cache
def _home(process: int, parent: str | None) -> _scratch.Scratch:
    """Not a context's, since a model outlives that."""
    home = _scratch.Scratch(parent)
    atexit.register(home.remove)
    return home


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # A forked child only shares it.
        shutil.rmtree(folder, ignore_errors=True)
