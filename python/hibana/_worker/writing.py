"""Elements as the bytes of a file, or as the input of a command."""

import io
import os
import selectors
import shlex
import subprocess
from collections.abc import Buffer, Iterable, Iterator
from itertools import batched
from typing import Any

import cloudpickle

from hibana._worker.task import Task

_PIECE = 1 << 16


class _Part(io.RawIOBase):
    """The task's part of a saved folder."""

    def __init__(self, task: Task) -> None:
        self._channel = task.channel

    def writable(self) -> bool:
        return True

    def write(self, data: Buffer) -> int:
        self._channel.write_bytes(piece := bytes(data))
        return len(piece)


def _text(element: Any) -> str:
    return element.decode(errors="surrogateescape") if type(element) is bytes else str(element)


def as_lines(task: Task, elements: Iterator[Any]) -> Iterable[Any]:
    buffered = io.BufferedWriter(_Part(task), _PIECE)
    with io.TextIOWrapper(buffered, "utf-8", "surrogateescape", newline="") as file:
        file.writelines(f"{x if type(x) is str else _text(x)}\n" for x in elements)
    return ()


def as_pickles(batch_size: int, task: Task, elements: Iterator[Any]) -> Iterable[Any]:
    with io.BufferedWriter(_Part(task), _PIECE) as file:
        for batch in batched(elements, batch_size, strict=False):
            cloudpickle.dump(list(batch), file, 5)
    return ()


def _next_lines(elements: Iterator[Any]) -> bytearray:
    lines = bytearray()
    for element in elements:
        lines += (_text(element).rstrip("\n") + "\n").encode(errors="surrogateescape")
        if len(lines) >= _PIECE:
            break
    return lines


def through_command(
    command: str, environment: dict[str, str], check: bool, task: Task, elements: Iterator[Any]
) -> Iterator[str]:
    pipe = subprocess.PIPE
    process = subprocess.Popen(
        shlex.split(command), 0, stdin=pipe, stdout=pipe, env=os.environ | environment
    )
    with process, selectors.DefaultSelector() as selector:
        assert process.stdin
        assert process.stdout
        os.set_blocking(process.stdin.fileno(), False)
        selector.register(process.stdin, selectors.EVENT_WRITE)
        selector.register(process.stdout, selectors.EVENT_READ)
        unsent, unended = bytearray(), bytearray()
        try:
            while selector.get_map():
                for ready, event in selector.select():
                    if event == selectors.EVENT_WRITE:
                        unsent = unsent or _next_lines(elements)
                        if not unsent or not _send(ready.fd, unsent):
                            selector.unregister(process.stdin)
                            process.stdin.close()
                    elif text := os.read(ready.fd, _PIECE):
                        unended += text
                        if b"\n" in text:
                            *lines, unended = unended.split(b"\n")
                            yield from (line.decode(errors="replace") for line in lines)
                    else:
                        selector.unregister(process.stdout)
        except BaseException:
            process.kill()
            raise
    if unended:
        yield unended.decode(errors="replace")
    if check and process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)


def _send(descriptor: int, unsent: bytearray) -> bool:
    """Takes off what the pipe had room for. False once the command has stopped reading."""
    try:
        del unsent[: os.write(descriptor, unsent)]
    except BrokenPipeError:
        return False
    return True
