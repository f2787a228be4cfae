"""What a `SparkContext` has for watching a computation, and for making it fail."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hibana import _native
from hibana.errors import InputError
lazy from hibana._subscriptions import Subscription
lazy from hibana.events import Event, Events


class Observing:
    _application: _native.Application

    def subscribe(self, listener: Callable[[Event], object]) -> Subscription:
        """Calls `listener` with each later event, on a thread that is waiting for the engine.

        The engine does not wait for it. It may use the context, and what it raises cancels the
        action that the thread was waiting for.
        """
        return Subscription(self._application, listener)

    @contextmanager
    def recordEvents(self) -> Iterator[Events]:
        """The events of a `with` block. An action's are all there by the time that it returns."""
        events = Events()
        with self.subscribe(events.append):
            yield events

    def executorNumbers(self) -> list[int]:
        """Those that have joined and are not lost. A replacement has a new number."""
        return self._application.executor_numbers

    def killExecutor(
        self, executor: int, *, atTask: int | None = None, atStep: int | None = None
    ) -> None:
        """Kills an executor's process, to show or to test recovery. Returns once it is lost.

        With `atTask` it returns at once, and the executor dies when it is given that one of its
        next tasks, counting from 1. With `atStep`, it dies when a resident loop reaches that step.
        """
        if atTask is not None and atStep is not None:
            raise InputError("give atTask or atStep, not both")
        self._application.kill_executor(executor, atTask, atStep)
