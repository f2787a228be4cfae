"""Saving and loading in MLlib's spelling. A saved object is a folder with a `params.json`."""

import json
import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, ClassVar, Self

from hibana import _native
from hibana.errors import InputError
from hibana.ml._options import StrPath
from hibana.ml.param import Params

__all__ = ["MLReader", "MLWriter"]

PARAMS = "params.json"


class Saveable(Params):
    """Parameters that are not JSON, and all fitted state, go through `_store` and `_restore`."""

    _classes: ClassVar[dict[str, type[Saveable]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        Saveable._classes.setdefault(cls.__name__, cls)

    def write(self) -> MLWriter:
        return MLWriter(self)

    def save(self, path: StrPath) -> None:
        self.write().save(path)

    @classmethod
    def read(cls) -> MLReader[Self]:
        return MLReader(cls.load)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        file = Path(path) / PARAMS
        try:
            record = json.loads(file.read_bytes())
            kind = Saveable._classes[record["class"]]
            if not issubclass(kind, cls):
                raise InputError(f"{path}: holds a {kind.__name__}; load it with that class")
            loaded = kind._restore(Path(path), record["state"])
            loaded.uid = record["uid"]
            return loaded.setParams(**record["params"])
        except FileNotFoundError, NotADirectoryError:
            message = f"{path}: has no {PARAMS}, so Hibana did not save it; fit the model again"
            raise InputError(message) from None
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError) as error:
            raise InputError(f"{file}: is damaged ({error}); save it again") from None

    def _record(self, folder: Path) -> None:
        record = {"class": type(self).__name__, "uid": self.uid, "state": self._store(folder)}
        (folder / PARAMS).write_text(json.dumps(record | {"params": self._plain()}, indent=2))

    def _plain(self) -> dict[str, Any]:
        return self._values

    def _store(self, folder: Path) -> Any:
        """Writes files into the empty folder, and returns any JSON that `_restore` needs."""

    @classmethod
    def _restore(cls, folder: Path, state: Any) -> Self:
        return cls()


class MLWriter:
    def __init__(self, instance: Saveable) -> None:
        self._instance, self._overwrite = instance, False

    def overwrite(self) -> Self:
        """Lets `save` replace what was saved before. Nothing else ever is."""
        self._overwrite = True
        return self

    def save(self, path: StrPath) -> None:
        """The folder appears whole or not at all."""
        target = Path(path)
        if target.exists():
            if not self._overwrite:
                raise InputError(f"{path}: already exists; use write().overwrite().save(path)")
            _refuse_other_files(target)
        with closing(_native.frames.AtomicFolder(os.fspath(path), self._overwrite)) as folder:
            self._instance._record(Path(folder.staging))
            folder.commit()


class MLReader[T]:
    def __init__(self, load: Callable[[StrPath], T]) -> None:
        self.load = load


def _refuse_other_files(folder: Path) -> None:
    if not folder.is_dir():
        raise InputError(f"{folder}: is a file; a model is a folder, so choose another path")
    for entry in folder.iterdir():
        if entry.name.startswith("stage-") and (entry / PARAMS).is_file():
            _refuse_other_files(entry)
        elif entry.name != PARAMS and not _native.ml.is_model_file(entry.name):
            raise InputError(
                f'{folder}: holds "{entry.name}", which is no part of a model, '
                "so not even overwrite() replaces it"
            )
