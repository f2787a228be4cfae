"""What annotations hold, by value: a script's aliases, type parameters and forward references.

Python evaluates these only when asked, so they may refer to themselves, or to names that only a
type checker imports. A part that cannot be evaluated travels as its text.
"""

import typing
from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec, TypeAliasType, TypeVar, TypeVarTuple
lazy import annotationlib
lazy import ast

_STARS = {TypeVar: "", TypeVarTuple: "*", ParamSpec: "**"}


def _value_or_text(evaluate: Any) -> Any:
    try:
        return evaluate(annotationlib.Format.VALUE)
    except NameError:
        return annotationlib.call_evaluate_function(evaluate, annotationlib.Format.STRING)


def _declare(parameter: Any, parts: dict[str, Any]) -> str:
    """As it stands between brackets. Its bound or constraints go into `parts`."""
    name: str = parameter.__name__
    if type(parameter) is not TypeVar:
        return _STARS[type(parameter)] + name
    if parameter.evaluate_bound:
        parts[name] = _value_or_text(parameter.evaluate_bound)
        return f"{name}: __parts__[{name!r}]"
    if parameter.evaluate_constraints and (each := _value_or_text(parameter.evaluate_constraints)):
        parts[name] = [each] if isinstance(each, str) else each
        return f"{name}: (*__parts__[{name!r}],)"
    return name


def _alias(name: str, module: str | None, parameters: list[str], parts: dict[str, Any]) -> Any:
    """Only a `type` statement makes an alias whose `parts` may be filled in later."""
    brackets = f"[{', '.join(parameters)}]" if parameters else ""
    tree: Any = ast.parse(f"type _{brackets} = __parts__['']")
    tree.body[0].name.id = name
    made: dict[str, Any] = {}
    exec(compile(tree, "<alias>", "exec"), {"__name__": module, "__parts__": parts}, made)
    return made[name]


def _parameter(name: str, declaration: str, parts: dict[str, Any]) -> Any:
    return _parameter_of(_alias(name, None, [declaration], parts), 0)


def _parameter_of(alias: TypeAliasType, position: int) -> Any:
    return alias.__type_params__[position]


def _fill(_: object, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
    state[0].update(state[1])


def _made_then_filled(make: Callable[..., Any], arguments: tuple[Any, ...], parts: Any) -> Any:
    """The object exists before its parts are pickled, so they may refer to it."""
    empty: dict[str, Any] = {}
    return make, (*arguments, empty), (empty, parts), None, None, _fill


def is_bracketed_parameter(value: Any) -> bool:
    """Whether it is like the `T` of `def f[T]`, which no module holds."""
    return (
        type(value) in _STARS
        and value.__module__ == "typing"
        and vars(typing).get(value.__name__) is not value
    )


class Reducer:
    """Serves one pickler."""

    def __init__(self) -> None:
        self._owners: dict[Any, tuple[TypeAliasType, int]] = {}

    def alias(self, alias: TypeAliasType) -> Any:
        parts = {"": _value_or_text(alias.evaluate_value)}
        parameters = [_declare(one, parts) for one in alias.__type_params__]
        self._owners |= {one: (alias, n) for n, one in enumerate(alias.__type_params__)}
        return _made_then_filled(_alias, (alias.__name__, alias.__module__, parameters), parts)

    def parameter(self, parameter: Any) -> Any:
        if parameter in self._owners:
            return _parameter_of, self._owners[parameter]
        parts: dict[str, Any] = {}
        return _made_then_filled(
            _parameter, (parameter.__name__, _declare(parameter, parts)), parts
        )


def reduce_forward_reference(reference: Any) -> Any:
    """Without the globals that it holds, which are all of a script's."""
    make = partial(annotationlib.ForwardRef, module=reference.__forward_module__)
    return make, (reference.__forward_arg__,)
