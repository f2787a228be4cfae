"""Finding the column that a name stands for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from hibana.errors import AnalysisException
from hibana.sql._compute import kinds
from hibana.sql._compute.arrays import items_of, relisted
from hibana.sql._compute.bound import Bound, call, new_key, read
from hibana.sql._compute.groups import Reducer, State, reduce_groups
from hibana.sql._compute.rules import Rules


class _MissingColumnError(AnalysisException):
    pass


@dataclass(frozen=True)
class Attribute:
    """A column of a DataFrame."""

    name: str
    type: pa.DataType
    nullable: bool = True
    key: str = field(default_factory=new_key)
    """Its name in batches."""
    identity: str = field(default_factory=new_key)
    """What `df.name` refers to, in every DataFrame that still has the column."""
    qualifier: str | None = None
    sides: frozenset[str] = frozenset()
    """The DataFrames as which it entered joins. They tell apart the halves of a self-join."""

    def bound(self) -> Bound:
        return replace(read(self.key, self.type, self.nullable), text=self.name)

    def renamed(self, name: str) -> Self:
        return replace(self, name=name, identity=new_key(), qualifier=None)

    def is_called(self, name: str) -> bool:
        return self.name.lower() == name.lower()

    def is_of(self, qualifier: str) -> bool:
        return self.qualifier is not None and self.qualifier.lower() == qualifier.lower()


def split_name(name: str) -> list[str]:
    """`a.b` is two parts, and in backticks it is one."""
    parts = re.findall(r"`((?:[^`]|``)*)`|([^.]+)", name)
    return [plain or quoted.replace("``", "`") for quoted, plain in parts] or [""]


def quoted(name: str) -> str:
    return f"`{name.replace('`', '``')}`"


@dataclass(frozen=True)
class Scope:
    rules: Rules
    attributes: Sequence[Attribute]
    join_keys: Sequence[Attribute] = ()
    """Each side's own columns of a join by names, which only `b.id` or `col("b.id")` finds."""
    dropped: Sequence[Attribute] = ()
    """Columns from before a `select`, the latest first. Tried if none of the attributes fits."""
    rows: Scope | None = None
    """In an aggregation, the scope of the aggregates' arguments. The attributes are the keys."""
    states: dict[str, State] = field(default_factory=dict)

    def find(self, name: str) -> tuple[Attribute, list[str]]:
        """The column, and the path of fields inside it."""
        first, *rest = split_name(name)
        for layer in (self.attributes, *([attribute] for attribute in self.dropped)):
            qualified = (a for a in (*layer, *self.join_keys) if a.is_of(first))
            if found := [a for a in qualified if rest and a.is_called(rest[0])]:
                return self._only(found, name), rest[1:]
            if found := [a for a in layer if a.is_called(first)]:
                return self._only(found, name), rest
        raise self._missing(name)

    def find_same(self, wanted: Attribute, frame: str) -> Attribute:
        """The column that came from `wanted` of the DataFrame `frame`."""
        for layer in (self.attributes, self.join_keys, self.dropped):
            if found := [a for a in layer if a.identity == wanted.identity]:
                return self._only([a for a in found if frame in a.sides] or found, wanted.name)
        raise self._missing(wanted.name)

    def find_if_present(self, find: Callable[[Scope], Attribute | None]) -> Attribute | None:
        try:
            return find(self)
        except _MissingColumnError:
            return None

    def state(self, values: Bound, first: Reducer, merge: Reducer) -> Bound:
        """Asks the aggregation to keep a state, and reads it."""
        key = new_key()
        self.states[key] = State(values, first, merge)
        return read(key, call(lambda x: reduce_groups([], [(x, first)])[0], values).type)

    def _only(self, found: Sequence[Attribute], name: str) -> Attribute:
        if len({attribute.key for attribute in found}) > 1:
            raise AnalysisException(
                f"the column {name!r} is ambiguous; give the DataFrames names with alias('a'), "
                f"and write col('a.{found[0].name}')"
            )
        return found[0]

    def _missing(self, name: str) -> AnalysisException:
        if self.rows is not None:
            self.rows.find(name)
            return _MissingColumnError(
                f"the column {name!r} is neither grouped nor aggregated; add it to groupBy, or "
                "use first()"
            )
        names = [attribute.name for attribute in self.attributes]
        if name in names:
            if "." in name:
                return _MissingColumnError(f"write the column {name!r} as {quoted(name)}")
            return _MissingColumnError(f"the column {name!r} belongs to another DataFrame")
        return _MissingColumnError(f"there is no column {name!r}; the columns are {names}")


def field_of(parent: Bound, name: str) -> Bound:
    """A field of a struct, or that field of each struct in an array."""
    kind = parent.type.value_type if kinds.is_list(parent.type) else parent.type
    names = [field.lower() for field in kind.names] if kinds.is_struct(kind) else []
    if name.lower() not in names:
        raise AnalysisException(f"{parent.text} is {kinds.name_of(parent.type)}, with no {name!r}")
    place = kind.names.index(name) if name in kind.names else names.index(name.lower())
    result = call(partial(_field, place), parent)
    return replace(result, nullable=True, text=f"{parent.text}.{name}")


def _field(place: int, values: pa.Array) -> pa.Array:
    if kinds.is_list(values.type):
        return relisted(values, _field(place, items_of(values)))
    return pc.struct_field(values, place)
