"""Starting executors and workers: this interpreter, with this copy of Hibana.

Neither runs the user's script again, so that needs no guard, and need not be a file.
"""

import os
import sys
from pathlib import Path

from hibana import _native
from hibana.conf import ENVIRONMENT_PREFIX, SparkConf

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
    return _native.Application(
        list(settings.items()),
        _python("hibana._launching", "serve_executor"),
        _worker(),
        _worker_environment(conf),
    )
