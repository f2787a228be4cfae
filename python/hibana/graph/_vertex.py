"""The executors' side of Pregel: a vertex, and one superstep of one partition."""

import copy
from bisect import bisect_right
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True)
class Aggregator[T]:
    """Folds what vertices add in one superstep, from `zero`, for all to read in the next."""

    zero: T
    combine: Callable[[T, T], T]


@dataclass(frozen=True)
class Program:
    compute: Callable[[Any, list[Any]], None]
    initial: Any
    combiner: Callable[[Any, Any], Any] | None
    aggregators: dict[str, Aggregator[Any]]
    trace: bool


@dataclass
class Layout:
    """The graph, which is broadcast once. Vertices go by position, and partitions are ranges."""

    ids: list[Any]
    bounds: list[int]
    first_edges: NDArray[Any]
    targets: NDArray[Any]
    costs: NDArray[Any]

    @cached_property
    def positions(self) -> dict[Hashable, int]:
        return {vertex: at for at, vertex in enumerate(self.ids)}


@dataclass
class Report:
    """What the driver hears of a partition's superstep."""

    active: int = 0
    awake: int = 0
    messages: int = 0
    aggregates: dict[str, Any] = field(default_factory=dict)
    #: These two only for a trace.
    sent: list[tuple[int, int, Any]] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)


type Inbox = dict[int, list[Any]]


@dataclass
class Block:
    """A partition between two supersteps."""

    number: int
    values: list[Any]
    awake: set[int]
    outbox: Inbox = field(default_factory=dict)
    report: Report = field(default_factory=Report)


class Vertex[V, M]:
    """One vertex's view of a superstep. Assign to `value` to change its state."""

    __slots__ = ("_at", "_halts", "_step", "id", "value")

    def __init__(self, step: Step, at: int, value: V) -> None:
        self._step = step
        self._at = at
        self._halts = False
        self.id: Any = step.layout.ids[at]
        self.value = value

    @property
    def superstep(self) -> int:
        """From 0, in which every vertex runs, with no messages."""
        return self._step.number

    @property
    def num_vertices(self) -> int:
        return len(self._step.layout.ids)

    @property
    def edges(self) -> list[tuple[Any, float]]:
        """The target and the cost of each link that leaves here."""
        layout = self._step.layout
        own = self._own_edges()
        targets = (layout.ids[at] for at in layout.targets[own].tolist())
        return list(zip(targets, layout.costs[own].tolist(), strict=True))

    @property
    def out_degree(self) -> int:
        own = self._own_edges()
        return int(own.stop - own.start)

    def send(self, target: Hashable, message: M) -> None:
        """To any vertex, which gets it in the next superstep."""
        at = self._step.layout.positions.get(target)
        if at is None:
            raise ValueError(f"{self.id!r} sends to {target!r}, which is no vertex")
        self._step.post(self._at, at, message)

    def send_along_edges(self, message: M) -> None:
        for at in self._step.layout.targets[self._own_edges()].tolist():
            self._step.post(self._at, at, message)

    def vote_to_halt(self) -> None:
        """The vertex sleeps until a message comes."""
        self._halts = True

    def aggregate(self, name: str, value: Any) -> None:
        combine = self._step.aggregator(name).combine
        totals = self._step.report.aggregates
        totals[name] = combine(totals[name], value) if name in totals else value

    def aggregated(self, name: str) -> Any:
        """The result of the superstep before, or the zero."""
        self._step.aggregator(name)
        return self._step.previous[name]

    def _own_edges(self) -> slice:
        first = self._step.layout.first_edges
        return slice(first.item(self._at), first.item(self._at + 1))


@dataclass
class Step:
    program: Program
    layout: Layout
    number: int
    previous: dict[str, Any]
    outbox: Inbox = field(default_factory=dict)
    report: Report = field(default_factory=Report)

    def run(self, block: Block, mail: list[tuple[int, Inbox]]) -> Block:
        """`mail` has an inbox from each partition that sent any, with that partition's number."""
        inbox: Inbox = {}
        for _, part in sorted(mail, key=lambda item: item[0]):
            for at, messages in part.items():
                for message in messages:
                    self._add(inbox, at, message)
        first = self.layout.bounds[block.number]
        values, awake = list(block.values), set()
        active = sorted(block.awake | inbox.keys())
        for at in active:
            vertex: Vertex[Any, Any] = Vertex(self, at, values[at - first])
            self.program.compute(vertex, inbox.get(at, []))
            values[at - first] = vertex.value
            if not vertex._halts:
                awake.add(at)
        self.report.active, self.report.awake = len(active), len(awake)
        self.report.values = values if self.program.trace else []
        return Block(block.number, values, awake, self.outbox, self.report)

    def post(self, sender: int, target: int, message: Any) -> None:
        self.report.messages += 1
        if self.program.trace:
            self.report.sent.append((sender, target, copy.deepcopy(message)))
        self._add(self.outbox, target, message)

    def aggregator(self, name: str) -> Aggregator[Any]:
        if name not in self.program.aggregators:
            raise ValueError(f"there is no aggregator {name!r}; pass it in `aggregators`")
        return self.program.aggregators[name]

    def _add(self, box: Inbox, at: int, message: Any) -> None:
        held = box.get(at)
        if held is None:
            box[at] = [message]
        elif self.program.combiner:
            held[0] = self.program.combiner(held[0], message)
        else:
            held.append(message)


def first_block(program: Program, layout: Layout, number: int) -> Block:
    own = range(*layout.bounds[number : number + 2])
    initial = program.initial
    values = [
        initial(layout.ids[at]) if callable(initial) else copy.deepcopy(initial) for at in own
    ]
    return Block(number, values, set(own))


def mail_of(layout: Layout, block: Block) -> list[tuple[int, tuple[int, Inbox]]]:
    """The block's messages, by the partition that they go to."""
    parts: dict[int, Inbox] = {}
    for at, messages in block.outbox.items():
        parts.setdefault(bisect_right(layout.bounds, at) - 1, {})[at] = messages
    return [(number, (block.number, inbox)) for number, inbox in parts.items()]
