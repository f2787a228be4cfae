"""The commands that start executors and workers: this interpreter, with this copy of Hibana.

Neither runs the user's script again, so that needs no guard, and need not be a file.
"""

import sys
from pathlib import Path


def _python(statement: str) -> list[str]:
    home = str(Path(__file__).absolute().parent.parent)
    found = "import sys; sys.path.insert(0, sys.argv[1]); import hibana; del sys.path[0]"
    return [sys.executable, "-P", "-c", f"{found}; {statement}", home]


def executor_command() -> list[str]:
    return _python("from hibana._native import serve_executor; serve_executor()")
