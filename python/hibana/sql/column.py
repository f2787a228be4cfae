"""A column of a DataFrame, or an expression over columns."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

import pyarrow.compute as pc

from hibana.sql import _elements as elements
from hibana.sql import _operators as operators
from hibana.sql._compute import arithmetic, kinds
from hibana.sql._compute.arrays import each
from hibana.sql._compute.bound import Bound, call, cast
from hibana.sql._compute.keys import Direction
from hibana.sql._compute.rules import Rules
from hibana.sql._ddl import parse_type
from hibana.sql._expression import Build, Expression, converted, derived, literal, named
from hibana.sql._scope import Scope
from hibana.sql._unsupported import unsupported
from hibana.sql.types import DataType
from hibana.sql.window import INSTEAD

type ColumnOrName = Column | str


def value_of(value: Any) -> Expression:
    """A column's expression. Anything else, text too, is a value."""
    return value._expression if isinstance(value, Column) else literal(value)


def column_of(column: ColumnOrName) -> Expression:
    """A column's expression. Text is a column's name."""
    if not isinstance(column, Column | str):
        raise TypeError(f"{column!r:.80} is neither a Column nor a name; for a value, use lit()")
    return named(column) if isinstance(column, str) else column._expression


def listed(items: tuple[Any, ...]) -> list[Any]:
    """The arguments of a call that takes several, or one list of them."""
    return list(items[0] if len(items) == 1 and isinstance(items[0], list | tuple | set) else items)


def _infix(
    sign: str, build: Callable[..., Bound], swapped: bool = False
) -> Callable[[Column, Any], Column]:
    def method(self: Column, other: Any) -> Column:
        args = [self._expression, value_of(other)][:: -1 if swapped else 1]
        return Column(
            derived(f"({{}} {sign} {{}})".format, partial(build, sign), *args, operator=sign)
        )

    return method


def _order(ascending: bool, nulls_first: bool) -> Callable[[Column], Column]:
    return lambda self: Column(
        replace(self._expression, direction=Direction(ascending, nulls_first))
    )


def _text_test(
    name: str, kernel: str, python: Callable[[str, str], bool] | None = None, **options: bool
) -> Callable[[Column, Any], Column]:
    def build(rules: Rules, text: Bound, other: Bound) -> Bound:
        text, other = (cast(arg, kinds.STRING, rules) for arg in (text, other))
        if other.constant is not None and other.constant.is_valid:
            pattern = other.constant.as_py()
            return call(lambda texts: getattr(pc, kernel)(texts, pattern, **options), text)
        if python is None:
            raise unsupported(f"{name} with a pattern that is a column")
        return call(partial(each, python, kinds.BOOLEAN), text, other)

    return lambda self, other: self._derive(name, build, other)


def _power(rules: Rules, *args: Bound) -> Bound:
    return call(pc.power, *(cast(operators.numeric(rules, x), kinds.DOUBLE, rules) for x in args))


class Column:
    def __init__(self, expression: Expression) -> None:
        self._expression = expression

    def _derive(self, spelling: str, build: Build, *others: Any) -> Column:
        return Column(derived(spelling.format, build, self._expression, *map(value_of, others)))

    __add__, __radd__ = (_infix("+", operators.calculation, swap) for swap in (False, True))
    __sub__, __rsub__ = (_infix("-", operators.calculation, swap) for swap in (False, True))
    __mul__, __rmul__ = (_infix("*", operators.calculation, swap) for swap in (False, True))
    __truediv__, __rtruediv__ = (_infix("/", operators.calculation, swap) for swap in (False, True))
    __mod__, __rmod__ = (_infix("%", operators.calculation, swap) for swap in (False, True))
    __and__ = __rand__ = _infix("AND", operators.connective)
    __or__ = __ror__ = _infix("OR", operators.connective)
    __lt__, __le__ = _infix("<", operators.comparison), _infix("<=", operators.comparison)
    __gt__, __ge__ = _infix(">", operators.comparison), _infix(">=", operators.comparison)
    __eq__ = _infix("=", operators.comparison)  # type: ignore[assignment]
    eqNullSafe = _infix("<=>", operators.comparison)
    __array_ufunc__ = None  # NumPy's numbers then leave `2 * column` to the column.

    asc = asc_nulls_first = _order(ascending=True, nulls_first=True)
    desc = desc_nulls_last = _order(ascending=False, nulls_first=False)
    asc_nulls_last = _order(ascending=True, nulls_first=False)
    desc_nulls_first = _order(ascending=False, nulls_first=True)

    contains = _text_test("contains({}, {})", "match_substring", str.__contains__)
    startswith = _text_test("startswith({}, {})", "starts_with", str.startswith)
    endswith = _text_test("endswith({}, {})", "ends_with", str.endswith)
    like = _text_test("{} LIKE {}", "match_like")
    ilike = _text_test("ilike({}, {})", "match_like", ignore_case=True)
    rlike = _text_test("RLIKE({}, {})", "match_substring_regex")

    def __ne__(self, other: Any) -> Column:  # type: ignore[override]
        return Column.__invert__(self == other)

    def __invert__(self) -> Column:
        return self._derive("(NOT {})", lambda r, x: call(pc.invert, operators.boolean(r, x)))

    def __neg__(self) -> Column:
        def build(rules: Rules, arg: Bound) -> Bound:
            return call(partial(arithmetic.checked, "negate", rules), operators.numeric(rules, arg))

        return self._derive("negative({})", build)

    def __pow__(self, other: Any) -> Column:
        return self._derive("POWER({}, {})", _power, other)

    def __rpow__(self, other: Any) -> Column:
        return Column(literal(other)) ** self

    def isNull(self) -> Column:
        return self._derive("({} IS NULL)", lambda _, x: call(pc.is_null, x).never_null())

    def isNotNull(self) -> Column:
        return self._derive("({} IS NOT NULL)", lambda _, x: call(pc.is_valid, x).never_null())

    def isNaN(self) -> Column:
        def build(rules: Rules, arg: Bound) -> Bound:
            number = cast(operators.numeric(rules, arg), kinds.DOUBLE, rules)
            return call(lambda values: pc.is_nan(values).fill_null(False), number).never_null()

        return self._derive("isnan({})", build)

    def isin(self, *cols: Any) -> Column:
        options = listed(cols)
        spelling = f"({{}} IN ({', '.join(['{}'] * len(options))}))"
        return self._derive(spelling, operators.membership, *options)

    def between(self, lowerBound: Any, upperBound: Any) -> Column:
        return Column.__and__(self >= lowerBound, self <= upperBound)

    def substr(self, startPos: int | Column, length: int | Column) -> Column:
        return self._derive("substr({}, {}, {})", elements.substring, startPos, length)

    def getItem(self, key: Any) -> Column:
        item = self._derive("{}[{}]", elements.element, key)._expression

        def bind(scope: Scope) -> Bound:
            whole, bound = self._expression.bind(scope), item.bind(scope)
            is_field = isinstance(key, str) and not kinds.is_map(whole.type)
            return replace(bound, text=f"{whole.text}.{key}") if is_field else bound

        return Column(replace(item, bind=bind))

    getField = getItem

    def __getitem__(self, key: Any) -> Column:
        return self.substr(key.start, key.stop) if isinstance(key, slice) else self.getItem(key)

    def __getattr__(self, name: str) -> Column:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.getItem(name)

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        method = self._expression.args[1].text if len(self._expression.args) == 2 else "__call__"
        raise unsupported(f"Column.{method}", INSTEAD if method == "over" else "")

    def alias(self, *alias: str) -> Column:
        inner = self._expression

        def bind(scope: Scope) -> Bound:
            bound = inner.bind(scope)
            return replace(bound, text=f"{bound.text} AS {alias[0]}", name=alias[0])

        text = f"{inner.text} AS {', '.join(alias)}"
        return Column(replace(inner, text=text, bind=bind, find=lambda _: None, aliases=alias))

    name = alias

    def cast(self, dataType: DataType | str) -> Column:
        return Column(
            converted(self._expression, kinds.to_arrow(parse_type(dataType)), trying=False)
        )

    astype = cast

    def try_cast(self, dataType: DataType | str) -> Column:
        return Column(
            converted(self._expression, kinds.to_arrow(parse_type(dataType)), trying=True)
        )

    def when(self, condition: Column, value: Any) -> Column:
        return case([*self._branches(), column_of(condition), value_of(value)])

    def otherwise(self, value: Any) -> Column:
        return case([*self._branches(), value_of(value)])

    def _branches(self) -> Iterable[Expression]:
        if self._expression.operator != "CASE" or len(self._expression.args) % 2:
            raise ValueError("when() and otherwise() can only follow when()")
        return self._expression.args

    def __bool__(self) -> NoReturn:
        raise ValueError(
            "a Column has no truth value; write &, | and ~ for and, or and not, with brackets "
            "around each comparison"
        )

    def __iter__(self) -> NoReturn:
        raise TypeError("a Column is not iterable")

    def __repr__(self) -> str:
        return f"Column<'{self._expression.text}'>"


def case(args: list[Expression]) -> Column:
    spelling = "CASE" + " WHEN {} THEN {}" * (len(args) // 2) + " ELSE {}" * (len(args) % 2)
    return Column(derived(f"{spelling} END".format, operators.choice, *args, operator="CASE"))
