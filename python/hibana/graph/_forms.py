"""A graph has two native forms: partitioned over the executors, and whole in this process."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from hibana import _native
from hibana._wording import heard, tell
from hibana.context import application
from hibana.errors import InputError
from hibana.graph._files import File

native = _native.graph
#: Up to this many links, one thread finds a route sooner than the executors can be asked.
FEW_LINKS = 20_000


class Origin(Protocol):
    """Where the forms come from."""

    def partitioned(self, engine: _native.Application) -> _native.graph.Partitioned: ...
    def whole(self, directed: bool) -> _native.graph.Whole: ...
    def save(self, forms: Forms, folder: str, overwrite: bool) -> None: ...

    #: Why there are no capacities, if they are bad. Only traffic needs them.
    capacity_fault: str | None


@dataclass
class FileOrigin:
    file: File
    directed: bool | None
    weight: str
    partitions: int
    capacity_fault: str | None = None
    _folder: Path = field(default_factory=Path.cwd)
    _versions: list[int] | None = None

    def partitioned(self, engine: _native.Application) -> _native.graph.Partitioned:
        return native.Partitioned.read(engine, self._path(), self._options(self.directed))

    def whole(self, directed: bool) -> _native.graph.Whole:
        path, options = self._path(), self._options(directed)
        try:
            return native.Whole.read(path, options, capacities=True)
        except InputError as error:
            self.capacity_fault = str(error)
            return native.Whole.read(path, options, capacities=False)

    def save(self, forms: Forms, folder: str, overwrite: bool) -> None:
        if forms.partitioned().negative_costs or self._path() != self.file.path:
            options = self._options(self.directed)
            native.save_file(application(), self._path(), options, folder, overwrite)
        else:
            forms.partitioned().save(folder, overwrite)

    def _options(self, directed: bool | None) -> _native.graph.Options:
        return native.Options(directed, self.weight, self.partitions, self.file.options)

    def _path(self) -> str:
        """Each form reads the file, and all must see the same."""
        path = self.file.path
        if self._folder != Path.cwd() and not _native.storage.is_remote(path):
            path = os.fspath(self._folder / path)
        versions = native.file_versions(path, self.file.options)
        if self._versions not in (None, versions):
            raise InputError(f"{path}: has changed since it was read; read it again")
        self._versions = versions
        return path


@dataclass
class MemoryOrigin:
    links: _native.graph.Links
    directed: bool | None
    partitions: int = 0
    capacity_fault: str | None = None

    def partitioned(self, engine: _native.Application) -> _native.graph.Partitioned:
        options = native.Options(self.directed, "", self.partitions, None)
        return native.Partitioned.of(engine, self.links, options)

    def whole(self, directed: bool) -> _native.graph.Whole:
        return native.Whole.of(self.links, directed)

    def save(self, forms: Forms, folder: str, overwrite: bool) -> None:
        forms.partitioned().save(folder, overwrite)


@dataclass
class ChangedOrigin:
    """A network after closures or new costs. Its partitioned form has only the open links."""

    changed: _native.graph.Whole
    directed: bool
    capacity_fault: str | None

    def partitioned(self, engine: _native.Application) -> _native.graph.Partitioned:
        return MemoryOrigin(self.changed.open_links(), self.directed).partitioned(engine)

    def whole(self, directed: bool) -> _native.graph.Whole:
        return self.changed

    def save(self, forms: Forms, folder: str, overwrite: bool) -> None:
        raise InputError("a saved network keeps no closures or new costs; save an index() of it")


class Forms:
    """Makes each form once, when it is first needed."""

    def __init__(self, origin: Origin, directed: bool | None = None) -> None:
        """Without `directed`, the partitioned form is built now, and says. With it, the whole form
        has the facts, and no engine starts until an algorithm needs one."""
        self.origin = origin
        self.changed = isinstance(origin, ChangedOrigin)
        self._engine: _native.Application | None = None
        self._partitioned: _native.graph.Partitioned | None = None
        self._whole: _native.graph.Whole | None = None
        self._untold: list[str] = []
        self._told: set[str] = set()
        self._partitioned_first = directed is None
        self.directed: bool = self.partitioned().directed if directed is None else directed

    def partitioned(self) -> _native.graph.Partitioned:
        """It lives on the executors, so it is built again for a new `SparkContext`."""
        engine = application()
        if self._partitioned is None or self._engine is not engine:
            self._partitioned = self.origin.partitioned(engine)
            self._engine = engine
            self._told.update(heard.get([]))
        return self._partitioned

    @property
    def first(self) -> _native.graph.Partitioned | None:
        """The partitioned form for the sake of its facts, if it was built first."""
        return self._partitioned if self._partitioned_first else None

    def whole(self, *, quietly: bool = False) -> _native.graph.Whole:
        if self._whole is None:
            self._whole = self.origin.whole(self.directed)
            self._untold = [notice for notice in self._whole.notices if notice not in self._told]
        if self._untold and not quietly:
            tell(self._untold)
            self._untold = []
        return self._whole

    def for_plain_routes(self) -> _native.graph.Partitioned | None:
        """The partitioned form, unless only the whole has the answer or has the same sooner."""
        # The only notice of links in memory is that their costs were rounded.
        if self.changed or not (self.first or self.whole(quietly=True).notices):
            return None
        links = self.first or self.partitioned()
        if links.negative_costs:
            return None
        if links.link_count <= FEW_LINKS and links.scale == self.whole(quietly=True).scale:
            return None
        return self.partitioned()

    def vertex_ids(self) -> Any:
        return (
            self.partitioned() if self.first and not self._whole else self.whole(quietly=True)
        ).vertices()
