"""The driver's side of Pregel. Partitions are an RDD, and a superstep is a job with one shuffle."""

import copy
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hibana import _native
from hibana.broadcast import Broadcast
from hibana.context import SparkContext
from hibana.graph._network import Arcs
from hibana.graph._results import Table, VertexValues
from hibana.graph._vertex import Block, Layout, Program, Report, Step, first_block, mail_of
from hibana.rdd import RDD


@dataclass(frozen=True)
class Superstep:
    number: int
    #: How many vertices ran, and how many of those did not vote to halt.
    active: int
    awake: int
    #: How many were sent, before any were combined.
    messages: int
    aggregates: dict[str, Any]
    #: With `trace`: the values at its end, and each message's `source`, `target` and `message`.
    values: VertexValues[Any] | None = None
    sent: Table | None = None


@dataclass(frozen=True)
class PregelResult[V]:
    values: VertexValues[V]
    supersteps: list[Superstep]
    #: False if `max_supersteps` ended the run.
    halted: bool


def run(
    program: Program, vertices: NDArray[Any], arcs: Arcs, most: int | None, partitions: int
) -> PregelResult[Any]:
    active = SparkContext._active_spark_context
    with nullcontext(active) if active else SparkContext() as context:
        count = min(partitions or context.defaultParallelism, len(vertices))
        layout = context.broadcast(_layout(vertices, arcs, count))
        numbers = context.parallelize(range(count), count)
        blocks = numbers.map(lambda number: first_block(program, layout.value, number)).cache()
        steps: list[Superstep] = []
        halted = False
        while not halted and len(steps) != most:
            previous = steps[-1].aggregates if steps else _totals(program, [])
            before = blocks
            blocks = _advance(before, program, layout, len(steps), previous).cache()
            reports = blocks.map(lambda block: block.report).collect()
            before.unpersist()
            steps.append(_summary(program, vertices, len(steps), reports))
            _publish(context, steps[-1], most, reports)
            halted = not steps[-1].awake and not steps[-1].messages
        values = blocks.flatMap(lambda block: block.values).collect()
        blocks.unpersist()
    return PregelResult(VertexValues(vertex=vertices, value=_array(values)), steps, halted)


def _layout(vertices: NDArray[Any], arcs: Arcs, partitions: int) -> Layout:
    usable = np.flatnonzero(arcs.closed == 0)
    order = usable[np.argsort(arcs.source[usable], kind="stable")]
    first_edges = np.searchsorted(arcs.source[order], np.arange(len(vertices) + 1))
    bounds = [len(vertices) * part // partitions for part in range(partitions + 1)]
    return Layout(vertices.tolist(), bounds, first_edges, arcs.target[order], arcs.cost[order])


def _advance(
    blocks: RDD[Block],
    program: Program,
    layout: Broadcast[Layout],
    number: int,
    previous: dict[str, Any],
) -> RDD[Block]:
    mail = blocks.flatMap(lambda block: mail_of(layout.value, block))
    inboxes = mail.partitionBy(blocks.getNumPartitions(), int).values().glom()
    return blocks.zip(inboxes).map(
        lambda pair: Step(program, layout.value, number, previous).run(*pair)
    )


def _publish(
    context: SparkContext, step: Superstep, most: int | None, reports: list[Report]
) -> None:
    values = [("active", step.active), ("messages", step.messages)]
    work = [report.active for report in reports]
    last = min(most - 1, 2**62) if most else 0
    _native.publish_step(context._application, "pregel", step.number, values, last, work)


def _totals(program: Program, reports: list[Report]) -> dict[str, Any]:
    totals = {name: copy.deepcopy(each.zero) for name, each in program.aggregators.items()}
    for name, part in chain.from_iterable(report.aggregates.items() for report in reports):
        totals[name] = program.aggregators[name].combine(totals[name], part)
    return totals


def _summary(
    program: Program, vertices: NDArray[Any], number: int, reports: list[Report]
) -> Superstep:
    active, awake, messages = (
        sum(getattr(report, figure) for report in reports)
        for figure in ("active", "awake", "messages")
    )
    figures = number, active, awake, messages, _totals(program, reports)
    if not program.trace:
        return Superstep(*figures)
    values = _array([value for report in reports for value in report.values])
    rows = [row for report in reports for row in report.sent]
    senders, targets, sent = ([row[at] for row in rows] for at in range(3))
    table = Table(source=vertices[senders], target=vertices[targets], message=_array(sent))
    return Superstep(*figures, VertexValues(vertex=vertices, value=values), table)


def _array(values: list[Any]) -> NDArray[Any]:
    """Of numbers if that changes none of them, and otherwise of objects."""
    types = set(map(type, values))
    if types == {bool} or types <= {int, float}:
        array = np.array(values)
        if array.tolist() == values or types == {float}:
            return array
    return np.fromiter(values, object, len(values))
