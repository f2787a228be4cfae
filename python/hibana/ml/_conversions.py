"""Checks of a parameter's value. Each raises with what the value must be."""

import numbers
from collections.abc import Callable
from typing import Any


def integer(value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or value % 1 != 0:
        raise TypeError("an integer")
    return int(value)  # type: ignore[call-overload, no-any-return]


def real(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError("a number")
    return float(value)


def instance_of[T](kind: type[T]) -> Callable[[Any], T]:
    def convert(value: Any) -> T:
        if not isinstance(value, kind):
            raise TypeError(f"of the type {kind.__name__}")
        return value

    return convert


text, boolean = instance_of(str), instance_of(bool)


def list_of[T](convert: Callable[[Any], T]) -> Callable[[Any], list[T]]:
    def convert_all(values: Any) -> list[T]:
        if isinstance(values, str) or not hasattr(values, "__iter__"):
            raise TypeError("a list")
        return [convert(value) for value in values]

    return convert_all


def one_of(*choices: str) -> Callable[[Any], str]:
    def convert(value: Any) -> str:
        for choice in choices:
            if choice.lower() == text(value).lower():
                return choice
        raise ValueError(f"one of {', '.join(choices)}")

    return convert


def at_least[T: (int, float)](least: int, convert: Callable[[Any], T]) -> Callable[[Any], T]:
    def checked(value: Any) -> T:
        if not convert(value) >= least:
            raise ValueError(f"at least {least}")
        return convert(value)

    return checked
