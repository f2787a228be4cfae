"""A key's values after grouping."""


class ResultIterable[T](list[T]):
    """A list, with PySpark's name and its `data`."""

    __slots__ = ()

    @property
    def data(self) -> list[T]:
        return self
