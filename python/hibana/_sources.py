"""The methods of `SparkContext` that make RDDs."""

import builtins
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hibana import _native, _pickling
from hibana._native import storage
from hibana._paths import PathLike, open_file, path_text, read_file
from hibana._worker.task import Task
from hibana.errors import InputError
from hibana.rdd import RDD
from hibana.rdd._lineage import (
    MOST_PARTITIONS,
    Lineage,
    check_rdds,
    checked_count,
    of_dataset,
    of_inputs,
)

if TYPE_CHECKING:
    from hibana.context import SparkContext


def _cuts(size: int, slices: int) -> list[int]:
    """As in PySpark, a list is cut only between batches, so that the partitions are the same."""
    batch = max(1, min(size // slices, 1024))
    batches = -(-size // batch)
    return [min(size, i * batches // slices * batch) for i in range(slices + 1)]


def _read_pickles(path: str) -> Iterator[Any]:
    with open_file(path) as file:
        if file.peek(1)[:1] not in (b"", pickle.PROTO):
            raise InputError(f"{path}: this is not what Hibana's saveAsPickleFile writes")
        while file.peek(1):
            try:
                batch = pickle.load(file)
            except (pickle.UnpicklingError, EOFError) as error:
                raise InputError(f"{path}: the file is damaged: {error}") from None
            if not isinstance(batch, list):
                raise InputError(f"{path}: this holds a {type(batch).__name__}, and not lists")
            yield from batch


def _read_records(length: int, path: str) -> Iterator[bytes]:
    with open_file(path) as file:
        if file.seek(0, os.SEEK_END) % length:
            raise InputError(f"{path}: its size is no multiple of the record length, {length}")
        file.seek(0)
        yield from iter(partial(file.read, length), b"")


def _slice[T](elements: Sequence[T], size: int, task: Task, nothing: object) -> Sequence[T]:
    i, slices = task.partition, task.setting.partitions
    return elements[i * size // slices : (i + 1) * size // slices]


class Sources:
    _application: _native.Application
    defaultParallelism: int

    @property
    def _context(self) -> SparkContext:
        return self  # type: ignore[return-value]

    def _count(self, partitions: int | None) -> int:
        return self.defaultParallelism if partitions is None else checked_count(partitions)

    def parallelize[T](self, c: Iterable[T], numSlices: int | None = None) -> RDD[T]:
        """A `range` is never stored: each task makes its own part."""
        slices = self._count(numSlices)
        if isinstance(c, builtins.range):
            size = (c[-1] - c[0]) // c.step + 1 if c else 0  # It may be too long for `len`.
            return of_inputs(self._context, "range", partial(_slice, c, size), slices)
        elements = c if isinstance(c, list) else list(c)
        parts = (elements[start:end] for start, end in pairwise(_cuts(len(elements), slices)))
        dataset = _native.Dataset.of_slices(self._application, parts, _pickling.pickle_elements)
        return of_dataset(self._context, dataset)

    def range(
        self, start: int, end: int | None = None, step: int = 1, numSlices: int | None = None
    ) -> RDD[int]:
        if end is None:
            start, end = 0, start
        return self.parallelize(builtins.range(start, end, step), numSlices)

    def emptyRDD(self) -> RDD[Any]:
        return self.parallelize([], 1)

    def union(self, rdds: Sequence[Lineage[Any]]) -> RDD[Any]:
        if not rdds:
            return self.emptyRDD()
        check_rdds("union", *rdds)
        shared = rdds[0].partitioner
        if any(each.partitioner != shared for each in rdds):
            shared = None
        dataset = _native.Dataset.union([each._dataset() for each in rdds], shared is not None)
        return of_dataset(self._context, dataset, shared)

    def textFile(
        self, name: PathLike, minPartitions: int | None = None, use_unicode: bool = True
    ) -> RDD[str]:
        """The lines of a file, a folder, a glob or a comma list of those, compressed or not."""
        return self._text(_native.Dataset.of_lines, name, minPartitions, use_unicode)

    def wholeTextFiles(
        self, path: PathLike, minPartitions: int | None = None, use_unicode: bool = True
    ) -> RDD[tuple[str, str]]:
        """The name and the text of each such file."""
        return self._text(_native.Dataset.of_files, path, minPartitions, use_unicode)

    def _text(self, read: Any, path: PathLike, partitions: int | None, text: bool) -> RDD[Any]:
        dataset = read(self._application, path_text(path), self._count(partitions or None), text)
        return of_dataset(self._context, dataset)

    def _files(
        self, name: str, path: PathLike, least: int | None, read: Callable[[str], Iterable[Any]]
    ) -> RDD[Any]:
        files = list(map(storage.absolute, _native.frames.list_files(path_text(path))))
        files = [file if storage.is_remote(file) else str(Path(file)) for file in files]
        most = MOST_PARTITIONS
        partitions = min(len(files), most if least is None else max(least, self.defaultParallelism))
        return self.parallelize(files, partitions or 1)._then(name, "flatMap", read)

    def pickleFile(self, name: PathLike, minPartitions: int | None = None) -> RDD[Any]:
        """What `saveAsPickleFile` wrote, in the same partitions. Read only files that you trust."""
        return self._files("pickleFile", name, None, _read_pickles)

    def binaryFiles(
        self, path: PathLike, minPartitions: int | None = None
    ) -> RDD[tuple[str, bytes]]:
        """The absolute path and the bytes of each file."""
        return self._files(
            "binaryFiles", path, minPartitions or 1, lambda file: [(file, read_file(file))]
        )

    def binaryRecords(self, path: PathLike, recordLength: int) -> RDD[bytes]:
        if recordLength < 1:
            raise InputError(f"recordLength must be 1 or more, not {recordLength}")
        return self._files("binaryRecords", path, 1, partial(_read_records, recordLength))
