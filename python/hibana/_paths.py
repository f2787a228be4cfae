"""Paths as Spark's users write them. One that is a URL is served by core's storage."""

import io
import os
import re
from collections.abc import Buffer, Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
lazy from concurrent.futures import ThreadPoolExecutor
lazy from tempfile import TemporaryDirectory

from hibana._native import storage
from hibana.errors import InputError

type PathLike = str | os.PathLike[str]

_REQUESTS_AT_ONCE = 16
_REQUEST_BYTES = 1 << 22


def path_text(path: PathLike) -> str:
    """Without `file:`, and with the `//` that Spark lets `hdfs:/path` leave out."""
    text = re.sub("(^|,)file:(//)?(?=/)", r"\1", os.fspath(path))
    if found := re.match("(s3a?|s?webhdfs|hdfs):/(?!/)", text):
        if found[1] != "hdfs" or not isinstance(path, str):
            raise InputError(f"{text}: a URL needs //, which pathlib drops; pass it as a str")
        return f"hdfs://{text.removeprefix('hdfs:')}"
    return text


def map_paths[T](request: Callable[[str], T], paths: Sequence[str]) -> list[T]:
    """Several at a time, if they are remote. Even if it fails, none goes on afterwards."""
    if len(paths) < 2 or not storage.is_remote(paths[0]):
        return list(map(request, paths))
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        return list(pool.map(request, paths))


class RemoteFile(io.RawIOBase):
    """Each read is a request for just that range."""

    def __init__(self, url: str) -> None:
        self._reader, self._position = storage.Reader(url), 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        self._position = offset + (0, self._position, self._reader.size)[whence]
        return self._position

    def readinto(self, buffer: Buffer, /) -> int:
        count = self._reader.read_at(self._position, memoryview(buffer))  # type: ignore[arg-type]
        self._position += count
        return count

    def readall(self) -> bytes:
        return self.read(max(self._reader.size - self._position, 0)) or b""


def open_file(path: str) -> io.BufferedReader:
    if storage.is_remote(path):
        return io.BufferedReader(RemoteFile(path), _REQUEST_BYTES)
    return Path(path).open("rb")


def read_file(path: str) -> bytes:
    with open_file(path) as file:
        return file.read()


class _Upload(io.RawIOBase):
    def __init__(self, writer: storage.Writer) -> None:
        self._writer = writer

    def writable(self) -> bool:
        return True

    def write(self, data: Buffer, /) -> int:
        view = memoryview(data).cast("B")
        self._writer.write(view)  # type: ignore[arg-type]
        return len(view)


@contextmanager
def arrow_sink(path: str) -> Iterator[str | BinaryIO]:
    """What Arrow takes to write a file. A remote one appears only if the block ends well."""
    if not storage.is_remote(path):
        yield path
        return
    writer = storage.Writer(path)
    yield _Upload(writer)  # type: ignore[misc]
    writer.close()


@contextmanager
def on_this_machine(source: storage.Facts) -> Iterator[Path]:
    """A file or folder itself or, if it is remote, a copy of the same name while the block runs."""
    if not storage.is_remote(source.path):
        yield Path(source.path)
        return
    with TemporaryDirectory(prefix="hibana-") as folder:
        yield _download(source, Path(folder))


def _download(source: storage.Facts, folder: Path) -> Path:
    copy = folder / storage.base_name(source.path)
    if not source.folder:
        storage.copy_file(source.path, str(copy))
        return copy
    copy.mkdir()
    for entry in storage.entries(source.path):
        _download(entry, copy)
    return copy
