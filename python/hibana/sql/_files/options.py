"""The options of a reader or writer. One that nothing asks for is refused, never ignored."""

from collections.abc import Mapping
from typing import Any, Self

from hibana.errors import InputError
from hibana.sql._unsupported import NamesTheAbsent, unsupported


class TakesOptions(NamesTheAbsent):
    def __init__(self) -> None:
        self._format = "parquet"
        self._options: dict[str, Any] = {}

    def format(self, source: str) -> Self:
        self._format = source.lower()
        return self

    def option(self, key: str, value: Any) -> Self:
        return self.options(**{key: value})

    def options(self, **options: Any) -> Self:
        self._options |= {name: value for name, value in options.items() if value is not None}
        return self


class Options:
    def __init__(self, purpose: str, given: Mapping[str, Any]) -> None:
        self._purpose = purpose
        self._given = {
            name.lower(): (name, value) for name, value in given.items() if value is not None
        }
        self._asked: set[str] = set()

    def text(self, *names: str) -> str | None:
        """The value of an option that has these names."""
        self._asked.update(map(str.lower, names))
        found = [self._given[name.lower()][1] for name in names if name.lower() in self._given]
        return str(found[0]) if found else None

    def choice(self, name: str, *allowed: str) -> str:
        """In lower case. The first that is allowed is the default."""
        value = (self.text(name) or allowed[0]).lower()
        if value not in allowed:
            problem = f"the option {name} of {self._purpose} is {value!r}"
            raise InputError(f"{problem}; give one of {', '.join(allowed)}")
        return value

    def flag(self, name: str, default: bool = False) -> bool:
        return self.choice(name, *(("true", "false") if default else ("false", "true"))) == "true"

    def character(self, *names: str) -> str | None:
        """One character, or the empty text for none."""
        value = self.text(*names)
        value = {r"\t": "\t", "\0": ""}.get(value or "", value)
        if value and (len(value.encode()) > 1 or value in "\r\n"):
            raise unsupported(f"{names[0]}={value!r}", "give one ASCII character")
        return value

    def separator(self) -> str | None:
        """Any text within a line."""
        value = self.text("sep", "delimiter")
        if value and set(value) & {"\r", "\n"}:
            raise unsupported(f"sep={value!r}", "give text without a line break")
        return value and value.replace(r"\t", "\t").replace("\0", "")

    def finish(self) -> None:
        for key, (name, _) in self._given.items():
            if key not in self._asked:
                raise unsupported(f"the option {name} of {self._purpose}")
