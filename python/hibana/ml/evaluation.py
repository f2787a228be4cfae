"""MLlib's `RegressionEvaluator`."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from hibana.errors import InputError
from hibana.ml._conversions import boolean, one_of, text
from hibana.ml._unsupported import refusal
from hibana.ml.base import checked, column_named
from hibana.ml.param import Declared, ParamMap, Params
from hibana.ml.util import Saveable
from hibana.sql import DataFrame

__all__ = ["Evaluator", "RegressionEvaluator"]
__getattr__ = refusal(__name__)

# For a batch: its weight, and weighted means. The last two are about the batch's own mean label.
_MOMENTS = ("weight", "label", "prediction", "squared", "absolute", "spread", "explained")


class Evaluator(Params):
    def evaluate(self, dataset: DataFrame, params: ParamMap | None = None) -> float:
        return self.copy(params)._evaluate(checked(dataset))

    def isLargerBetter(self) -> bool:
        return True

    def _evaluate(self, dataset: DataFrame) -> float:
        raise NotImplementedError(f"{type(self).__name__}._evaluate")


class RegressionEvaluator(Evaluator, Saveable):
    """Compares a column of predictions with one of labels. Any NaN makes the result NaN."""

    predictionCol = Declared(text, "prediction", "the column of predictions")
    labelCol = Declared(text, "label", "the column of true values")
    weightCol = Declared(text, None, "the column of each row's weight")
    metricName = Declared(one_of("rmse", "mse", "r2", "mae", "var"), "rmse", "the metric")
    throughOrigin = Declared(boolean, False, "whether r2 compares with 0 and not with the mean")

    getPredictionCol, setPredictionCol = predictionCol.accessors()
    getLabelCol, setLabelCol = labelCol.accessors()
    getWeightCol, setWeightCol = weightCol.accessors()
    getMetricName, setMetricName = metricName.accessors()
    getThroughOrigin, setThroughOrigin = throughOrigin.accessors()

    def isLargerBetter(self) -> bool:
        return self.getMetricName() in ("r2", "var")

    def _evaluate(self, dataset: DataFrame) -> float:
        params = ["labelCol", "predictionCol"] + ["weightCol"] * bool(self._values.get("weightCol"))
        columns = [
            dataset[column_named(dataset, self.getOrDefault(param), param)].alias(param)
            for param in params
        ]
        schema = ", ".join(f"{name} double" for name in _MOMENTS)
        batches = dataset.select(*columns).mapInArrow(_moments, schema).toArrow()
        if not len(batches):
            raise InputError("there are no rows to evaluate")
        weight, label, prediction, squared, absolute, spread, explained = (
            column.to_numpy() for column in batches.columns
        )
        share = weight / weight.sum()
        shift = label - share @ label
        match self.getMetricName():
            case "rmse":
                return float(np.sqrt(share @ squared))
            case "mse":
                return float(share @ squared)
            case "mae":
                return float(share @ absolute)
            case "var":
                return float(share @ (explained + shift * (shift + 2 * (prediction - label))))
        total = spread + (label if self.getThroughOrigin() else shift) ** 2
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(1 - (share @ squared) / (share @ total))


def _moments(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for name, column in zip(batch.schema.names, batch.columns, strict=True):
            if column.null_count:
                raise InputError(f"the {name} has nulls; drop those rows with dropna()")
        label, prediction, *weights = (
            column.cast(pa.float64(), safe=False).to_numpy() for column in batch.columns
        )
        weight = weights[0] if weights else np.ones(len(batch))
        if not (weight >= 0).all():
            raise InputError("the weightCol has a value that is negative or NaN")
        if total := weight.sum():
            mean, error = np.average(label, weights=weight), prediction - label
            terms = (
                prediction,
                error**2,
                abs(error),
                (label - mean) ** 2,
                (prediction - mean) ** 2,
            )
            moments = [total, mean, *(np.average(term, weights=weight) for term in terms)]
            yield pa.record_batch([[moment] for moment in moments], names=_MOMENTS)
