"""One partition of a chain of operators, as its worker sees it."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from hibana import _native
from hibana._scratch import is_served
from hibana.errors import JobError

if TYPE_CHECKING:
    from hibana.accumulators import _InTask


class Operator(NamedTuple):
    kind: str  # A key of `fusion.STEPS` or `fusion.ENDS`, or else WHOLE.
    function: Any
    name: str
    number: int


WHOLE = "whole"
"""The kind of operator whose function takes a task and its elements, and gives an iterable."""

type Whole = Callable[[Task, Iterator[Any]], Iterable[Any]]


class Files(NamedTuple):
    """Those that were added to the context."""

    folder: str
    added: int


class Setting(NamedTuple):
    """What the driver was like when it made a step."""

    step: int
    partitions: int
    python: str
    path: list[str]
    folder: str
    files: Files
    properties: dict[str, str]
    unbatched: bool


class Task:
    def __init__(
        self,
        channel: _native.Channel,
        partition: int,
        memory: int,
        setting: Setting,
        broadcasts: dict[int, Any],
    ) -> None:
        self.channel = channel
        self.partition = partition
        self.memory = memory  # What one operator may hold before it stores pages.
        self.setting = setting
        self.accumulators: dict[int, _InTask[Any]] = {}
        self._broadcasts = broadcasts

    def next_input(self) -> Iterator[Any]:
        """The elements of the next parent. Those before it must have been read to their ends."""
        return chain.from_iterable(iter(self.channel.read, None))

    def load(self, pages: list[int]) -> Iterator[Any]:
        """What `channel.store` took. It can be read once."""
        return chain.from_iterable(map(partial(self.channel.load, keep=False), pages))

    def added_files(self, *, afresh: bool = False) -> str:
        """Their folder on this host. A copy is brought up to date if more have been added."""
        files = self.setting.files
        if not is_served(files.folder):
            return files.folder
        if afresh or files not in _copies:
            _copies[files] = os.fsdecode(self.channel.local_copy(os.fsencode(files.folder)))
        return _copies[files]

    def borrow(self, folder: str, identity: int) -> str:
        """Where to read what the driver gave to `_native.lend`."""
        return os.fsdecode(self.channel.borrow(os.fsencode(folder), identity))

    def broadcast(self, number: int) -> Any:
        if number not in self._broadcasts:
            [self._broadcasts[number]] = self.channel.fetch(number)
        return self._broadcasts[number]


current: Task | None = None
_copies: dict[Files, str] = {}


def running() -> Task:
    if current is None:
        raise JobError("this broadcast belongs to another process")
    return current
