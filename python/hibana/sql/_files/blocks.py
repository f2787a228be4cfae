"""Text files in blocks of whole rows."""

import codecs
import mmap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from hibana._native import frames, storage
from hibana._paths import RemoteFile, map_paths, open_file
from hibana.errors import InputError
from hibana.sql._files import separators
from hibana.sql._files.listing import File
from hibana.sql._files.scanning import Split, task_bytes

if TYPE_CHECKING:
    from hibana.sql.session import SparkSession

BLOCK_BYTES = 1 << 22
_LONGEST_ROW = 1 << 28
_IN_DOUBT = (
    r"inside quotes, \\ is one backslash if Spark wrote the file, and otherwise two; "
    r"""pass escape='\\' for Spark's, or escape='"' for two"""
)
END = 1 << 62
"""The end of a split that is a whole file, whose text may be longer than it."""


def count_lines(data: bytes) -> int:
    return data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")


class Block(NamedTuple):
    layout: Layout
    file: File
    offset: int
    data: bytes
    skipped: int = 0
    """Lines between the offset and the data."""

    def error(self, lines_before: int, problem: str) -> InputError:
        """Only now are the lines before the block counted."""
        line, last = self.skipped + lines_before + 1, b""
        with self.layout.open(self.file) as stream:
            for start in range(0, self.offset, BLOCK_BYTES):
                data = stream.read(min(BLOCK_BYTES, self.offset - start))
                line += count_lines(last + data) - count_lines(last)
                last = data[-1:]
        return InputError(f"{self.file.name}:{line}: {problem}")

    def text(self) -> str:
        try:
            return self.data.decode()
        except UnicodeDecodeError as error:
            problem = (
                "the text is not UTF-8; save it so, or pass its encoding, as in encoding='cp1252'"
            )
            raise self.error(count_lines(self.data[: error.start]), problem) from None


@dataclass(frozen=True)
class Layout:
    """Where rows end. By default each line is one."""

    encoding: str | None = None
    separator: str = ","
    quote: str = ""
    escape: str | None = None
    comment: str = ""
    trim: bool = False
    long_separator: str = ""
    """What the file has in place of `separator`."""

    def _inspect(self, file: File) -> tuple[int, str, str]:
        """Core knows a file's size, compression and encoding, and refuses what is not text."""
        try:
            encoding = codecs.lookup(self.encoding or "utf-8").name.removesuffix("-sig")
        except LookupError:
            raise InputError(f"the encoding {self.encoding!r} is unknown") from None
        return frames.inspect_text(file.path, "" if encoding == "utf-8" else encoding)

    def _escaping(self, file: File, needed: bool = False) -> Layout:
        """With the escape that the file's name and top show, or if `needed` all of it."""
        if self.escape is not None or not self.quote:
            return self
        separator = self.long_separator or self.separator if self.quote == '"' else ""
        escapes, doubt = frames.inspect_escapes(
            file.path, self._inspect(file)[2], separator, needed and bool(separator)
        )
        if doubt:
            raise InputError(f"{file.name}:{doubt}: {_IN_DOUBT}")
        return replace(self, escape="\\") if escapes else self

    def open(self, file: File) -> pa.NativeFile:
        _, compression, encoding = self._inspect(file)
        source = open_file(file.path) if storage.is_remote(file.path) else file.path
        stream = pa.input_stream(source, compression or None)
        if encoding:
            stream = pa.transcoding_input_stream(stream, encoding, "utf-8")
        if self.long_separator:
            stream = separators.shortened(stream, self.long_separator, file.name)
        return stream

    def cut(
        self, data: bytes | memoryview, at_least: int, whole: bool
    ) -> tuple[int | None, bytes | None, bool]:
        quote, comment = self.quote or "\0", self.comment or "\0"
        escape = None if self.escape is None else self.escape or quote
        return frames.cut_csv(
            np.frombuffer(data, np.uint8),
            at_least,
            whole,
            self.separator,
            quote,
            escape,
            comment,
            self.trim,
        )

    def splits(
        self, session: SparkSession, files: Sequence[File], whole: bool = False
    ) -> list[Split]:
        by_path = {file.path: file for file in files}
        found = map_paths(lambda path: self._inspect(by_path[path]), [file.path for file in files])
        step, splits = task_bytes(session, sum(size for size, _, _ in found)), []
        for file, (size, compression, encoding) in zip(files, found, strict=True):
            if whole or compression or encoding or self.long_separator or size <= step:
                splits.append(Split(file, 0, END, size))
            else:
                ends = [0, *self._escaping(file)._row_ends(file, step), size]
                splits += [Split(file, a, b, b - a) for a, b in pairwise(ends) if a < b]
        return splits

    def _row_ends(self, file: File, step: int) -> Iterator[int]:
        """Only the text before a line shows whether it is inside quotes, so this goes in order."""
        if storage.is_remote(file.path):
            yield from self._remote_row_ends(file, step)
            return
        with (
            Path(file.path).open("rb") as opened,
            mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as mapped,
            memoryview(mapped) as text,
        ):
            at = len(codecs.BOM_UTF8) * (mapped[:3] == codecs.BOM_UTF8)
            for goal in range(step, file.size, step):
                while at < goal:
                    end, _, unclosed = self.cut(text[at:], min(goal - at, BLOCK_BYTES), whole=True)
                    if unclosed or not end:
                        return  # The task that gets the rest reports it.
                    at += end
                yield at

    def _remote_row_ends(self, file: File, step: int) -> Iterator[int]:
        """Text that has no quotes is only looked at where it is cut."""
        remote = RemoteFile(file.path)
        at = len(codecs.BOM_UTF8) * (remote.read(3) == codecs.BOM_UTF8)
        for goal in range(step, file.size, step):
            at, spare = at if self.quote else max(at, goal - 1), 1 << 16
            while at < goal:
                least = min(goal - at, BLOCK_BYTES)
                remote.seek(at)
                text = remote.read(least + spare) or b""
                end, _, unclosed = self.cut(text, least, whole=at + len(text) == file.size)
                if unclosed or spare > 2 * _LONGEST_ROW:
                    return
                at, spare = (at + end, 1 << 16) if end else (at, 4 * spare)
            yield at

    def blocks(self, split: Split, size: int = BLOCK_BYTES) -> Iterator[Block]:
        """A CSV's blocks are in the standard form."""
        try:
            with self.open(split.file) as stream:
                if split.begin:
                    stream.seek(split.begin)
                yield from self._blocks(stream, split, size)
        except (OSError, UnicodeError) as error:
            raise InputError(f"{split.file.name}: cannot be read: {error}") from None

    def _blocks(self, stream: pa.NativeFile, split: Split, size: int) -> Iterator[Block]:
        offset, data, whole = split.begin, b"", False
        layout, settled = self._escaping(split.file), False
        while not whole or data:
            more = stream.read(min(max(size, len(data)), split.end - offset - len(data)))
            data, whole = data + more, not more or offset + len(data) + len(more) == split.end
            if offset == 0 and data.startswith(codecs.BOM_UTF8):
                offset, data = len(codecs.BOM_UTF8), data[len(codecs.BOM_UTF8) :]
            if not settled and self.quote and b"\\" in data and rb"\\" in data and b'"' in data:
                layout, settled = layout._escaping(split.file, needed=True), True
            block = Block(self, split.file, offset, data)
            end, standard, unclosed = layout.cut(
                data, len(data) if whole else len(data) * 63 // 64, whole
            )
            if end is None and not whole:
                end, standard, unclosed = layout.cut(data, len(data) // 2, whole)
            if unclosed:
                problem = (
                    "a quote is not closed; close it, or pass quote='' if quotes are plain text"
                )
                raise block.error(count_lines(data[:end]), problem)
            if end is None and len(data) > 2 * _LONGEST_ROW:
                raise block.error(0, "a row from here on is over 256 MiB long; is a quote open?")
            if end:
                yield block._replace(data=data[:end] if standard is None else standard)
                offset, data = offset + end, data[end:]
