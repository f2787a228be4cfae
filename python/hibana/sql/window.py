"""Windows are not supported. A program that only imports them still runs."""

from typing import Any

from hibana.sql._unsupported import unsupported

INSTEAD = "aggregate with groupBy and join the result"


class _Refusing(type):
    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise unsupported(f"Window.{name}", INSTEAD)


class Window(metaclass=_Refusing):
    pass
