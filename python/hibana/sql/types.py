"""The types of columns, under PySpark's names."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from hibana._absent import refusal
from hibana.sql._row import Row

__all__ = [
    "ArrayType", "BinaryType", "BooleanType", "ByteType", "DataType", "DateType", "DecimalType",
    "DoubleType", "FloatType", "IntegerType", "LongType", "MapType", "NullType", "Row", "ShortType",
    "StringType", "StructField", "StructType", "TimestampNTZType", "TimestampType",
]  # fmt: skip
__getattr__ = refusal(__name__)


class DataType:
    _name: ClassVar[str]
    _sql: ClassVar[str]

    def __init_subclass__(cls, name: str = "", sql: str = "") -> None:
        cls._name = name or cls.__name__.removesuffix("Type").lower()
        cls._sql = sql or cls._name

    @classmethod
    def typeName(cls) -> str:
        return cls._name

    @classmethod
    def fromDDL(cls, ddl: str) -> DataType:
        """The type for `array<int>`, or the schema for `name string, age int`."""
        from hibana.sql._ddl import parse_type

        return parse_type(ddl)

    def simpleString(self) -> str:
        return self._sql

    def jsonValue(self) -> Any:
        return self._name

    def json(self) -> str:
        return json.dumps(self.jsonValue(), separators=(",", ":"), sort_keys=True)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, vars(self).values()))})"

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.simpleString())


# fmt: off
class NumericType(DataType): ...
class IntegralType(NumericType): ...
class FractionalType(NumericType): ...
class NullType(DataType, name="void"): ...
class BooleanType(DataType): ...
class ByteType(IntegralType, sql="tinyint"): ...
class ShortType(IntegralType, sql="smallint"): ...
class IntegerType(IntegralType, sql="int"): ...
class LongType(IntegralType, sql="bigint"): ...
class FloatType(FractionalType): ...
class DoubleType(FractionalType): ...
class StringType(DataType): ...
class BinaryType(DataType): ...
class DateType(DataType): ...
class TimestampType(DataType): ...
class TimestampNTZType(DataType, name="timestamp_ntz"): ...
# fmt: on


@dataclass(repr=False, eq=False)
class DecimalType(FractionalType):
    precision: int = 10
    scale: int = 0

    def simpleString(self) -> str:
        return f"decimal({self.precision},{self.scale})"

    def jsonValue(self) -> Any:
        return self.simpleString()

    def __repr__(self) -> str:
        return f"DecimalType({self.precision},{self.scale})"


@dataclass(repr=False, eq=False)
class ArrayType(DataType):
    elementType: DataType
    containsNull: bool = True

    def simpleString(self) -> str:
        return f"array<{self.elementType.simpleString()}>"

    def jsonValue(self) -> Any:
        return {**vars(self), "type": "array", "elementType": self.elementType.jsonValue()}


@dataclass(repr=False, eq=False)
class MapType(DataType):
    keyType: DataType
    valueType: DataType
    valueContainsNull: bool = True

    def simpleString(self) -> str:
        return f"map<{self.keyType.simpleString()},{self.valueType.simpleString()}>"

    def jsonValue(self) -> Any:
        types = {"keyType": self.keyType.jsonValue(), "valueType": self.valueType.jsonValue()}
        return {**vars(self), "type": "map", **types}


@dataclass(repr=False, eq=False)
class StructField(DataType):
    name: str
    dataType: DataType
    nullable: bool = True
    metadata: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.dataType, DataType):
            raise TypeError(f"{self.dataType!r} is not a type such as StringType()")
        self.metadata = self.metadata or {}

    def simpleString(self) -> str:
        return f"{self.name}:{self.dataType.simpleString()}"

    def jsonValue(self) -> Any:
        kind = self.dataType.jsonValue()
        return dict(name=self.name, type=kind, nullable=self.nullable, metadata=self.metadata)  # noqa: C408

    def __repr__(self) -> str:
        return f"StructField({self.name!r}, {self.dataType!r}, {self.nullable})"


@dataclass(repr=False, eq=False)
class StructType(DataType):
    fields: list[StructField] = field(default_factory=list)

    def __init__(self, fields: Sequence[StructField] | None = None) -> None:
        self.fields = list(fields or ())

    def add(
        self,
        field: str | StructField,
        data_type: DataType | str | None = None,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> Self:
        if isinstance(field, str):
            if data_type is None:
                raise ValueError(f"the field {field!r} needs a type")
            kind = self.fromDDL(data_type) if isinstance(data_type, str) else data_type
            field = StructField(field, kind, nullable, metadata)
        self.fields.append(field)
        return self

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def fieldNames(self) -> list[str]:
        return self.names

    def simpleString(self) -> str:
        return f"struct<{','.join(field.simpleString() for field in self.fields)}>"

    def jsonValue(self) -> Any:
        return {"type": "struct", "fields": [field.jsonValue() for field in self.fields]}

    def treeString(self, maxDepth: int = 2**31) -> str:
        return "".join(f"{line}\n" for line in ("root", *_branches(self, " |", maxDepth)))

    def __iter__(self) -> Iterator[StructField]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, str):
            return {field.name: field for field in reversed(self.fields)}[key]
        return StructType(self.fields[key]) if isinstance(key, slice) else self.fields[key]


def _branches(parent: DataType, prefix: str, depth: int) -> Iterator[str]:
    children: list[tuple[str, DataType, str, bool]] = []
    match parent:
        case StructType():
            children = [(item.name, item.dataType, "nullable", item.nullable) for item in parent]
        case ArrayType(element, nulls):
            children = [("element", element, "containsNull", nulls)]
        case MapType(key, value, nulls):
            children = [("key", key, "", False), ("value", value, "valueContainsNull", nulls)]
    for name, kind, flag, nulls in children if depth > 0 else ():
        label = kind.simpleString() if isinstance(kind, DecimalType) else kind.typeName()
        yield f"{prefix}-- {name}: {label}" + (f" ({flag} = {str(nulls).lower()})" if flag else "")
        yield from _branches(kind, f"{prefix}    |", depth - 1)
