"""Types and schemas written as text, such as `name string, scores array<int>`."""

from typing import Any

from hibana.errors import AnalysisException
from hibana.sql import types
from hibana.sql._compute.kinds import SIMPLE

_BY_NAME = {name: kind for kind in SIMPLE for name in (kind.typeName(), kind.simpleString())}
_SQLGLOT_NAMES = {
    "text": "string",
    "varchar": "string",
    "char": "string",
    "timestamptz": "timestamp",
    "timestampltz": "timestamp",
    "timestampntz": "timestamp_ntz",
    "null": "void",
}


def parse_type(written: types.DataType | str) -> types.DataType:
    if isinstance(written, types.DataType):
        return written
    if not isinstance(written, str):
        raise TypeError(f"{written!r} is neither a type such as StringType() nor a type's name")
    if simple := _BY_NAME.get(written.strip().lower()):
        return simple
    import sqlglot

    for text in (f"struct<{written}>", written):
        try:
            tree = sqlglot.parse_one(text, read="databricks", into=sqlglot.exp.DataType)
            return type_of_tree(tree)
        except sqlglot.errors.SqlglotError, KeyError, AttributeError:
            continue
    raise AnalysisException(
        f"{written!r} is not a supported type or schema; write it as in 'name string, age int'"
    )


def parse_schema(written: types.DataType | str) -> types.StructType:
    schema = parse_type(written)
    if not isinstance(schema, types.StructType):
        raise AnalysisException(f"the schema {written!r} does not name its columns")
    return schema


def type_of_tree(tree: Any) -> types.DataType:
    """Raises `KeyError` or `AttributeError` for what is not a supported type."""
    match name := tree.this.name.lower(), tree.expressions:
        case "struct", fields:
            return types.StructType([_field(field) for field in fields])
        case "array", [element]:
            return types.ArrayType(type_of_tree(element))
        case "map", [key, value]:
            return types.MapType(type_of_tree(key), type_of_tree(value))
        case "decimal", sizes:
            return types.DecimalType(*(int(size.name) for size in sizes))
    return _BY_NAME[_SQLGLOT_NAMES.get(name, name)]


def _field(tree: Any) -> types.StructField:
    required = any(rule.kind.key == "notnullcolumnconstraint" for rule in tree.constraints)
    return types.StructField(tree.name, type_of_tree(tree.kind), not required)
