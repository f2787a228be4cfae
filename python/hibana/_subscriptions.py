"""How the engine's events reach Python. They wait in a queue until a thread calls the engine."""

import threading
import typing
from collections import deque
from collections.abc import Callable
from typing import Any, Self

from hibana import _native, events

# In the order of the engine's `EventBody`.
_KINDS = events.Event.__subclasses__()
_STEP_KINDS = typing.get_args(events.LineageStep.__annotations__["kind"])

_lock = threading.RLock()
_open: list[Subscription] = []


def _step(number: int, name: str, kind: int, *rest: Any) -> events.LineageStep:
    return events.LineageStep(number, name, _STEP_KINDS[kind], *rest)


def _event(index: int, at: float, fields: tuple[Any, ...]) -> events.Event:
    kind = _KINDS[index]
    named = dict(zip(kind.__match_args__, fields, strict=True))
    match kind:
        case events.ApplicationStarted:
            named["settings"] = dict(named["settings"])
        case events.StageStarted:
            named["steps"] = [_step(*step) for step in named["steps"]]
        case events.TaskEnded:
            named["bytes"] = events.TaskBytes(*named["bytes"])
            named["stored"] = [events.StoredPartition(*each) for each in named["stored"]]
        case events.LoopStep:
            named["values"] = dict(named["values"])
    return kind(at=at, **named)


class Subscription:
    """Calls a listener with each event, until it is closed or its `with` block ends."""

    def __init__(
        self, application: _native.Application, listener: Callable[[events.Event], object]
    ) -> None:
        self._listener = listener
        self._taken: deque[tuple[int, float, tuple[Any, ...]]] = deque()
        self._calling = False
        self._queue = _native.EventQueue(application)
        with _lock:
            _open.append(self)

    def close(self) -> None:
        """The listener first hears what it has yet to."""
        self._queue.close()
        with _lock:
            if self in _open:
                _open.remove(self)
                self._deliver()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _deliver(self) -> None:
        if self._calling:  # The listener itself has called the engine.
            return
        self._calling = True
        try:
            self._taken.extend(self._queue.take())
            while self._taken:
                self._listener(_event(*self._taken.popleft()))
        finally:
            self._calling = False


def deliver() -> None:
    with _lock:
        for subscription in _open.copy():
            subscription._deliver()
