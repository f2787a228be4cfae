"""Planning `select`, with any aggregates and `explode` in it, and `groupBy().agg`."""

import math
from collections.abc import Sequence
from dataclasses import replace

from hibana.errors import AnalysisException
from hibana.sql._compute import kinds
from hibana.sql._compute.bound import Bound
from hibana.sql._expression import Expression, expanded
from hibana.sql._plans.grouping import Grouped
from hibana.sql._plans.plan import Plan
from hibana.sql._plans.steps import Explode
from hibana.sql._scope import Attribute, Scope

_ONE_ROW = 1 << 10


def select(plan: Plan, expressions: Sequence[Expression]) -> Plan:
    if any(expression.aggregates for expression in expressions):
        return aggregate(plan, [], expanded(expressions, plan.scope()))
    plan, attributes = _columns(plan, plan.scope(), expressions)
    return plan.showing(attributes)


def aggregate(plan: Plan, keys: Sequence[Expression], values: Sequence[Expression]) -> Plan:
    rows = plan.scope()
    plan, groups = _columns(plan, rows, keys)
    scope = Scope(rows.rules, groups, rows=rows)
    bounds = [(value, value.bind(scope)) for value in values]
    plan, inputs = plan.computing(state.input for state in scope.states.values())
    source = Grouped(plan, {a.key: a.type for a in groups}, scope.states, inputs)
    grouped = Plan(plan.session, groups, source, plan.size if groups else _ONE_ROW)
    grouped, attributes = _bound_columns(grouped, scope, bounds)
    return replace(grouped, attributes=[*groups, *attributes])


def _columns(
    plan: Plan, scope: Scope, expressions: Sequence[Expression]
) -> tuple[Plan, list[Attribute]]:
    return _bound_columns(plan, scope, [(x, x.bind(scope)) for x in expanded(expressions, scope)])


def _bound_columns(
    plan: Plan, scope: Scope, columns: Sequence[tuple[Expression, Bound]]
) -> tuple[Plan, list[Attribute]]:
    attributes, computed = [], []
    for expression, bound in columns:
        if expression.explodes:
            plan, made = _explode(plan, expression, bound)
            attributes += made
        elif same := expression.find(scope):
            attributes.append(same)
        elif len(expression.aliases) > 1:
            raise AnalysisException(f"{expression.text}: one column takes one name")
        else:
            computed.append((len(attributes), bound))
            attributes.append(Attribute(bound.label, bound.type, bound.nullable))
    plan, keys = plan.computing(bound for _, bound in computed)
    for (place, _), key in zip(computed, keys, strict=True):
        attributes[place] = replace(attributes[place], key=key)
    return plan, attributes


def _explode(plan: Plan, expression: Expression, lists: Bound) -> tuple[Plan, list[Attribute]]:
    outer, kind = expression.explodes.endswith("outer"), lists.type
    made = [Attribute("pos", kinds.INT, outer)]
    if kinds.is_map(kind):
        made += [Attribute("key", kind.key_type, outer), Attribute("value", kind.item_type)]
    else:
        made.append(Attribute("col", kind.value_type))
    plan = replace(plan.then(Explode(lists, [a.key for a in made], outer)), size=math.inf)
    made = made if expression.explodes.startswith("pos") else made[1:]
    names = expression.aliases or [attribute.name for attribute in made]
    if len(names) != len(made):
        raise AnalysisException(f"{expression.text}: give {len(made)} names, one for each column")
    return plan, [a.renamed(name) for a, name in zip(made, names, strict=True)]
