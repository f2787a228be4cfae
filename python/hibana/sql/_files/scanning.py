"""What the formats share: dealing out splits to tasks, and adding the folders' columns."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import pyarrow as pa

from hibana.sql._compute import kinds
from hibana.sql._files.fields import FieldSyntax
from hibana.sql._files.listing import File
from hibana.sql._plans.batches import Rdd
from hibana.sql._plans.loading import adopted
from hibana.sql._plans.plan import Made, Plan
from hibana.sql._scope import Attribute

if TYPE_CHECKING:
    from hibana.sql.session import SparkSession

_LEAST_BYTES, _MOST_BYTES = 1 << 22, 1 << 27


@dataclass(frozen=True)
class Split:
    file: File
    begin: int
    end: int
    """Bytes of text, or row groups."""
    size: int


type Read = Callable[[Sequence[Attribute], Split], Iterable[pa.RecordBatch]]
"""Gives the wanted columns of a split under their keys."""


def task_bytes(session: SparkSession, total: int) -> int:
    """A size at which each core gets equally many tasks."""
    cores = int(session.sparkContext.defaultParallelism)
    return max(
        math.ceil(total / cores / max(math.ceil(total / cores / _MOST_BYTES), 1)), _LEAST_BYTES
    )


def in_tasks(session: SparkSession, splits: Sequence[Split]) -> Rdd:
    """An RDD of lists of splits, one for each partition."""
    size, done = task_bytes(session, sum(split.size for split in splits)), 0
    tasks: dict[int, list[Split]] = {}
    for split in splits:
        tasks.setdefault((done + split.size // 2) // size, []).append(split)
        done += split.size
    return session.sparkContext.parallelize(list(tasks.values()), max(len(tasks), 1))


def stored(given: Sequence[Attribute], files: Sequence[File]) -> list[Attribute]:
    """The columns of a schema that lie in the files themselves. All of them may hold nulls."""
    folders = {name.lower() for file in files[:1] for name in file.folders}
    return [replace(a, nullable=True) for a in given if a.name.lower() not in folders]


def scan(
    session: SparkSession,
    files: Sequence[File],
    splits: Sequence[Split],
    columns: Sequence[Attribute],
    given: Sequence[Attribute],
    read: Read,
) -> Plan:
    rules, folders, values = session.conf._rules(), [], {}
    for name in files[0].folders if files else ():
        texts = pa.array([file.folders[name] for file in files], kinds.STRING)
        kind = next((a.type for a in given if a.is_called(name)), None)
        if kind is None:
            kind = FieldSyntax(rules).widened(kinds.NULL, texts)
            kind = kinds.STRING if kind in (kinds.NULL, kinds.BOOLEAN) else kind
        folders.append(attribute := Attribute(name, kind))
        found = zip(texts.to_pylist(), adopted(texts, attribute, rules), strict=True)
        values[attribute.key] = (name, dict(found))
    columns, tasks = stored(columns, files), in_tasks(session, splits)

    def build(keys: frozenset[str]) -> Rdd:
        wanted = partial(read, [attribute for attribute in columns if attribute.key in keys])
        return tasks.flatMap(partial(_read, wanted, {k: values[k] for k in values if k in keys}))

    more = f" and {len(files) - 1} more" if files[1:] else ""
    source = Made(build, f"Scan {files[0].name if files else 'no file'}{more}")
    return Plan(session, [*columns, *folders], source, sum(split.size for split in splits))


def _read(
    read: Callable[[Split], Iterable[pa.RecordBatch]],
    folders: dict[str, tuple[str, dict[str | None, pa.Scalar]]],
    splits: Sequence[Split],
) -> Iterator[pa.RecordBatch]:
    for split in splits:
        split.file.check_unchanged()
        for batch in read(split):
            for key, (name, values) in folders.items():
                batch = batch.append_column(
                    key, pa.repeat(values[split.file.folders[name]], len(batch))
                )
            yield batch
