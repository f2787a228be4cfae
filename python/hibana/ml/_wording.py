"""Native messages name the command's flags. In Python they name the keywords."""

import functools
import logging
import re
from collections.abc import Callable

from hibana.errors import HibanaError
from hibana.ml._options import Settings

_KEYWORDS = {
    name.replace("_", "-"): name
    for name in (*Settings.__optional_keys__, "rank", "alpha", "warm_start", "relevant_from")
} | {
    "lambda": "lambda_",
    "explicit": 'only="explicit"',
    "no-biases": "biases=False",
    "overwrite": "overwrite=True",
    "values ratings": 'values="ratings"',
    "confidence damped": 'confidence="damped"',
}
# Quoted text is the user's own.
_FLAG = re.compile(rf'"[^"]*"|(?<!\S)--({"|".join(sorted(_KEYWORDS, reverse=True))})(?![\w-])')


def _reworded(message: str) -> str:
    message = message.replace(" (see --", " (see the option --")
    return _FLAG.sub(lambda match: _KEYWORDS.get(match[1], match[0]), message)


def naming_keywords[**P, T](call: Callable[P, T]) -> Callable[P, T]:
    """Rewords the errors and notices of a call."""

    def reword(notice: logging.LogRecord) -> bool:
        notice.msg, notice.args = _reworded(notice.getMessage()), None
        return True

    @functools.wraps(call)
    def reworded(*args: P.args, **keywords: P.kwargs) -> T:
        logger, own = logging.getLogger("hibana"), functools.partial(reword)
        logger.addFilter(own)
        try:
            return call(*args, **keywords)
        except HibanaError as error:
            error.args = (_reworded(str(error)),)
            raise
        finally:
            logger.removeFilter(own)

    return reworded
