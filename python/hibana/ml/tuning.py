"""MLlib's search over a grid of parameters. `hibana.ml.tune` is the faster, native search."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn, Self

import numpy as np

from hibana._absent import refusal
from hibana.errors import InputError
from hibana.ml._conversions import at_least, boolean, instance_of, integer, list_of, real, text
from hibana.ml.base import Estimator, Transformer, column_named
from hibana.ml.evaluation import Evaluator
from hibana.ml.param import Declared, Param, ParamMap, Params
from hibana.sql import DataFrame

__all__ = [
    "CrossValidator",
    "CrossValidatorModel",
    "ParamGridBuilder",
    "TrainValidationSplit",
    "TrainValidationSplitModel",
]
__getattr__ = refusal(__name__)

type Split = tuple[DataFrame, DataFrame]


class ParamGridBuilder:
    def __init__(self) -> None:
        self._values: dict[Param[Any], list[Any]] = {}

    def addGrid[T](self, param: Param[T], values: Iterable[T]) -> Self:
        if not isinstance(param, Param):
            raise TypeError(f"addGrid takes a parameter, such as als.rank, not {param!r}")
        self._values[param] = list(values)
        return self

    def baseOn(self, *fixed: ParamMap | tuple[Param[Any], Any]) -> Self:
        for entry in fixed:
            for param, value in entry.items() if isinstance(entry, dict) else [entry]:
                self.addGrid(param, [value])
        return self

    def build(self) -> list[ParamMap]:
        """Every combination, with the last parameter changing fastest."""
        points = itertools.product(*self._values.values())
        return [dict(zip(self._values, point, strict=True)) for point in points]


class _Search(Params):
    estimator: Declared[Estimator[Any]] = Declared(instance_of(Estimator), None, "what is fitted")
    estimatorParamMaps = Declared[list[ParamMap]](list_of(instance_of(dict)), None, "the grid")
    evaluator = Declared(instance_of(Evaluator), None, "what scores a model")
    seed = Declared(integer, 0, "seeds the split")

    getEstimator, setEstimator = estimator.accessors()
    getEstimatorParamMaps, setEstimatorParamMaps = estimatorParamMaps.accessors()
    getEvaluator, setEvaluator = evaluator.accessors()
    getSeed, setSeed = seed.accessors()

    def write(self, *_: object) -> NoReturn:
        name = type(self).__name__
        raise NotImplementedError(f"saving a {name} is not supported; save the bestModel")

    save = write


class _Validator(_Search):
    parallelism = Declared(at_least(1, integer), 1, "ignored, since each fit uses every core")
    collectSubModels = Declared(boolean, False, "whether to keep the model of every trial")

    getParallelism, setParallelism = parallelism.accessors()
    getCollectSubModels, setCollectSubModels = collectSubModels.accessors()

    def _search(
        self, dataset: DataFrame, splits: Iterable[Split]
    ) -> tuple[Any, list[list[float]], list[list[Any]] | None]:
        """The best setting fitted to all rows, and each split's scores and models."""
        estimator, evaluator = self.getEstimator(), self.getEvaluator()
        if not (grid := self.getEstimatorParamMaps()):
            raise InputError("estimatorParamMaps is empty; make it with ParamGridBuilder")
        scores: list[list[float]] = []
        models: list[list[Any]] = []
        for train, validation in splits:
            train, validation = train.cache(), validation.cache()
            scores.append([])
            models.append([])
            try:
                for point in grid:
                    model = estimator.fit(train, point)
                    scores[-1].append(evaluator.evaluate(model.transform(validation, point)))
                    models[-1] += [model] * self.getCollectSubModels()
            finally:
                train.unpersist()
                validation.unpersist()
        means = np.mean(scores, axis=0)
        if len(grid) > 1 and np.isnan(means).all():
            raise InputError('every score is NaN; give ALS the coldStartStrategy "drop"')
        best = np.nan_to_num(-means if evaluator.isLargerBetter() else means, nan=np.inf).argmin()
        kept = models if self.getCollectSubModels() else None
        return estimator.fit(dataset, grid[best]), scores, kept


class _Chosen(Transformer, _Search):
    def __init__(self, bestModel: Any) -> None:
        super().__init__()
        self.bestModel = bestModel

    def copy(self, extra: ParamMap | None = None) -> Self:
        twin = super().copy(extra)
        twin.bestModel = self.bestModel.copy(extra)
        return twin

    def _transform(self, dataset: DataFrame) -> DataFrame:
        transformed: DataFrame = self.bestModel.transform(dataset)
        return transformed


class _Folds(Params):
    numFolds = Declared(at_least(2, integer), 3, "the number of folds")
    foldCol = Declared(text, "", "a column with each row's fold, from 0; by default at random")

    getNumFolds, setNumFolds = numFolds.accessors()
    getFoldCol, setFoldCol = foldCol.accessors()


class CrossValidatorModel(_Chosen, _Folds):
    avgMetrics: list[float]
    stdMetrics: list[float]
    subModels: list[list[Any]] | None


class CrossValidator(Estimator[CrossValidatorModel], _Validator, _Folds):
    def _fit(self, dataset: DataFrame) -> CrossValidatorModel:
        best, scores, models = self._search(dataset, self._splits(dataset))
        chosen = CrossValidatorModel(best)._inherit(self)
        chosen.avgMetrics = np.mean(scores, axis=0).tolist()
        chosen.stdMetrics = np.std(scores, axis=0).tolist()
        chosen.subModels = models
        return chosen

    def _splits(self, dataset: DataFrame) -> Iterator[Split]:
        count = self.getNumFolds()
        if self.getFoldCol():
            fold = dataset[column_named(dataset, self.getFoldCol(), "foldCol")]
            folds = [dataset.filter(fold == number) for number in range(count)]
            sizes = [each.count() for each in folds]
            if not all(sizes) or sum(sizes) != dataset.count():
                raise InputError(f"the foldCol must hold each of 0 to {count - 1}, and no other")
        else:
            folds = dataset.randomSplit([1.0] * count, self.getSeed())
        for held in range(count):
            yield functools.reduce(DataFrame.union, folds[:held] + folds[held + 1 :]), folds[held]


class _Ratio(Params):
    trainRatio = Declared(real, 0.75, "the share of the rows on which trials are fitted")
    getTrainRatio, setTrainRatio = trainRatio.accessors()


class TrainValidationSplitModel(_Chosen, _Ratio):
    validationMetrics: list[float]
    subModels: list[Any] | None


class TrainValidationSplit(Estimator[TrainValidationSplitModel], _Validator, _Ratio):
    def _fit(self, dataset: DataFrame) -> TrainValidationSplitModel:
        if not 0 < (ratio := self.getTrainRatio()) < 1:
            raise InputError(f"trainRatio is {ratio}; it must be between 0 and 1")
        train, validation = dataset.randomSplit([ratio, 1 - ratio], self.getSeed())
        best, scores, models = self._search(dataset, [(train, validation)])
        chosen = TrainValidationSplitModel(best)._inherit(self)
        chosen.validationMetrics = scores[0]
        chosen.subModels = models[0] if models else None
        return chosen
