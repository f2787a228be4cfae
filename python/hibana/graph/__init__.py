"""Routes, traffic and graph algorithms at native speed, and Pregel with Python functions.

>>> from hibana import graph
>>> roads = graph.from_edges([("a", "b", 0.1), ("b", "c", 0.2)], directed=False)
>>> roads.route("a", "c")
Route(cost=0.3, vertices=['a', 'b', 'c'], links=[1, 2])
"""

from hibana.graph._building import from_edges, from_networkx, from_scipy, read
from hibana.graph._drawing import Drawing
from hibana.graph._files import File, info
from hibana.graph._graph import Graph
from hibana.graph._pregel import PregelResult, Superstep
from hibana.graph._results import Distances, Matrix, Route, Table, VertexValues
from hibana.graph._routes import RouteIndex
from hibana.graph._traffic import Comparison, Failures, Traffic
from hibana.graph._vertex import Aggregator, Vertex

__all__ = [
    "Aggregator",
    "Comparison",
    "Distances",
    "Drawing",
    "Failures",
    "File",
    "Graph",
    "Matrix",
    "PregelResult",
    "Route",
    "RouteIndex",
    "Superstep",
    "Table",
    "Traffic",
    "Vertex",
    "VertexValues",
    "from_edges",
    "from_networkx",
    "from_scipy",
    "info",
    "read",
]
