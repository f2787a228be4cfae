"""The command's flags as keywords, and their way into the native structs."""

import enum
import os
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, TypedDict

from hibana import _native
from hibana.errors import InputError

type StrPath = str | os.PathLike[str]
type Method = Literal["implicit", "explicit"]


class Reading(TypedDict, total=False):
    """Columns go by heading or by position from 1. `value_column="none"` ignores the values."""

    user_column: str | int
    item_column: str | int
    value_column: str | int
    # For a text file that cannot say these for itself.
    separator: str
    decimal: str
    encoding: str
    header: bool
    backslash_escapes: bool
    #: Bad rows are skipped, and listed in this file.
    rejects: StrPath


class Settings(Reading, total=False):
    """What `fit` and `tune` share. docs/recommenders.md has the defaults."""

    only: Method | None
    iterations: int | None
    lambda_exponent: float | None
    confidence: Literal["damped", "linear"]
    solver_steps: int | None
    seed: int
    nonnegative: bool
    biases: bool
    validation: float | None
    values: Literal["ratings", "counts"] | None
    duplicates: Literal["last", "mean", "sum"] | None
    overwrite: bool


_CHOICES: dict[str, type[enum.Enum]] = {
    "only": _native.ml.Method,
    "confidence": _native.ml.Confidence,
    "values": _native.ml.Values,
    "duplicates": _native.ml.Duplicates,
}


def assign(options: Mapping[str, Any], *targets: object) -> None:
    """Sets each option on the first of the native structs that has such a field."""
    for name, value in options.items():
        owners = [t for t in targets if hasattr(t, name) or hasattr(t, f"set_{name}")]
        if not owners:
            raise TypeError(f"there is no option {name}" + "; it is lambda_" * (name == "lambda"))
        setter = getattr(owners[0], f"set_{name}", partial(setattr, owners[0], name))
        try:
            if value is not None:
                setter(_converted(name, value))
        except TypeError:
            raise InputError(f"{name} cannot be {value!r}") from None


def rating_columns(options: Mapping[str, Any]) -> _native.ml.RatingColumns:
    columns = _native.ml.RatingColumns()
    assign(options, columns)
    return columns


def choice[E: enum.Enum](choices: type[E], name: str, value: object) -> E:
    if value not in list(choices.__members__):
        raise InputError(f"{name} is {value!r}; it must be one of {', '.join(choices.__members__)}")
    return choices[str(value)]


def _converted(name: str, value: Any) -> Any:
    if name in _CHOICES:
        return choice(_CHOICES[name], name, value)
    if name.endswith("_column"):
        return str(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else value
