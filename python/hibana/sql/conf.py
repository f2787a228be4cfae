"""The settings of a session."""

import os
import re
import zoneinfo
from pathlib import Path
from typing import Any

from hibana.errors import InputError
from hibana.sql._compute.rules import Rules
from hibana.sql._unsupported import NamesTheAbsent, unsupported

_ANSI, _ZONE = "spark.sql.ansi.enabled", "spark.sql.session.timeZone"
_SHUFFLE, _BROADCAST = "spark.sql.shuffle.partitions", "spark.sql.autoBroadcastJoinThreshold"
EAGER = "spark.sql.repl.eagerEval"
_SHOWS, _ROWS, _WIDTH = (f"{EAGER}.{name}" for name in ("enabled", "maxNumRows", "truncate"))
# Other values of these would change results, so they are refused rather than ignored.
_FIXED = {
    "spark.sql.caseSensitive": "false",
    "spark.sql.sources.partitionOverwriteMode": "static",
    "spark.sql.timestampType": "timestamp_ltz",
}
_NO_DEFAULT: Any = object()


def setting_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _machine_zone() -> str:
    path = os.environ.get("TZ", "").removeprefix(":") or str(Path("/etc/localtime").resolve())
    name = path.rpartition("zoneinfo/")[2]
    return "UTC" if name in ("Etc/UTC", "/etc/localtime") else name


class RuntimeConfig(NamesTheAbsent):
    def __init__(self, given: dict[str, str]) -> None:
        self._defaults = {_ANSI: "true", _ZONE: _machine_zone(), _BROADCAST: "10m", **_FIXED}
        self._defaults[_SHUFFLE] = "auto"
        self._defaults |= {_SHOWS: "false", _ROWS: "20", _WIDTH: "20"}
        self._values: dict[str, str] = {}
        for key, value in given.items():
            self.set(key, value)

    def set(self, key: str, value: str | int | bool) -> None:
        text = setting_text(value)
        if _FIXED.get(key, text).lower() != text.lower():
            raise unsupported(f"{key}={text}")
        shapes = {_ANSI: "true|false", _SHUFFLE: r"[1-9]\d*|auto", _BROADCAST: r"-?\d+[kmg]?b?"}
        shapes |= {_SHOWS: "true|false", _ROWS: r"\d+", _WIDTH: r"\d+"}
        if not re.fullmatch(shapes.get(key, "(?s:.*)"), text.lower()) or (
            key == _ZONE and not _is_zone(text)
        ):
            raise InputError(f"{key} cannot be {text!r}; its default is {self._defaults[key]!r}")
        self._values[key] = text

    def get(self, key: str, default: str | None = _NO_DEFAULT) -> str | None:
        if key in self._values or default is not _NO_DEFAULT:
            return self._values.get(key, default)
        if key not in self._defaults:
            raise KeyError(f"the setting {key} has no value")
        return self._defaults[key]

    @property
    def getAll(self) -> dict[str, str]:
        return dict(self._values)

    def unset(self, key: str) -> None:
        self._values.pop(key, None)

    def _text(self, key: str) -> str:
        return self._values.get(key, self._defaults[key])

    def _rules(self) -> Rules:
        return Rules(self._text(_ANSI).lower() == "true", self._text(_ZONE))

    def _eager_display(self) -> tuple[int, int] | None:
        """How many rows a notebook shows, and how much of each cell, if it shows any."""
        shows = self._text(_SHOWS).lower() == "true"
        return (int(self._text(_ROWS)), int(self._text(_WIDTH))) if shows else None

    def _shuffle_partitions(self) -> int:
        """0 leaves it to the size of the data."""
        return int(text) if (text := self._text(_SHUFFLE)).isdigit() else 0

    def _broadcast_threshold(self) -> int:
        text = self._text(_BROADCAST).lower().removesuffix("b")
        return int(text.rstrip("kmg")) << 10 * ("kmg".find(text[-1]) + 1)


def _is_zone(name: str) -> bool:
    try:
        return bool(re.fullmatch(r"UTC|[+-]\d\d:\d\d", name) or zoneinfo.ZoneInfo(name))
    except zoneinfo.ZoneInfoNotFoundError, ValueError, OSError:
        return False
