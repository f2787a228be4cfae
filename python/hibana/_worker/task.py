"""One partition of a chain of operators, as its worker sees it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from hibana import _native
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


class Setting(NamedTuple):
    """What the driver was like when it made a step."""

    step: int
    partitions: int
    path: list[str]
    folder: str
    files: str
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

    def broadcast(self, number: int) -> Any:
        if number not in self._broadcasts:
            [self._broadcasts[number]] = self.channel.fetch(number)
        return self._broadcasts[number]


current: Task | None = None


def running() -> Task:
    if current is None:
        raise JobError("this broadcast belongs to another process")
    return current
