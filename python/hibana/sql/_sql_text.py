"""Expressions written in SQL, such as `age > 30`. sqlglot parses; this only calls `Column`."""

import decimal
import inspect
import operator
from annotationlib import Format
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

import sqlglot
from sqlglot import exp
from sqlglot.dialects.databricks import Databricks
from sqlglot.parsers.databricks import DatabricksParser

from hibana.errors import AnalysisException
from hibana.sql import functions
from hibana.sql._ddl import type_of_tree
from hibana.sql._scope import quoted
from hibana.sql._unsupported import unsupported
from hibana.sql.column import Column

_BINARY: dict[type, Callable[[Column, Column], Column]] = {
    exp.And: operator.and_, exp.Or: operator.or_, exp.EQ: operator.eq, exp.NEQ: operator.ne,
    exp.LT: operator.lt, exp.LTE: operator.le, exp.GT: operator.gt, exp.GTE: operator.ge,
    exp.Add: operator.add, exp.Sub: operator.sub, exp.Mul: operator.mul, exp.Div: operator.truediv,
    exp.Mod: operator.mod, exp.NullSafeEQ: Column.eqNullSafe, exp.DPipe: functions.concat,
    exp.Like: Column.like, exp.ILike: Column.ilike, exp.RegexpLike: Column.rlike,
}  # fmt: skip


class _Spark(Databricks):
    """Leaves calls as they are written, where sqlglot would translate them."""

    class Parser(DatabricksParser):
        FUNCTIONS: ClassVar[dict[str, Any]] = {}


def parse_expression(text: str) -> Column:
    try:
        tree = sqlglot.parse_one(text, read=_Spark)
    except sqlglot.errors.SqlglotError as error:
        raise AnalysisException(f"{text!r} is not an SQL expression: {error}") from None
    return _column(tree)


def _refuse(tree: Any) -> NotImplementedError:
    return unsupported(f"the SQL {tree.sql('databricks')!r}", "write it with col() and functions")


def _value(tree: Any) -> Any:
    if tree.is_string:
        return tree.this
    if "e" in tree.this.lower():
        return float(tree.this)
    return int(tree.this) if tree.is_int else decimal.Decimal(tree.this)


def _column(tree: Any) -> Column:
    column = _unnegated(tree)
    return ~column if tree.args.get("negate") else column


def _unnegated(tree: Any) -> Column:
    if binary := _BINARY.get(type(tree)):
        return binary(_column(tree.this), _column(tree.expression))
    match tree:
        case exp.Star() if not any(tree.args.values()):
            return functions.col("*")
        case exp.Column():
            parts = (
                x.name if x.is_star or x.name.isidentifier() else quoted(x.name) for x in tree.parts
            )
            return functions.col(".".join(parts))
        case exp.Literal():
            return functions.lit(_value(tree))
        case exp.Null() | exp.Boolean():
            return functions.lit(tree.args.get("this"))
        case exp.Paren():
            return _column(tree.this)
        case exp.Alias():
            return _column(tree.this).alias(tree.alias)
        case exp.Neg():
            return functions.lit(-_value(tree.this)) if tree.this.is_number else -_column(tree.this)
        case exp.Not(this=exp.Is(expression=exp.Null()) as test):
            return _column(test.this).isNotNull()
        case exp.Not():
            return ~_column(tree.this)
        case exp.Is(expression=exp.Null()):
            return _column(tree.this).isNull()
        case exp.In() if tree.expressions:
            return _column(tree.this).isin(*map(_column, tree.expressions))
        case exp.Between():
            return _column(tree.this).between(_column(tree.args["low"]), _column(tree.args["high"]))
        case exp.Bracket(expressions=[place]):
            return _column(tree.this)[_column(place)]
        case exp.Cast():
            cast = Column.try_cast if isinstance(tree, exp.TryCast) else Column.cast
            with suppress(KeyError, AttributeError):
                return cast(_column(tree.this), type_of_tree(tree.to))
        case exp.Case() | exp.If():
            return _case(tree)
        case exp.Substring() if tree.args.get("length"):
            return functions.substring(
                *(_column(tree.args[x]) for x in ("this", "start", "length"))
            )
        case exp.Anonymous():
            return _call(tree)
    raise _refuse(tree)


def _case(tree: Any) -> Column:
    subject = tree.this if isinstance(tree, exp.Case) else None
    result: Any = functions
    for branch in tree.args.get("ifs", [tree]):
        test = _column(branch.this) if subject is None else _column(subject) == _column(branch.this)
        result = result.when(test, _column(branch.args["true"]))
    default = tree.args.get("default") or tree.args.get("false")
    return result if default is None else result.otherwise(_column(default))  # type: ignore[no-any-return]


def _call(tree: Any) -> Column:
    name, args = tree.name.lower(), tree.expressions
    if name == "count" and args and isinstance(args[0], exp.Distinct):
        name, args = "count_distinct", args[0].expressions
    if name not in functions.__all__ or name in ("col", "column", "expr", "lit", "udf"):
        raise _refuse(tree)
    function = getattr(functions, name)
    # Parameters such as a pattern or a scale are Python's values, and all others are columns.
    hints = list(inspect.signature(function, annotation_format=Format.STRING).parameters.values())
    values = []
    for n, arg in enumerate(args):
        hint = hints[min(n, len(hints) - 1)].annotation if hints else ""
        if isinstance(hint, str) and hint.startswith(("str", "int", "float", "bool")):
            if not (arg.is_string or arg.is_number or isinstance(arg, exp.Boolean)):
                raise _refuse(tree)
            values.append(float(arg.to_py()) if hint == "float" else arg.to_py())
        else:
            values.append(_column(arg))
    return function(*values)  # type: ignore[no-any-return]
