"""The answer to a class of MLlib's that Hibana lacks."""

from collections.abc import Callable
from typing import NoReturn


def refusal(module: str) -> Callable[[str], NoReturn]:
    """A module's `__getattr__`. `from ... import` would drop the message of an AttributeError."""

    def refuse(name: str) -> NoReturn:
        if name[:1].isupper():
            raise NotImplementedError(
                f"{module}.{name} is not supported: of MLlib, Hibana has ALS and what goes with it"
            )
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return refuse
