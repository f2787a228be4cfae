"""Starting executors and workers: this interpreter, with this copy of Hibana.

Neither runs the user's script again, so that needs no guard, and need not be a file.
"""

import contextlib
import logging
import os
import sys
import threading
import time
from pathlib import Path
lazy import traceback

from hibana import _native
from hibana.conf import ENVIRONMENT_PREFIX, SparkConf
from hibana.errors import JobError

# There is a worker for each core already.
_THREAD_COUNTS = """
    OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS BLIS_NUM_THREADS NUMEXPR_NUM_THREADS
""".split()  # noqa: SIM905


def _python(module: str, function: str) -> list[str]:
    home = str(Path(__file__).absolute().parent.parent)
    found = "import sys; sys.path.insert(0, sys.argv[1]); import hibana; del sys.path[0]"
    return [sys.executable, "-P", "-c", f"{found}; import {module}; {module}.{function}()", home]


def _worker() -> list[str]:
    return _python("hibana._worker.main", "serve")


def serve_executor() -> None:
    _native.serve_executor(_worker())


def _worker_environment(conf: SparkConf) -> list[bytes]:
    """What a worker has beyond its executor's variables."""
    variables = dict.fromkeys(_THREAD_COUNTS, "1")
    for key, value in conf.getAll():
        if key.startswith(ENVIRONMENT_PREFIX):
            variables[key.removeprefix(ENVIRONMENT_PREFIX)] = value
    # All workers must agree on where a key belongs.
    seed = conf.get(f"{ENVIRONMENT_PREFIX}PYTHONHASHSEED", "")
    variables["PYTHONHASHSEED"] = seed if seed.isdecimal() else "0"
    return [os.fsencode(f"{name}={value}") for name, value in variables.items()]


def start(settings: dict[str, str], conf: SparkConf) -> _native.Application:
    application = _native.Application(
        list(settings.items()),
        _python("hibana._launching", "serve_executor"),
        _worker(),
        _worker_environment(conf),
    )
    _give_directions(application)
    return application


def switch_page(application: _native.Application, *, on: bool) -> None:
    with contextlib.suppress(JobError):  # A fork has no page, and no run needs one.
        application.switch_page(on)
        if on:
            _give_directions(application)


def _give_directions(application: _native.Application) -> None:
    if directions := application.page_directions():
        if os.isatty(2):  # It then holds the token, and a logger may write to a file.
            os.write(2, f"{directions}\n".encode())
        else:
            logging.getLogger("hibana").warning("%s", directions)


def _failure(handled: BaseException | None) -> str:
    """The exception that is on its way out of the program, or that has ended it."""
    interactive = hasattr(sys, "ps1") or sys.flags.interactive
    error = sys.exception()
    if error is None or error is handled:
        error = None if interactive else getattr(sys, "last_exc", None)
    if error is None or (isinstance(error, SystemExit) and not error.code):
        return ""
    return "".join(traceback.format_exception_only(error)).strip()


def stop(
    application: _native.Application, handled: BaseException | None = None, *, wait: bool = True
) -> None:
    """With `hibana.ui.wait`, the main thread then serves the page until Ctrl-C.

    `handled` is an exception that the program has caught, and so is no failure.
    """
    kept_page = application.stop(_failure(handled).encode(errors="backslashreplace"))
    if wait and kept_page is not None and threading.current_thread() is threading.main_thread():
        with contextlib.suppress(KeyboardInterrupt):
            sys.stdout.flush()
            logging.getLogger("hibana").warning("the run is over; its page stays until Ctrl-C")
            while True:
                time.sleep(0.1)  # Another thread may be the one that takes the signal.
