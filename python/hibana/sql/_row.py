"""A row of a DataFrame, as `collect` returns it."""

from collections.abc import Iterable, Sequence
from typing import Any, Self


class Row(tuple[Any, ...]):
    """A tuple whose values have names. `Row("a", "b")` is a maker of rows with those names."""

    __fields__: Sequence[str]

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        if args and kwargs:
            raise ValueError("a Row takes values by position or by name, not both")
        row = tuple.__new__(cls, args or kwargs.values())
        if kwargs:
            row.__dict__["__fields__"] = list(kwargs)
        return row

    def asDict(self, recursive: bool = False) -> dict[str, Any]:
        if "__fields__" not in self.__dict__:
            raise TypeError("a Row without names cannot become a dict")
        return dict(zip(self.__fields__, map(_plain, self) if recursive else self, strict=False))

    def __call__(self, *values: Any) -> Row:
        if len(values) > len(self):
            raise ValueError(f"{len(values)} values are too many for the fields {tuple(self)}")
        return named_row(list(self), values)

    def __contains__(self, item: object) -> bool:
        return item in self.__dict__.get("__fields__", tuple(self))

    def __getitem__(self, item: Any) -> Any:
        if isinstance(item, str):
            if item not in self.__dict__.get("__fields__", ()):
                raise ValueError(f"the row has no field {item!r}")
            item = self.__fields__.index(item)
        return tuple.__getitem__(self, item)

    def __getattr__(self, name: str) -> Any:
        try:
            return tuple.__getitem__(self, self.__dict__["__fields__"].index(name))
        except KeyError, ValueError, IndexError:
            raise AttributeError(name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "__fields__":
            raise RuntimeError("a Row is read-only")
        self.__dict__[name] = value

    def __reduce__(self) -> tuple[Any, ...]:
        if "__fields__" in self.__dict__:
            return named_row, (self.__fields__, tuple(self))
        return Row, tuple(self)

    def __repr__(self) -> str:
        if "__fields__" not in self.__dict__:
            return f"<Row({', '.join(map(repr, self))})>"
        pairs = zip(self.__fields__, self, strict=False)
        return f"Row({', '.join(f'{name}={value!r}' for name, value in pairs)})"


def named_row(names: Sequence[str], values: Iterable[Any]) -> Row:
    row = tuple.__new__(Row, values)
    row.__dict__["__fields__"] = names
    return row


def _plain(value: Any) -> Any:
    match value:
        case Row():
            return value.asDict(recursive=True)
        case list():
            return [_plain(item) for item in value]
        case dict():
            return {key: _plain(item) for key, item in value.items()}
    return value
