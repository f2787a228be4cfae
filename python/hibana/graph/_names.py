"""Vertices as their user knows them, and as native code does."""

import operator
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hibana import _columns
from hibana.errors import InputError

type Kind = type[int] | type[str]
#: The position of no vertex, arc or failure.
NOWHERE = 2**32 - 1


class Spelling:
    """Integers and text stand for themselves. Any other node has a text of its own."""

    def __init__(self, kind: Kind | None, texts: dict[Hashable, str] | None = None) -> None:
        self.kind = kind
        self.texts = texts or {}
        self._nodes = {text: node for node, text in self.texts.items()}

    @classmethod
    def of(cls, nodes: Collection[Hashable]) -> Spelling:
        types = set(map(type, nodes))
        if types <= {int} and all(-(2**63) <= node < 2**63 for node in nodes):  # type: ignore[operator]
            return cls(int)
        if types == {str} and "" not in nodes:
            return cls(str)
        texts: dict[Hashable, str] = {}
        taken = {""}
        for position, node in enumerate(nodes):
            text = str(node)
            while text in taken:
                text = f"{text}#{position}"
            taken.add(text)
            texts[node] = text
        return cls(str, texts)

    def joined(self, other: Spelling) -> Spelling:
        """For the vertices of two graphs."""
        both = Spelling(self.kind if self.kind is other.kind else str, self.texts | other.texts)
        if any(other.texts.get(node, text) != text for node, text in self.texts.items()) or len(
            both._nodes
        ) != len(both.texts):
            raise InputError("different nodes of the two graphs print alike; relabel them")
        return both

    def text(self, vertex: Hashable) -> str:
        if self.texts:
            try:
                return self.texts[vertex]
            except KeyError:
                raise InputError(f"the graph has no vertex {vertex!r}") from None
        if isinstance(vertex, str):
            return vertex
        if type(vertex) is int or isinstance(vertex, Integral):
            return str(operator.index(vertex))
        if isinstance(vertex, float) and vertex.is_integer() and abs(vertex) < 2**53:
            return str(int(vertex))  # pandas gives floats for the ends in a row that has a cost.
        raise TypeError(f"a vertex of this graph is an integer or text, not {vertex!r}")

    def column(self, vertices: Iterable[Hashable], what: str) -> _columns.Ids:
        return _columns.ids(list(map(self.text, vertices)) if self.texts else vertices, what)

    def array(self, found: Any) -> NDArray[Any]:
        """The vertices behind the ids that a native call gave."""
        ids = _columns.id_array(found, self.kind)
        if not self.texts:
            return ids
        return np.fromiter((self._nodes.get(text, text) for text in ids), object, len(ids))


class Vertices:
    """All of a graph's vertices in natural order, which are fetched when first needed."""

    def __init__(self, fetch: Callable[[], Any], spelling: Spelling) -> None:
        self._fetch = fetch
        self.given = spelling

    @cached_property
    def array(self) -> NDArray[Any]:
        """Every result shares it, so it is read-only."""
        array = self.given.array(self._fetch())
        array.flags.writeable = False
        return array

    @cached_property
    def spelling(self) -> Spelling:
        """A file's ids are integers only if all of them are."""
        if self.given.kind:
            return self.given
        return Spelling(str if self.array.dtype == object else int)

    def at(self, positions: NDArray[np.uint32]) -> np.ma.MaskedArray[Any, Any]:
        return optional(self.array, positions)


def optional(values: NDArray[Any], positions: NDArray[np.uint32]) -> np.ma.MaskedArray[Any, Any]:
    """The values at these positions, masked where there is none."""
    if not len(values):
        values = np.zeros(1, values.dtype)
    return np.ma.MaskedArray(values.take(positions, mode="clip"), positions == NOWHERE)
