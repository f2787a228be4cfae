"""Totals that tasks add to and the driver reads."""

import copy
import itertools
import pickle
import threading
import weakref
from typing import Any, Self

from hibana import _native, _pickling
from hibana._worker import task
from hibana.errors import JobError

_numbers = itertools.count()
_made_here: weakref.WeakValueDictionary[int, Accumulator[Any]] = weakref.WeakValueDictionary()


class AccumulatorParam[T]:
    """Subclass it to accumulate values that are not numbers."""

    def zero(self, value: T) -> T:
        """The value that adds nothing, shaped like `value`."""
        raise NotImplementedError

    def addInPlace(self, value1: T, value2: T) -> T:
        """Their sum. It may change `value1`."""
        raise NotImplementedError


class AddingAccumulatorParam[T](AccumulatorParam[T]):
    """For any type with `+=`."""

    def __init__(self, zero_value: T) -> None:
        self.zero_value = zero_value

    def zero(self, value: T) -> T:
        return copy.deepcopy(self.zero_value)

    def addInPlace(self, value1: Any, value2: Any) -> Any:
        value1 += value2
        return value1


class Ledger:
    """Brings what the engine has gathered from a context's steps to their accumulators."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._steps: list[tuple[_native.Tallies, set[bytes], object]] = []

    def watch(self, tallies: _native.Tallies, kept: object) -> None:
        """`kept` lives until the step is found to be gone."""
        with self.lock:
            self.update(only_final=True)
            self._steps.append((tallies, set(), kept))

    def update(self, only_final: bool = False) -> None:
        with self.lock:
            for step in list(self._steps):
                tallies, seen, _ = step
                if tallies.final:
                    self._steps.remove(step)
                elif only_final:
                    continue
                for report in tallies.read():
                    if report not in seen:
                        seen.add(report)
                        for number, *rest in pickle.loads(report):
                            if (accumulator := _made_here.get(number)) is not None:
                                accumulator._record(*rest)


class Accumulator[T]:
    """Made by `SparkContext.accumulator`.

    Each partition of each operator counts once, however often it is computed.
    """

    def __init__(self, ledger: Ledger, value: T, accum_param: AccumulatorParam[T]) -> None:
        self.aid = next(_numbers)
        self.accum_param = accum_param
        self._ledger = ledger
        self._settled = value
        # By operator and partition. What `take` left unfinished may yet be replaced by the whole.
        self._counted: set[tuple[int, int]] = set()
        self._unfinished: dict[tuple[int, int], T] = {}
        _made_here[self.aid] = self

    @property
    def value(self) -> T:
        with self._ledger.lock:
            self._ledger.update()
            total = copy.deepcopy(self._settled) if self._unfinished else self._settled
            for part in self._unfinished.values():
                total = self.accum_param.addInPlace(total, part)
            return total

    @value.setter
    def value(self, value: T) -> None:
        with self._ledger.lock:
            self._ledger.update()
            self._settled, self._unfinished = value, {}

    def add(self, term: T) -> None:
        self._add(term)  # Passed as `total.add`, this very function travels.

    def _add(self, term: T) -> None:
        with self._ledger.lock:
            self._settled = self.accum_param.addInPlace(self._settled, term)

    def __iadd__(self, term: T) -> Self:
        self.add(term)
        return self

    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        return f"Accumulator<id={self.aid}, value={self.value}>"

    def __reduce__(self) -> tuple[Any, ...]:
        if (found := _pickling.references.get()) is not None:
            found.accumulators = True
        return _named, (self.aid, self.accum_param.zero(self._settled), self.accum_param)

    def _record(self, place: tuple[int, int], whole: bool, part: T) -> None:
        if place in self._counted:
            return
        if whole:
            self._counted.add(place)
            self._unfinished.pop(place, None)
            self.add(part)
        else:
            self._unfinished[place] = part


class _InTask[T](Accumulator[T]):
    """What one operator adds in one task."""

    def __init__(self, aid: int, zero: T, accum_param: AccumulatorParam[T]) -> None:
        self.aid, self._settled, self.accum_param = aid, zero, accum_param
        self.used = False

    @property
    def value(self) -> T:
        raise JobError("only the driver can read an accumulator")

    @value.setter
    def value(self, value: T) -> None:
        raise JobError("only the driver can set an accumulator")

    def _add(self, term: T) -> None:
        self.used = True
        self._settled = self.accum_param.addInPlace(self._settled, term)

    def __repr__(self) -> str:
        return f"Accumulator<id={self.aid}>"


def _named(aid: int, zero: Any, accum_param: AccumulatorParam[Any]) -> Accumulator[Any]:
    if (original := _made_here.get(aid)) is not None:
        return original
    handle = _InTask(aid, zero, accum_param)
    return task.current.accumulators.setdefault(aid, handle) if task.current else handle
