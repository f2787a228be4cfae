"""The life of a worker."""

import gc
import importlib
import io
import os
import pickle
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NoReturn
lazy import traceback

from hibana import _classes, _native, _pickling
from hibana._scratch import is_served
from hibana._worker import fusion, task
from hibana._worker.task import Operator, Task
from hibana.errors import InputError


def serve() -> NoReturn:
    """Runs tasks from the socket on standard input, until its other end has gone."""
    channel = _native.Channel(os.dup(0), _pickling.pickle_in_worker)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # So that tasks' lines do not break each other.
    own_path = list(sys.path)
    gc.freeze()
    broadcasts: dict[int, Any] = {}
    while True:
        partition, memory, program, forgotten = channel.next_task()
        for number in forgotten:
            broadcasts.pop(number, None)
        setting, parts = pickle.loads(program)
        channel.unbatched = setting.unbatched
        task.current = Task(channel, partition, memory, setting, broadcasts)
        try:
            try:
                _adopt(task.current, own_path)
                tallies = _run(task.current, parts)
            finally:
                _flush()
        except InputError as error:
            channel.refuse(_encoded(str(error)))
        except BaseException as error:
            channel.fail(_encoded(type(error).__name__), _encoded(_account(error)))
        else:
            channel.finish(tallies)
        task.current = None


def _adopt(running: Task, own_path: list[str]) -> None:
    setting = running.setting
    added = setting.files.folder
    path = [
        running.added_files() + entry.removeprefix(added) if entry.startswith(added) else entry
        for entry in setting.path
    ]
    if is_served(added):
        # What the driver has installed may lie elsewhere here, or be for another Python.
        ours = [entry for entry, given in zip(path, setting.path, strict=True) if entry != given]
        path = path + own_path if sys.executable == setting.python else ours + own_path + path
    sys.path[:] = path
    importlib.invalidate_caches()
    _classes.up_to_date.clear()
    with suppress(OSError):
        os.chdir(setting.folder)


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()


def _run(running: Task, parts: list[bytes]) -> bytes:
    """Each part is a list of operators. Where there are accumulators, each has its own copies."""
    elements: Iterable[Any] = running.next_input()
    added = []
    ended: set[int] = set()
    for part in parts:
        running.accumulators = {}
        operators: list[Operator] = pickle.loads(part)
        elements = fusion.apply(operators, running, elements)
        number = operators[-1].number
        added.append((number, running.accumulators))
        if len(parts) > 1 or running.accumulators:
            elements = chain(elements, _note_end(ended, number))
    running.channel.write(elements)
    report = [
        (total.aid, (number, running.partition), number in ended, total._settled)
        for number, totals in added
        for total in totals.values()
        if total.used
    ]
    return _pickling.pickle_code(report, []) if report else b""


def _note_end(ended: set[int], number: int) -> Iterator[Any]:
    ended.add(number)
    yield from ()


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _account(error: BaseException) -> str:
    """The exception's message, and a traceback of the user's own frames."""
    if isinstance(error, RuntimeError) and isinstance(error.__cause__, StopIteration):
        error.add_note("A function that raises StopIteration would drop elements.")
    report = traceback.TracebackException.from_exception(error)
    ours = (__file__.removesuffix("_worker/main.py"), fusion.FILE_NAME)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    headline = str(report)
    if isinstance(error, ModuleNotFoundError):
        headline += (
            f" on the executor's host {os.uname().nodename}; install it for {sys.executable} "
            "there, or send it with addPyFile"
        )
    if not (report.stack or report.__cause__ or report.__notes__ or report.exceptions):
        return headline
    return f"{headline}\n\n{''.join(report.format()).rstrip()}"
