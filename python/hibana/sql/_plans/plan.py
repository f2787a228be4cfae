"""A DataFrame's recipe: a source of batches, then steps on each batch."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Protocol

import pyarrow as pa

from hibana.sql._compute.bound import ROW, Bound, new_key, only
from hibana.sql._plans.batches import Batches, Rdd, empty, first_rows, pack, unpack, with_index
from hibana.sql._plans.steps import Extend
from hibana.sql._scope import Attribute, Scope

if TYPE_CHECKING:
    from hibana.sql.session import SparkSession

type Keys = frozenset[str]
type Transform = Callable[[pa.RecordBatch], pa.RecordBatch]

_LEAST_SHARE, _MOST_SHARE = 1 << 20, 1 << 26


class Step(Protocol):
    @property
    def title(self) -> str: ...

    def pruned(self, keys: Keys) -> tuple[Keys, Transform | None]:
        """What the step needs in order to give `keys`, and what it then does."""


class Source(ABC):
    def __init__(self, title: str, *inputs: Plan) -> None:
        self.title, self.inputs = title, inputs
        self._built: dict[Keys, Rdd] = {}

    def rdd(self, keys: Keys) -> Rdd:
        """The same RDD for the same columns, so that its shuffles are not run again."""
        if keys not in self._built:
            self._built[keys] = self.build(keys)
        return self._built[keys]

    @abstractmethod
    def build(self, keys: Keys) -> Rdd:
        """Batches with these columns at least."""

    def top(self, keys: Keys, rows: int) -> list[pa.RecordBatch] | None:
        """The first rows, if there is a quicker way to them than through `rdd`."""
        return None


class Made(Source):
    def __init__(self, make: Callable[[Keys], Rdd], title: str, *inputs: Plan) -> None:
        super().__init__(title, *inputs)
        self._make = make

    def build(self, keys: Keys) -> Rdd:
        return self._make(keys)


@dataclass(frozen=True, eq=False)
class Plan:
    session: SparkSession
    attributes: Sequence[Attribute]
    source: Source
    size: float = math.inf
    """A generous guess at the bytes of all its rows."""
    steps: Sequence[Step] = ()
    join_keys: Sequence[Attribute] = ()
    dropped: Sequence[Attribute] = ()
    """These two are as in `Scope`. One may still filter and sort by a dropped column."""
    broadcast: bool = False

    @property
    def keys(self) -> Keys:
        return frozenset(attribute.key for attribute in self.attributes)

    def scope(self, with_dropped: bool = False) -> Scope:
        dropped = self.dropped if with_dropped else ()
        return Scope(self.session.conf._rules(), self.attributes, self.join_keys, dropped)

    def then(self, step: Step) -> Plan:
        return replace(self, steps=(*self.steps, step))

    def fed_by(self, source: Source) -> Plan:
        return replace(self, source=source, steps=())

    def showing(self, attributes: Sequence[Attribute]) -> Plan:
        kept = {attribute.identity for attribute in attributes}
        gone = [attribute for attribute in self.attributes if attribute.identity not in kept]
        return replace(self, attributes=attributes, dropped=(*gone, *self.dropped))

    def computing(self, bounds: Iterable[Bound]) -> tuple[Plan, list[str]]:
        """A plan whose batches can also hold these values, and their keys there."""
        keyed = [(bound.key or new_key(), bound) for bound in bounds]
        new = {key: bound for key, bound in keyed if bound.key is None}
        return self.then(Extend(new)) if new else self, [key for key, _ in keyed]

    def shares(self, *rdds: Rdd) -> int:
        """The number of partitions for a shuffle of these rows."""
        if chosen := self.session.conf._shuffle_partitions():
            return chosen
        cores = int(self.session.sparkContext.defaultParallelism)
        if self.size == math.inf:
            return max(cores, *(int(rdd.getNumPartitions()) for rdd in rdds))
        return max(
            math.ceil(self.size / _MOST_SHARE), min(cores, int(self.size // _LEAST_SHARE)), 1
        )

    def rdd(self, keys: Keys) -> Rdd:
        """Batches with just these columns, in the order of their keys."""
        needed, run = self._pipeline(keys)
        return with_index(self.source.rdd(needed), "DataFrame", run)

    def head(self, keys: Keys, rows: int) -> list[pa.RecordBatch]:
        needed, run = self._pipeline(keys)
        if all(isinstance(step, Extend) and not step.numbers_rows for step in self.steps):
            top = self.source.top(needed, rows)
            if top is not None:
                return list(run(0, top))
        rdd, found, start = self.rdd(keys), list[pa.RecordBatch](), 0
        while start < rdd.getNumPartitions() and (left := rows - sum(map(len, found))) > 0:
            parts = range(start, start := min(4 * start + 1, rdd.getNumPartitions()))
            packed = self.session.sparkContext.runJob(rdd, partial(_packed_head, left), list(parts))
            found += first_rows(left, map(unpack, packed))
        return found

    def outline(self, margin: str = "") -> Iterator[str]:
        """A line for each step from the last back, then the source, and below it its inputs."""
        titles = [*(step.title for step in reversed(self.steps)), self.source.title]
        yield from (margin + title for title in titles if title)
        for plan in self.source.inputs:
            lines = plan.outline(margin + "   ")
            yield f"{margin}+- {next(lines).lstrip()}"
            yield from lines

    def no_rows(self) -> pa.RecordBatch:
        return empty({attribute.key: attribute.type for attribute in self.attributes})

    def _pipeline(self, keys: Keys) -> tuple[Keys, Callable[[int, Batches], Batches]]:
        needed, transforms = keys, []
        for step in reversed(self.steps):
            needed, transform = step.pruned(needed)
            if transform is not None:
                transforms.append((transform, ROW in needed))
            needed -= {ROW}
        return needed, partial(_run, transforms[::-1], keys)


def _packed_head(rows: int, batches: Batches) -> Iterator[bytes]:
    return map(pack, first_rows(rows, batches))


def _run(
    transforms: list[tuple[Transform, bool]], keys: Keys, partition: int, batches: Batches
) -> Iterator[pa.RecordBatch]:
    places = [partition << 33] * len(transforms)
    for batch in batches:
        for n, (transform, numbered) in enumerate(transforms):
            if numbered:
                numbers = pa.arange(places[n], places[n] + len(batch))
                places[n] += len(batch)
                batch = batch.append_column(ROW, numbers)
            batch = transform(batch)
        if len(batch):
            yield only(batch, keys)
