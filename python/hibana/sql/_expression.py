"""What a `Column` holds: an expression that is yet to meet a DataFrame."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import pyarrow as pa

from hibana.errors import AnalysisException
from hibana.sql import _operators as operators
from hibana.sql._compute import kinds
from hibana.sql._compute.bound import Bound, cast, constant
from hibana.sql._compute.keys import Direction
from hibana.sql._scope import Attribute, Scope, field_of, split_name

type Build = Callable[..., Bound]
"""Takes the session's `Rules`, then the bound arguments."""
type Spelling = Callable[..., str]
"""Takes the texts of the arguments."""


@dataclass(frozen=True, eq=False)
class Expression:
    text: str
    bind: Callable[[Scope], Bound]
    aggregates: bool = False
    operator: str = ""
    """With `args`, for those who take an expression apart: joins, `when` and `select`."""
    args: Sequence[Expression] = ()
    find: Callable[[Scope], Attribute | None] = lambda scope: None
    """The column that this is, if it is just that."""
    identity: str = ""
    """Set for the column of a particular DataFrame."""
    expand: Callable[[Scope], list[Expression]] | None = None
    """What a `*` stands for."""
    aliases: Sequence[str] = ()
    direction: Direction = Direction()  # noqa: RUF009
    explodes: Literal["", "explode", "explode_outer", "posexplode", "posexplode_outer"] = ""


def derived(spell: Spelling, build: Build, *args: Expression, operator: str = "") -> Expression:
    def bind(scope: Scope) -> Bound:
        bounds = []
        for arg in args:
            if arg.expand or arg.explodes:
                raise AnalysisException(f"{arg.text} cannot be part of an expression")
            bounds.append(arg.bind(scope))
        result = build(scope.rules, *bounds)
        return replace(result, text=spell(*(bound.text for bound in bounds)), name=None)

    aggregates = any(arg.aggregates for arg in args)
    return Expression(spell(*(arg.text for arg in args)), bind, aggregates, operator, args)


def literal(value: Any) -> Expression:
    scalar, text = operators.literal(value)
    return Expression(text, lambda scope: replace(constant(scalar), text=text))


def same(attribute: Attribute, frame: str = "", name: str | None = None) -> Expression:
    """The column of a particular DataFrame."""
    text = attribute.name if name is None else name

    def find(scope: Scope) -> Attribute:
        found = attribute if not frame else scope.find_same(attribute, frame)
        return replace(found, name=text)

    return Expression(
        text, lambda scope: find(scope).bound(), find=find, identity=attribute.identity
    )


def named(name: str) -> Expression:
    if name == "*" or name.endswith(".*"):
        return _star(name)

    def bind(scope: Scope) -> Bound:
        attribute, path = scope.find(name)
        parts = split_name(name)
        bound = replace(attribute.bound(), text=parts[-len(path) - 1])
        for field in path:
            bound = field_of(bound, field)
        return replace(bound, name=parts[-1])

    def find(scope: Scope) -> Attribute | None:
        attribute, path = scope.find(name)
        return None if path else replace(attribute, name=split_name(name)[-1])

    return Expression(name, bind, find=find)


def field(parent: Expression, name: str) -> Expression:
    return Expression(name, lambda scope: replace(field_of(parent.bind(scope), name), name=name))


def converted(inner: Expression, kind: pa.DataType, trying: bool) -> Expression:
    """A cast. That of a plain column keeps its name."""
    spelling = f"{'TRY_' * trying}CAST({{}} AS {kinds.name_of(kind).upper()})"

    def bind(scope: Scope) -> Bound:
        bound = inner.bind(scope)
        may_fail = (
            bound.type != kind
            and kind != kinds.STRING
            and (
                bound.type == kinds.STRING
                or (kinds.is_float(bound.type) and not kinds.is_float(kind))
                or kinds.is_decimal(kind)
            )
        )
        return replace(
            cast(bound, kind, scope.rules, trying),
            nullable=bound.nullable or trying or may_fail,
            text=spelling.replace("{}", bound.text, 1),
            name=bound.label if inner.find(scope) else bound.name,
        )

    return Expression(spelling.replace("{}", inner.text, 1), bind, inner.aggregates)


def _star(text: str) -> Expression:
    owner = text[:-2]

    def expand(scope: Scope) -> list[Expression]:
        if not owner:
            return list(map(same, scope.attributes))
        if found := [a for a in scope.attributes if a.is_of(owner)]:
            keys = [a for a in scope.join_keys if a.is_of(owner)]
            return list(map(same, keys + found))
        names = getattr(named(owner).bind(scope).type, "names", None)
        if names is None:
            raise AnalysisException(f"{text} needs a struct, or a DataFrame's alias")
        return [field(named(owner), name) for name in names]

    return star(text, expand)


def star(text: str, expand: Callable[[Scope], list[Expression]]) -> Expression:
    def bind(scope: Scope) -> Bound:
        raise AnalysisException(f"{text} stands for several columns, and one is needed here")

    return Expression(text, bind, expand=expand)


def expanded(expressions: Sequence[Expression], scope: Scope) -> list[Expression]:
    return [part for x in expressions for part in (x.expand(scope) if x.expand else [x])]
