"""MLlib's `StringIndexer` and its inverse. Hibana's ALS takes text ids without them."""

from functools import partial
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from hibana._absent import refusal
from hibana.errors import InputError
from hibana.ml._conversions import list_of, one_of, text
from hibana.ml._partitions import Batches
from hibana.ml.base import Estimator, Transformer, column_named, refuse_taken
from hibana.ml.param import Declared
from hibana.ml.util import Saveable
from hibana.sql import DataFrame
from hibana.sql.types import DoubleType, StringType, StructField, StructType

__all__ = ["IndexToString", "StringIndexer", "StringIndexerModel"]
__getattr__ = refusal(__name__)

_ORDERS = {
    "frequencyDesc": [("count", "descending"), ("label", "ascending")],
    "frequencyAsc": [("count", "ascending"), ("label", "ascending")],
    "alphabetDesc": [("label", "descending")],
    "alphabetAsc": [("label", "ascending")],
}


class _Columns(Saveable):
    inputCol = Declared(text, None, "the column to read")
    outputCol = Declared(text, None, "the column to add")

    getInputCol, setInputCol = inputCol.accessors()
    getOutputCol, setOutputCol = outputCol.accessors()

    def _output(self) -> str:
        return self.getOutputCol() if self.isSet("outputCol") else f"{self.uid}__output"


class _Indexing(_Columns):
    inputCols = Declared(list_of(text), None, "several columns to read")
    outputCols = Declared(list_of(text), None, "a column to add for each")
    handleInvalid = Declared(one_of("error", "skip", "keep"), "error", "for nulls and new labels")
    stringOrderType = Declared(one_of(*_ORDERS), "frequencyDesc", "the order of the labels")

    getInputCols, setInputCols = inputCols.accessors()
    getOutputCols, setOutputCols = outputCols.accessors()
    getHandleInvalid, setHandleInvalid = handleInvalid.accessors()
    getStringOrderType, setStringOrderType = stringOrderType.accessors()

    def _pairs(self, dataset: DataFrame) -> list[tuple[str, str]]:
        if self.isSet("inputCol"):
            pairs = [(self.getInputCol(), self._output())]
        else:
            pairs = list(zip(self.getInputCols(), self.getOutputCols(), strict=True))
        return [(column_named(dataset, source, "inputCol"), target) for source, target in pairs]


class StringIndexerModel(Transformer, _Indexing):
    def __init__(self, labelsArray: list[list[str]]) -> None:
        super().__init__()
        self.labelsArray = labelsArray

    @property
    def labels(self) -> list[str]:
        return self.labelsArray[0]

    def _transform(self, dataset: DataFrame) -> DataFrame:
        for (source, target), labels in zip(self._pairs(dataset), self.labelsArray, strict=True):
            refuse_taken(dataset, target, "outputCol")
            schema = StructType([*dataset.schema.fields, StructField(target, DoubleType(), False)])
            index = partial(_index, pa.array(labels, pa.string()), self.getHandleInvalid(), source)
            spelled = dataset.withColumn(target, dataset[source].cast("string"))
            dataset = spelled.mapInArrow(index, schema)
        return dataset

    def _store(self, folder: str) -> list[list[str]]:
        return self.labelsArray

    @classmethod
    def _restore(cls, folder: str, state: Any) -> Self:
        return cls(state)


class StringIndexer(Estimator[StringIndexerModel], _Indexing):
    """Numbers a column's values from 0, the most frequent first."""

    def _fit(self, dataset: DataFrame) -> StringIndexerModel:
        labels = []
        for source, _ in self._pairs(dataset):
            spelled = dataset.select(dataset[source].cast("string").alias("label"))
            counts = spelled.groupBy("label").count().toArrow().drop_null()
            labels.append(counts.sort_by(_ORDERS[self.getStringOrderType()])["label"].to_pylist())
        return StringIndexerModel(labels)._inherit(self)


class IndexToString(Transformer, _Columns):
    labels = Declared(list_of(text), None, "the labels of a StringIndexerModel")
    getLabels, setLabels = labels.accessors()

    def _transform(self, dataset: DataFrame) -> DataFrame:
        if not self.isSet("labels"):
            raise NotImplementedError(
                "IndexToString without labels is not supported; pass the indexer model's labels"
            )
        source, target = column_named(dataset, self.getInputCol(), "inputCol"), self._output()
        refuse_taken(dataset, target, "outputCol")
        schema = StructType([*dataset.schema.fields, StructField(target, StringType())])
        labels = pa.array(self.getLabels(), pa.string())
        return dataset.mapInArrow(partial(_spell, labels, source, target), schema)


def _index(labels: pa.Array, invalid: str, source: str, batches: Batches) -> Batches:
    """Replaces the last column, which holds text, by its places among the labels."""
    for batch in batches:
        last = batch.num_columns - 1
        places = pc.index_in(batch[last], labels)
        if places.null_count and invalid == "error":
            label = batch[last].filter(places.is_null())[0].as_py()
            what = "a null" if label is None else f'the unseen label "{label}"'
            raise InputError(f'{source} holds {what}; set handleInvalid to "skip" or "keep"')
        numbers = places.fill_null(len(labels)).cast(pa.float64())
        indexed = batch.set_column(last, batch.schema.names[last], numbers)
        yield indexed.filter(places.is_valid()) if invalid == "skip" else indexed


def _spell(labels: pa.Array, source: str, target: str, batches: Batches) -> Batches:
    for batch in batches:
        yield batch.append_column(target, labels.take(batch[source].cast(pa.int64())))
