"""MLlib's `RegressionEvaluator` and `RankingEvaluator`."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hibana._absent import refusal
from hibana.errors import InputError
from hibana.ml import _ranking
from hibana.ml._conversions import at_least, boolean, integer, one_of, text
from hibana.ml._partitions import Batches
from hibana.ml.base import checked, column_named
from hibana.ml.param import Declared, ParamMap, Params
from hibana.ml.util import Saveable
from hibana.sql import DataFrame

__all__ = ["Evaluator", "RankingEvaluator", "RegressionEvaluator"]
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


class _Comparing(Evaluator, Saveable):
    predictionCol = Declared(text, "prediction", "the column of predictions")
    labelCol = Declared(text, "label", "the column of true values")

    getPredictionCol, setPredictionCol = predictionCol.accessors()
    getLabelCol, setLabelCol = labelCol.accessors()

    def _select(self, dataset: DataFrame, *more: str) -> DataFrame:
        """The labels, the predictions and `more`, each called by its parameter."""
        params = ["labelCol", "predictionCol", *more]
        names = [column_named(dataset, self.getOrDefault(param), param) for param in params]
        return dataset.select(*(dataset[n].alias(p) for n, p in zip(names, params, strict=True)))


class RegressionEvaluator(_Comparing):
    """Compares a column of predictions with one of labels. Any NaN makes the result NaN."""

    weightCol = Declared(text, None, "the column of each row's weight")
    metricName = Declared(one_of("rmse", "mse", "r2", "mae", "var"), "rmse", "the metric")
    throughOrigin = Declared(boolean, False, "whether r2 compares with 0 and not with the mean")

    getWeightCol, setWeightCol = weightCol.accessors()
    getMetricName, setMetricName = metricName.accessors()
    getThroughOrigin, setThroughOrigin = throughOrigin.accessors()

    def isLargerBetter(self) -> bool:
        return self.getMetricName() in ("r2", "var")

    def _evaluate(self, dataset: DataFrame) -> float:
        weighted = ["weightCol"] * bool(self._values.get("weightCol"))
        batches = _summed(self._select(dataset, *weighted), _moments, _MOMENTS)
        weight, label, prediction, squared, absolute, spread, explained = batches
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


class RankingEvaluator(_Comparing):
    """Compares each row's array of predicted items, best first, with its array of relevant ones."""

    metricName = Declared(one_of(*_ranking.METRICS), "meanAveragePrecision", "the metric")
    k = Declared(at_least(1, integer), 10, "how many items count in a metric that ends in AtK")

    getMetricName, setMetricName = metricName.accessors()
    getK, setK = k.accessors()

    def _evaluate(self, dataset: DataFrame) -> float:
        lists = self._select(dataset)
        for param, kind in lists.dtypes:
            if not kind.startswith("array<") or kind.count("<") > 1:
                raise InputError(f"the {param} has the type {kind}; it must be an array of items")
        if len({kind == "array<string>" for _, kind in lists.dtypes}) > 1:
            raise InputError("one column's items are text and the other's are not; cast one")
        score = partial(_ranking_scores, self.getMetricName(), self.getK())
        rows, totals = _summed(lists, score, ("rows", "total"))
        return float(totals.sum() / rows.sum())


def _summed(
    dataset: DataFrame, summarise: Callable[[Batches], Batches], figures: tuple[str, ...]
) -> list[NDArray[np.float64]]:
    """Each figure of each batch."""
    schema = ", ".join(f"`{name}` double" for name in figures)
    table = dataset.mapInArrow(summarise, schema).toArrow()
    if not len(table):
        raise InputError("there are no rows to evaluate")
    return [column.to_numpy() for column in table.columns]


def _refuse_nulls(batch: pa.RecordBatch) -> None:
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        if column.null_count:
            raise InputError(f"the {name} has nulls; drop those rows with dropna()")


def _ranking_scores(name: str, k: int, batches: Batches) -> Batches:
    for batch in filter(len, batches):
        _refuse_nulls(batch)
        labels, ranked = (column.to_pylist() for column in batch.columns)
        total = sum(map(partial(_ranking.score, name, k), ranked, labels, strict=True))
        yield pa.record_batch({"rows": [float(len(batch))], "total": [total]})


def _moments(batches: Batches) -> Batches:
    for batch in batches:
        _refuse_nulls(batch)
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
