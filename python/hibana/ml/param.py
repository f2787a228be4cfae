"""MLlib's parameters: named settings with defaults, which a grid can stand in for."""

import copy
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from hibana.errors import InputError

__all__ = ["Param", "ParamMap", "Params"]

_OF_THE_CLASS = "undefined"  # The parent of `ALS.rank`, as against `als.rank`.


@dataclass(frozen=True)
class Param[T]:
    """One parameter of one object, whose `uid` is the `parent`."""

    parent: str
    name: str
    doc: str = field(compare=False)

    def __str__(self) -> str:
        return f"{self.parent}__{self.name}"


type ParamMap = dict[Param[Any], Any]


class Declared[T]:
    """A parameter as its class declares it. On an object, the attribute is its `Param`."""

    def __init__(self, convert: Callable[[Any], T], default: T | None, doc: str) -> None:
        self.convert, self.default, self.doc = convert, default, doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, holder: Params | None, owner: type | None = None) -> Param[T]:
        return Param(_OF_THE_CLASS if holder is None else holder.uid, self.name, self.doc)

    def accessors(self) -> tuple[Getter[T], Setter[T]]:
        return Getter(self), Setter(self)


class Getter[T]:
    def __init__(self, declared: Declared[T]) -> None:
        self._declared = declared

    def __get__(self, holder: Params, owner: type | None = None) -> Callable[[], T]:
        return lambda: holder.getOrDefault(self._declared.__get__(holder))


class Setter[T]:
    def __init__(self, declared: Declared[T]) -> None:
        self._declared = declared

    def __get__[P: Params](self, holder: P, owner: type | None = None) -> Callable[[T], P]:
        return lambda value: holder.setParams(**{self._declared.name: value})


class Params:
    """An object whose parameters are given by keyword, by setter or by a map."""

    _declared: ClassVar[dict[str, Declared[Any]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        members = (member for base in reversed(cls.__mro__) for member in vars(base).values())
        cls._declared = {member.name: member for member in members if isinstance(member, Declared)}

    def __init__(self, **values: Any) -> None:
        self.uid = f"{type(self).__name__}_{uuid.uuid4().hex[-12:]}"
        self._values: dict[str, Any] = {}
        self.setParams(**values)

    def __repr__(self) -> str:
        return self.uid

    def setParams(self, **values: Any) -> Self:
        """Sets parameters by name. `None` leaves one as it is."""
        for name, value in values.items():
            if name not in self._declared:
                raise TypeError(f"{type(self).__name__} has no parameter {name}")
            try:
                if value is not None:
                    self._values[name] = self._declared[name].convert(value)
            except (TypeError, ValueError) as error:
                kind = TypeError if isinstance(error, TypeError) else InputError
                raise kind(f"{name} is {value!r}; it must be {error}") from None
        return self

    @property
    def params(self) -> list[Param[Any]]:
        return [self.getParam(name) for name in sorted(self._declared)]

    def hasParam(self, paramName: str) -> bool:
        return paramName in self._declared

    def getParam(self, paramName: str) -> Param[Any]:
        return self._declared[self._name_of(paramName)].__get__(self)

    def isSet(self, param: str | Param[Any]) -> bool:
        return self._name_of(param) in self._values

    def hasDefault(self, param: str | Param[Any]) -> bool:
        return self._declared[self._name_of(param)].default is not None

    def isDefined(self, param: str | Param[Any]) -> bool:
        return self.isSet(param) or self.hasDefault(param)

    def getOrDefault[T](self, param: str | Param[T]) -> T:
        name = self._name_of(param)
        value: T | None = self._values.get(name, self._declared[name].default)
        if value is None:
            raise KeyError(f"the parameter {name} of {type(self).__name__} is not set")
        return value

    def set(self, param: Param[Any], value: Any) -> None:
        self.setParams(**{self._name_of(param): value})

    def clear(self, param: Param[Any]) -> None:
        self._values.pop(self._name_of(param), None)

    def explainParam(self, param: str | Param[Any]) -> str:
        declared = self._declared[self._name_of(param)]
        facts = [f"default: {declared.default}"] if self.hasDefault(param) else []
        facts += [f"current: {self._values[declared.name]}"] if self.isSet(param) else []
        return f"{declared.name}: {declared.doc} ({', '.join(facts) or 'undefined'})"

    def explainParams(self) -> str:
        return "\n".join(map(self.explainParam, self.params))

    def extractParamMap(self, extra: ParamMap | None = None) -> ParamMap:
        defined = {param: self.getOrDefault(param) for param in filter(self.isDefined, self.params)}
        return defined | (extra or {})

    def copy(self, extra: ParamMap | None = None) -> Self:
        """A copy with the same `uid`, and with those of `extra` that are this object's."""
        twin = copy.copy(self)
        twin._values = dict(self._values)
        for param, value in (extra or {}).items():
            if param.parent in (self.uid, _OF_THE_CLASS) and self.hasParam(param.name):
                twin.setParams(**{param.name: value})
        return twin

    def _inherit(self, parent: Params) -> Self:
        """A fitted model answers to its estimator's `Param`s."""
        self.uid = parent.uid
        self._values |= {name: v for name, v in parent._values.items() if self.hasParam(name)}
        return self

    def _name_of(self, param: str | Param[Any]) -> str:
        name = param if isinstance(param, str) else param.name
        if name not in self._declared or (isinstance(param, Param) and param.parent != self.uid):
            raise ValueError(f"{self.uid} has no parameter {param}")
        return name
