"""Planning a join: its columns, its keys, and whether to broadcast a side or to shuffle both."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import pyarrow as pa

from hibana.errors import AnalysisException
from hibana.sql import _operators as operators
from hibana.sql._compute import kinds
from hibana.sql._compute.bound import Bound, call, new_key
from hibana.sql._compute.keys import groupable
from hibana.sql._expression import Expression
from hibana.sql._plans import batches
from hibana.sql._plans.batches import Rdd
from hibana.sql._plans.matching import Matcher
from hibana.sql._plans.plan import Keys, Plan, Source
from hibana.sql._plans.steps import Extend
from hibana.sql._scope import Attribute, Scope, quoted

_KINDS = {
    **dict.fromkeys(("inner", "cross"), "inner"),
    **dict.fromkeys(("outer", "full", "fullouter"), "full"),
    **dict.fromkeys(("left", "leftouter"), "left"),
    **dict.fromkeys(("right", "rightouter"), "right"),
    **dict.fromkeys(("semi", "leftsemi"), "semi"),
    **dict.fromkeys(("anti", "leftanti"), "anti"),
}


def as_side(plan: Plan, frame: str) -> Plan:
    """Gives the columns new keys, as the other side may have the same ones."""
    attributes = (*plan.attributes, *plan.join_keys)
    keys = {attribute.key: new_key() for attribute in attributes}

    def moved(attributes: Sequence[Attribute]) -> list[Attribute]:
        return [replace(a, key=keys[a.key], sides=a.sides | {frame}) for a in attributes]

    plan = plan.then(Extend({keys[a.key]: a.bound() for a in attributes}))
    return replace(plan, attributes=moved(plan.attributes), join_keys=moved(plan.join_keys))


def join(left: Plan, right: Plan, names: list[str], conditions: list[Expression], how: str) -> Plan:
    """Joins on the columns `names`, which both sides have, and on the conditions."""
    if (kind := _KINDS.get(how.lower().replace("_", ""))) is None:
        raise AnalysisException(f"the join type {how!r} is none of {', '.join(_KINDS)}")
    rules = left.scope().rules
    shared = [(left.scope().find(quoted(n))[0], right.scope().find(quoted(n))[0]) for n in names]
    pairs = [_keys("=", *operators.comparable(rules, a.bound(), b.bound())) for a, b in shared]
    both = Scope(rules, (*left.attributes, *right.attributes), (*left.join_keys, *right.join_keys))
    rest: Bound | None = None
    for condition in _conjuncts(conditions):
        if equal := _equated(condition, both, left.scope(), right.scope()):
            pairs.append(_keys(condition.operator, *operators.comparable(rules, *equal)))
        else:
            test = operators.boolean(rules, condition.bind(both))
            rest = test if rest is None else operators.connective("AND", rules, rest, test)
    near, far = _Side(left, [a for a, _ in pairs]), _Side(right, [b for _, b in pairs])
    source = Joined(far, near, "left", rest) if kind == "right" else Joined(near, far, kind, rest)
    if kind in ("semi", "anti"):
        keys = [a for a, _ in shared]
        others = [a for a in left.attributes if a not in keys]
        return replace(left.fed_by(source), attributes=keys + others, dropped=(), broadcast=False)
    size = max(left.size + right.size, left.size * right.size / 64 if left.size * right.size else 0)
    plan = Plan(left.session, (), source, size if size < 1 << 26 else math.inf)
    return _with_columns(plan, left, right, shared, kind)


def _with_columns(
    plan: Plan, left: Plan, right: Plan, shared: list[tuple[Attribute, Attribute]], kind: str
) -> Plan:
    def padded(attributes: Iterable[Attribute], outer: str) -> list[Attribute]:
        return [replace(a, nullable=a.nullable or kind in (outer, "full")) for a in attributes]

    lefts, rights = [a for a, _ in shared], [b for _, b in shared]
    hidden = padded(lefts, "right"), padded(rights, "left")
    keys = rights if kind == "right" else lefts
    if kind == "full":
        rules = left.scope().rules
        either = [operators.first_present(rules, a.bound(), b.bound()) for a, b in shared]
        plan, made = plan.computing(either)
        keys = [
            Attribute(a.name, x.type, key=k) for a, x, k in zip(lefts, either, made, strict=True)
        ]
    attributes = keys + padded((a for a in left.attributes if a not in lefts), "right")
    attributes += padded((a for a in right.attributes if a not in rights), "left")
    join_keys = [a for side in hidden for a in side if a not in keys]
    join_keys += padded(left.join_keys, "right") + padded(right.join_keys, "left")
    return replace(plan, attributes=attributes, join_keys=join_keys)


def _conjuncts(conditions: Sequence[Expression]) -> Iterator[Expression]:
    for condition in conditions:
        yield from _conjuncts(condition.args) if condition.operator == "AND" else [condition]


def _equated(condition: Expression, both: Scope, left: Scope, right: Scope) -> list[Bound] | None:
    """The left's and the right's operand, if this says that those are equal."""
    if condition.operator not in ("=", "<=>"):
        return None
    a, b = condition.args
    try:
        bounds = [a.bind(both), b.bind(both)]
    except AnalysisException:
        if not (a.identity and a.identity == b.identity):
            raise
        bounds = []
    if a.identity and a.identity == b.identity and (not bounds or bounds[0].key == bounds[1].key):
        return [a.bind(left), b.bind(right)]  # as in df.join(df, df.id == df.id)
    for x, y in (bounds, bounds[::-1]):
        if x.reads and y.reads and x.reads <= _keys_of(left) and y.reads <= _keys_of(right):
            return [x, y]
    return None


def _keys_of(scope: Scope) -> set[str]:
    return {attribute.key for attribute in (*scope.attributes, *scope.join_keys)}


def _keys(operator: str, *operands: Bound) -> list[Bound]:
    """Keys for Acero, which never matches a null."""
    if operator == "<=>":
        operands = tuple(call(lambda x: pa.StructArray.from_arrays([x], [""]), x) for x in operands)
    plain = kinds.is_integer(operands[0].type) or operands[0].type == kinds.STRING
    return [operand if plain else call(groupable, operand) for operand in operands]


class _Side:
    def __init__(self, plan: Plan, keys: list[Bound]) -> None:
        self.plan, self.keys = plan.computing(keys)
        self.kinds = {a.key: a.type for a in (*plan.attributes, *plan.join_keys)}
        self.kinds |= {key: bound.type for key, bound in zip(self.keys, keys, strict=True)}

    def read(self, needed: Keys) -> tuple[Rdd, pa.RecordBatch]:
        """Its batches, and one like them with no rows."""
        keys = needed.intersection(self.kinds).union(self.keys)
        return self.plan.rdd(keys), batches.empty({key: self.kinds[key] for key in keys})

    @property
    def cost(self) -> float:
        return -1 if self.plan.broadcast else self.plan.size


class Joined(Source):
    def __init__(self, left: _Side, right: _Side, how: str, rest: Bound | None) -> None:
        small = left.plan.session.conf._broadcast_threshold()
        if how == "inner" and right.cost > max(left.cost, small):
            left, right = right, left
        self._broadcasts = how != "full" and (right.cost <= small or not left.keys)
        way = "the second side broadcast" if self._broadcasts else "both sides shuffled"
        super().__init__(f"Join {how}, {way}", left.plan, right.plan)
        self._left, self._right, self._how, self._rest = left, right, how, rest

    def build(self, keys: Keys) -> Rdd:
        left, right = self._left, self._right
        needed = keys | self._rest.reads if self._rest else keys
        (lefts, no_left), (rights, no_right) = left.read(needed), right.read(needed)
        match = Matcher(self._how, left.keys, right.keys, self._rest, keys, no_left)
        if self._broadcasts:
            whole = batches.concatenated(batches.collected(rights) or [no_right])
            sent = left.plan.session.sparkContext.broadcast(batches.pack(whole))
            return lefts.mapPartitions(lambda rows: match(rows, batches.unpack(sent.value)))
        both = replace(left.plan, size=left.plan.size + right.plan.size)
        parts = both.shares(lefts, rights) if left.keys else 1
        lefts = lefts.mapPartitions(partial(_tagged, False, left.keys, parts))
        rights = rights.mapPartitions(partial(_tagged, True, right.keys, parts))
        pieces = batches.exchanged(rights.union(lefts), parts)
        return pieces.mapPartitions(partial(_join_pieces, match, no_right))


def _tagged(is_right: bool, keys: list[str], parts: int, rows: batches.Batches) -> Iterator[Any]:
    for part, data in batches.dealt(partial(batches.by_hash, keys, parts), parts, rows):
        yield part, (is_right, data)


def _join_pieces(
    match: Matcher, no_right: pa.RecordBatch, pieces: Iterable[Any]
) -> batches.Batches:
    """A shuffle keeps the order of its inputs, so the right comes first and the left can stream."""
    rights, remaining = [], iter(pieces)
    first_left = []
    for is_right, data in remaining:
        if not is_right:
            first_left.append((is_right, data))
            break
        rights.append(batches.unpack(data))
    lefts = (batches.unpack(data) for _, data in chain(first_left, remaining))
    return match(lefts, batches.concatenated(rights or [no_right]))
