"""What MLlib's estimators and transformers have in common."""

from collections.abc import Sequence
from typing import overload

from hibana.errors import InputError
from hibana.ml.param import ParamMap, Params
from hibana.sql import DataFrame

__all__ = ["Estimator", "Transformer"]


class Transformer(Params):
    """Adds columns to a DataFrame."""

    def transform(self, dataset: DataFrame, params: ParamMap | None = None) -> DataFrame:
        return self.copy(params)._transform(checked(dataset))

    def _transform(self, dataset: DataFrame) -> DataFrame:
        raise NotImplementedError(f"{type(self).__name__}._transform")


class Estimator[M: Transformer](Params):
    """Fits a model to a DataFrame."""

    @overload
    def fit(self, dataset: DataFrame, params: ParamMap | None = None) -> M: ...
    @overload
    def fit(self, dataset: DataFrame, params: Sequence[ParamMap]) -> list[M]: ...
    def fit(
        self, dataset: DataFrame, params: ParamMap | Sequence[ParamMap] | None = None
    ) -> M | list[M]:
        """With a list of maps, gives a model for each."""
        if isinstance(params, Sequence):
            return [self.fit(dataset, each) for each in params]
        return self.copy(params)._fit(checked(dataset))

    def _fit(self, dataset: DataFrame) -> M:
        raise NotImplementedError(f"{type(self).__name__}._fit")


def checked(dataset: object) -> DataFrame:
    if not isinstance(dataset, DataFrame):
        kind = f"{type(dataset).__module__}.{type(dataset).__name__}"
        raise TypeError(f"this takes a hibana.sql.DataFrame, not a {kind}; see createDataFrame")
    return dataset


def column_named(dataset: DataFrame, name: str, param: str) -> str:
    """The name as the DataFrame spells it, since Spark finds columns in any case."""
    columns = checked(dataset).columns
    found = [c for c in columns if c == name] or [c for c in columns if c.lower() == name.lower()]
    if len(found) != 1:
        raise InputError(f'{param} is "{name}"; set it to one of the columns {", ".join(columns)}')
    return found[0]


def refuse_taken(dataset: DataFrame, name: str, param: str) -> None:
    if name.lower() in map(str.lower, dataset.columns):
        raise InputError(f'the column "{name}" already exists; drop it, or set another {param}')
