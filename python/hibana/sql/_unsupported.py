"""Refusing, by name, the parts of PySpark that Hibana lacks."""

from typing import Any


def unsupported(what: str, instead: str = "") -> NotImplementedError:
    return NotImplementedError(f"{what} is not supported by Hibana" + (instead and f"; {instead}"))


def absent(owner: str, name: str) -> AttributeError:
    return AttributeError(f"{owner}.{name} does not exist or is not supported by Hibana")


class NamesTheAbsent:
    def __getattr__(self, name: str) -> Any:
        raise absent(type(self).__name__, name)
