"""The library's messages name the command's flags. Here they name Python's arguments."""

import functools
import logging
import re
from collections.abc import Callable, Iterable
from contextvars import ContextVar

from hibana.errors import InputError

_ARGUMENTS = {
    "--weight hops": "weight=None",
    "--directed": "directed=True",
    "--undirected": "directed=False",
    "--overwrite": "overwrite=True",
    "--without": "without()",
    "--default-capacity": "with_default_capacity()",
    "--by failure": "by_failure",
    "--from": "sources",
    "--to": "targets",
    "--all": "equal_cost_routes()",
    "--backslash-escapes yes": "backslash_escapes=True",
    "--backslash-escapes no": "backslash_escapes=False",
    "--no-header": "header=False",
    "--lambda": "lambda_",
    "--explicit": 'only="explicit"',
    "--no-biases": "biases=False",
    "--values": "values=...",
    "--duplicates": "duplicates=...",
    "--values ratings": 'values="ratings"',
    "--confidence damped": 'confidence="damped"',
}
_PHRASES = "|".join(flag for flag in _ARGUMENTS if " " in flag)
_FLAG = re.compile(rf'"(?:[^"\\]|\\.)*"|(?<!\S)(?:{_PHRASES}|--[a-z]+(?:-[a-z]+)*)(?![\w/]|\.\w)')
_logger = logging.getLogger("hibana")
#: The notices of the call that is under way.
heard: ContextVar[list[str]] = ContextVar("heard")


def reword(message: str) -> str:
    """Text in quotes is the user's, and stays."""

    def argument(found: re.Match[str]) -> str:
        flag = found[0]
        return flag if flag[0] == '"' else _ARGUMENTS.get(flag, flag[2:].replace("-", "_"))

    return _FLAG.sub(argument, message)


def worded[**P, R](call: Callable[P, R]) -> Callable[P, R]:
    """Rewords the errors and notices of a public call."""

    @functools.wraps(call)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        token = heard.set([])
        try:
            return call(*args, **kwargs)
        except InputError as error:
            error.args = (reword(str(error)),)
            raise
        finally:
            heard.reset(token)

    return wrapper


def tell(notices: Iterable[str]) -> None:
    for notice in notices:
        _logger.warning(notice)


def _reword_notice(record: logging.LogRecord) -> bool:
    if (notices := heard.get(None)) is not None:
        if record.getMessage() in notices:  # A call may read a file twice.
            return False
        notices.append(record.getMessage())
        record.msg, record.args = reword(notices[-1]), ()
    return True


_logger.addFilter(_reword_notice)
