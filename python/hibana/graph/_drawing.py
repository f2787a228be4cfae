"""A network drawn with an answer on it."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from hibana import _native, _notebook
from hibana._paths import path_text
from hibana.context import application
from hibana.errors import InputError
from hibana.graph._files import Path
from hibana.graph._results import Route, Table, VertexValues

if TYPE_CHECKING:
    from hibana.graph._network import Network

native = _native.graph
#: Each layer's name and its columns, by the column that tells the kind of study.
_LAYERS = {
    "worst_load": [
        ("Worst of all failures", "worst_load", "worst_utilization"),
        ("Nothing failed", "load", ""),
    ],
    "load": [("", "load", "utilization")],
}


@dataclass(frozen=True)
class Drawing:
    """A picture that a notebook shows. `draw` makes one."""

    _json: str = field(repr=False)
    _height: int = field(repr=False)

    def save(self, path: Path) -> None:
        """Writes one HTML file that needs nothing else, whole or not at all."""
        page = _notebook.page("network", "Network", self._json, bare=False)
        _native.save_page(path_text(path), page)

    def _repr_html_(self) -> str:
        return _notebook.frame("network", "Network", self._json, self._height)


def of_json(json: str, vertices: int, *, search: bool = False) -> Drawing:
    return Drawing(json, (540 if vertices <= 20 else 740) + 190 * search)


def drawn(network: Network, answer: Any, search_from: Hashable | None) -> Drawing:
    """From the whole network, which is in this process."""
    whole = network._whole()
    overlay = _overlay(network, answer)
    if search_from is None:
        return of_json(native.draw(whole, overlay), len(network.vertices))
    origins = network._find([search_from], "search_from")
    json = native.draw_search(application(), whole, overlay, origins)
    return of_json(json, len(network.vertices), search=True)


def _overlay(network: Network, answer: Any) -> _native.graph.Overlay:
    routes, layers, measure = [], [], ""
    numbers, names = np.empty(0), np.empty(0, np.uint32)
    if isinstance(answer, VertexValues):
        if not np.array_equal(answer.vertex, network.vertices):
            raise InputError("these values are of another graph's vertices")
        measure = list(answer.columns)[1]
        if measure in ("component", "community"):
            names = network._find(answer.array, measure)
        else:
            numbers = np.ascontiguousarray(answer.array, float)
    elif kind := next((k for k in _LAYERS if k in dir(getattr(answer, "by_link", None))), None):
        measure = "load"
        layers = [_layer(network, answer.by_link, *layer) for layer in _LAYERS[kind]]
    elif answer is not None:
        given = answer if isinstance(answer, Iterable) else [answer]
        routes = [_route(network, route) for route in given]
    return native.Overlay.of(network._whole(), routes, measure, numbers, names, layers)


def _layer(
    network: Network, links: Table, name: str, load: str, utilization: str
) -> tuple[str, NDArray[np.float64], NDArray[np.float64]]:
    ends = network._arc_columns()
    if not all(np.array_equal(links[column], own) for column, own in ends.items()):
        raise InputError("these loads are of another graph's links")
    capacity = network._arcs.capacity
    shares = links[load] / np.where(capacity > 0, capacity, np.nan)
    return name, links[load], links[utilization] if utilization else shares


def _route(network: Network, route: Any) -> tuple[str, NDArray[np.uint32], list[bytes]]:
    if not isinstance(route, Route):
        raise TypeError(
            f"a {type(route).__name__} cannot be drawn; give routes, values for the vertices, or "
            "what traffic() or failures() gave"
        )
    links = [str(link).encode(errors="surrogateescape") for link in route.links]
    return repr(route.cost).removesuffix(".0"), network._find(route.vertices, "the route"), links
