"""Saving and loading in MLlib's spelling. A saved object is a folder with a `params.json`."""

import json
from collections.abc import Callable
from contextlib import closing
from typing import Any, ClassVar, Self

from hibana import _native
from hibana._native import storage
from hibana._paths import path_text, read_file
from hibana.errors import InputError
from hibana.ml._options import StrPath
from hibana.ml.param import Params

__all__ = ["MLReader", "MLWriter"]

PARAMS = "params.json"


def params_file(folder: StrPath) -> str:
    return storage.join(storage.settled_folder(path_text(folder)), PARAMS)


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
        file = params_file(path)
        if not storage.is_file(file):
            message = f"{path}: has no {PARAMS}, so Hibana did not save it; fit the model again"
            raise InputError(message)
        try:
            record = json.loads(read_file(file))
            kind = Saveable._classes[record["class"]]
            if not issubclass(kind, cls):
                raise InputError(f"{path}: holds a {kind.__name__}; load it with that class")
            loaded = kind._restore(storage.parent(file) or ".", record["state"])
            loaded.uid = record["uid"]
            return loaded.setParams(**record["params"])
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError) as error:
            raise InputError(f"{file}: is damaged ({error}); save it again") from None

    def _record(self, folder: str) -> None:
        record = {"class": type(self).__name__, "uid": self.uid, "state": self._store(folder)}
        text = json.dumps(record | {"params": self._plain()}, indent=2)
        storage.write_text(storage.join(folder, PARAMS), text)

    def _plain(self) -> dict[str, Any]:
        return self._values

    def _store(self, folder: str) -> Any:
        """Writes files into the empty folder, and returns any JSON that `_restore` needs."""

    @classmethod
    def _restore(cls, folder: str, state: Any) -> Self:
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
        target = path_text(path)
        if storage.look(target):
            if not self._overwrite:
                raise InputError(f"{path}: already exists; use write().overwrite().save(path)")
            _refuse_other_files(target)
        with closing(_native.frames.AtomicFolder(target, self._overwrite)) as folder:
            self._instance._record(folder.staging)
            folder.commit()


class MLReader[T]:
    def __init__(self, load: Callable[[StrPath], T]) -> None:
        self.load = load


def _refuse_other_files(folder: str) -> None:
    if not storage.is_folder(folder):
        raise InputError(f"{folder}: is a file; a model is a folder, so choose another path")
    for entry in storage.entries(folder):
        name = storage.base_name(entry.path)
        if name.startswith("stage-") and storage.is_file(params_file(entry.path)):
            _refuse_other_files(entry.path)
        elif name != PARAMS and not _native.ml.is_model_file(name):
            raise InputError(
                f'{folder}: holds "{name}", which is no part of a model, '
                "so not even overwrite() replaces it"
            )
