"""Functions of arrays, structs and maps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hibana.errors import AnalysisException
from hibana.sql import _elements as elements
from hibana.sql import _operators as operators
from hibana.sql._compute import kinds
from hibana.sql._compute.arithmetic import compare
from hibana.sql._compute.arrays import as_lists, items_of, keeping, lists_of, owners_of, relisted
from hibana.sql._compute.bound import Bound, Kernel, call, cast, constant
from hibana.sql._compute.groups import flattened, without_repeats
from hibana.sql._compute.keys import Direction, order_of, sortable
from hibana.sql._compute.rules import Rules
from hibana.sql._expression import Expression, expanded
from hibana.sql._scope import Scope
from hibana.sql.column import Column, ColumnOrName, column_of, listed, value_of
from hibana.sql.functions._building import Unary, function, unary


def _zipped(*columns: pa.Array) -> pa.Array:
    rows, width = len(columns[0]), len(columns)
    order = np.arange(rows * width).reshape(width, rows).T.ravel()
    return lists_of(pa.concat_arrays(columns).take(order), np.full(rows, width))


def concatenated(*lists: pa.Array) -> pa.Array:
    absent = pc.max_element_wise(*(part.is_null().cast(pa.int8()) for part in lists))
    return pc.if_else(absent.cast(kinds.BOOLEAN), None, flattened(_zipped(*lists)))


def array(*cols: ColumnOrName | Sequence[ColumnOrName]) -> Column:
    def build(rules: Rules, *args: Bound) -> Bound:
        if not args:
            return constant(pa.scalar([], pa.list_(kinds.NULL)))
        return call(_zipped, *operators.alike(rules, args)).never_null()

    return function("array", build, *listed(cols))


def struct(*cols: ColumnOrName | Sequence[ColumnOrName]) -> Column:
    parts = list(map(column_of, listed(cols)))

    def bind(scope: Scope) -> Bound:
        fields = [(x.find(scope), x.bind(scope)) for x in expanded(parts, scope)]
        names = [
            bound.label if column or bound.name else f"col{n + 1}"
            for n, (column, bound) in enumerate(fields)
        ]
        bounds = [bound for _, bound in fields]
        result = call(lambda *arrays: pa.StructArray.from_arrays(arrays, names), *bounds)
        return replace(result, nullable=False, text=f"struct({', '.join(x.text for x in bounds)})")

    text = f"struct({', '.join(part.text for part in parts)})"
    return Column(Expression(text, bind, any(part.aggregates for part in parts)))


def _on_lists(kernel: Kernel, _: Rules, lists: Bound, *others: Bound) -> Bound:
    if not kinds.is_list(lists.type) and not kinds.is_map(lists.type):
        raise AnalysisException(f"{lists.text} is {kinds.name_of(lists.type)}, not an array or map")
    return call(kernel, lists, *others)


def size(col: ColumnOrName) -> Column:
    def build(rules: Rules, arg: Bound) -> Bound:
        absent = pa.scalar(None if rules.ansi else -1, kinds.INT)
        return _on_lists(lambda x: pc.list_value_length(as_lists(x)).fill_null(absent), rules, arg)

    return function("size", build, col)


def array_contains(col: ColumnOrName, value: Any) -> Column:
    def contains(lists: pa.Array, wanted: pa.Array) -> pa.Array:
        owners = owners_of(lists)
        same = compare("=", items_of(lists), wanted.take(owners))
        found, unsure = (
            pa.array(np.bincount(owners[pc.indices_nonzero(x)], minlength=len(lists)) > 0)
            for x in (same, same.is_null())
        )
        absent = pc.or_(pc.or_(lists.is_null(), wanted.is_null()), pc.and_not(unsure, found))
        return pc.if_else(absent, None, found)

    def build(rules: Rules, lists: Bound, wanted: Bound) -> Bound:
        kind = kinds.common(_on_lists(items_of, rules, lists).type, wanted.type)
        return call(
            contains, cast(lists, pa.list_(kind), rules), cast(wanted, kind, rules)
        ).maybe_null()

    return function("array_contains", build, col, Column(value_of(value)))


def element_at(col: ColumnOrName, extraction: Any) -> Column:
    build = partial(elements.element, from_one=True)
    return function("element_at", build, col, Column(value_of(extraction)))


def sorted_lists(lists: pa.Array, ascending: bool = True) -> pa.Array:
    keys = [pa.array(owners_of(lists)), sortable(items_of(lists))]
    return keeping(lists, order_of(keys, [Direction(), Direction(ascending, ascending)]).to_numpy())


def sort_array(col: ColumnOrName, asc: bool = True) -> Column:
    build = partial(_on_lists, partial(sorted_lists, ascending=asc))
    return function("sort_array", build, col, shown=[asc])


def _entries(part: int, maps: pa.Array) -> pa.Array:
    return relisted(maps, items_of(maps).field(part))


array_distinct = unary("array_distinct", partial(_on_lists, without_repeats))
map_keys = unary("map_keys", partial(_on_lists, partial(_entries, 0)))
map_values = unary("map_values", partial(_on_lists, partial(_entries, 1)))


def _generator(name: Any) -> Unary:
    build = partial(_on_lists, lambda lists: lists)
    return lambda col: Column(replace(function(name, build, col)._expression, explodes=name))


explode, explode_outer = _generator("explode"), _generator("explode_outer")
posexplode, posexplode_outer = _generator("posexplode"), _generator("posexplode_outer")
