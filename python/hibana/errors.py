"""The exceptions that Hibana raises. Each keeps its type from executor to driver."""

import pickle
import re
from collections.abc import Container
lazy import linecache

_FRAME_WITHOUT_SOURCE = r'(?m)^  File "(.+)", line (\d+), in .+\n(?!    )'


class HibanaError(Exception):
    """The base of the others."""


class InputError(HibanaError, ValueError):
    """A file, argument or setting is wrong. The message gives the place and the cure."""


class PicklingError(InputError, pickle.PicklingError):
    """A function or value holds something that cannot leave its process."""


class AnalysisException(InputError):  # noqa: N818
    """A DataFrame's columns, types or paths do not fit what was asked of it."""


class JobError(HibanaError):
    """The input was sound but the job could not finish."""


class TaskError(JobError):
    """A user's function raised an exception. The message ends with its traceback."""

    def __init__(self, message: str, type_name: str = "", partition: int = 0) -> None:
        super().__init__(re.sub(_FRAME_WITHOUT_SOURCE, _with_source, message))
        self.type_name = type_name
        self.partition = partition


def _with_source(frame: re.Match[str]) -> str:
    """A notebook's cells are no files, so only the driver has their text."""
    line = linecache.getline(frame[1], int(frame[2])).strip()
    return f"{frame[0]}    {line}\n" if line else frame[0]


class CancelledError(JobError):
    """The job was called off from another thread."""


def unsupported(owner: object, name: str, left_out: Container[str]) -> AttributeError:
    """For `__getattr__`. `left_out` has the names that PySpark has and Hibana has not."""
    kind = type(owner).__name__
    if name in left_out:
        return AttributeError(f"Hibana does not support {kind}.{name}")
    return AttributeError(f"'{kind}' object has no attribute '{name}'", name=name, obj=owner)
