"""The exceptions that Hibana raises. Each keeps its type from executor to driver."""


class HibanaError(Exception):
    """The base of the others."""


class InputError(HibanaError, ValueError):
    """A file, argument or setting is wrong. The message gives the place and the cure."""


class JobError(HibanaError):
    """The input was sound but the job could not finish."""


class TaskError(JobError):
    """A user's function raised an exception. The message ends with its traceback."""

    def __init__(self, message: str, type_name: str = "", partition: int = 0) -> None:
        super().__init__(message)
        self.type_name = type_name
        self.partition = partition


class CancelledError(JobError):
    """The job was called off from another thread."""
