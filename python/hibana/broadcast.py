"""Read-only values that reach each worker once."""

import weakref
from typing import Any

from hibana import _native, _pickling
from hibana._worker import task
from hibana.errors import JobError

_made_here: weakref.WeakValueDictionary[int, Broadcast[Any]] = weakref.WeakValueDictionary()
_NOT_HERE: Any = object()


class Broadcast[T]:
    """Made by `SparkContext.broadcast`. Functions that refer to it read its `value`."""

    def __init__(self, value: T) -> None:
        self._value = value
        self._needs = _pickling.References()
        with _pickling.references.set(self._needs):
            shared = _native.SharedValue(value, _pickling.pickle_elements)
        self._id = shared.id
        self._needs.broadcasts[shared.id] = shared
        self._destroyed = False
        _made_here[self._id] = self

    @property
    def value(self) -> T:
        if self._value is _NOT_HERE:
            self._check()
            self._value = task.running().broadcast(self._id)
        return self._value

    def unpersist(self, blocking: bool = False) -> None:
        """Does nothing: copies go once neither this nor an RDD that uses it is left."""

    def destroy(self, blocking: bool = False) -> None:
        """Lets go of the value. No later function may refer to it."""
        self._value, self._needs, self._destroyed = _NOT_HERE, _pickling.References(), True

    def _check(self) -> None:
        if self._destroyed:
            raise JobError("the broadcast was destroyed")

    def __reduce__(self) -> tuple[Any, ...]:
        self._check()
        if (found := _pickling.references.get()) is not None:
            found.broadcasts |= self._needs.broadcasts
        return _named, (self._id,)


def _named(number: int) -> Broadcast[Any]:
    if (original := _made_here.get(number)) is not None:
        return original
    handle: Broadcast[Any] = Broadcast.__new__(Broadcast)
    handle._id, handle._value, handle._destroyed = number, _NOT_HERE, False
    handle._needs = _pickling.References()
    return handle
