"""MLlib's `Pipeline`: estimators and transformers that run one after another."""

from collections.abc import Iterable
from typing import Any, Self

from hibana._native import storage
from hibana.ml._conversions import instance_of, list_of
from hibana.ml.base import Estimator, Transformer
from hibana.ml.param import Declared, ParamMap, Params
from hibana.ml.util import Saveable
from hibana.sql import DataFrame

__all__ = ["Pipeline", "PipelineModel"]


class PipelineModel(Transformer, Saveable):
    def __init__(self, stages: list[Transformer]) -> None:
        super().__init__()
        self.stages = stages

    def copy(self, extra: ParamMap | None = None) -> Self:
        twin = super().copy(extra)
        twin.stages = [stage.copy(extra) for stage in self.stages]
        return twin

    def _transform(self, dataset: DataFrame) -> DataFrame:
        for stage in self.stages:
            dataset = stage.transform(dataset)
        return dataset

    def _store(self, folder: str) -> list[str]:
        return _store_stages(self.stages, folder)

    @classmethod
    def _restore(cls, folder: str, state: Any) -> Self:
        return cls(_load_stages(folder, state))


class Pipeline(Estimator[PipelineModel], Saveable):
    stages = Declared(list_of(instance_of(Params)), None, "estimators and transformers, in order")
    getStages, setStages = stages.accessors()

    def copy(self, extra: ParamMap | None = None) -> Self:
        twin = super().copy(extra)
        return twin.setStages([stage.copy(extra) for stage in twin.getStages()])

    def _fit(self, dataset: DataFrame) -> PipelineModel:
        fitted: list[Transformer] = []
        applied = 0
        for stage in self.getStages():
            if isinstance(stage, Estimator):
                dataset, applied = PipelineModel(fitted[applied:]).transform(dataset), len(fitted)
                stage = stage.fit(dataset)
            if not isinstance(stage, Transformer):
                raise TypeError(f"the stage {stage} is neither an estimator nor a transformer")
            fitted.append(stage)
        return PipelineModel(fitted)

    def _plain(self) -> dict[str, Any]:
        return {}

    def _store(self, folder: str) -> list[str]:
        return _store_stages(self.getStages(), folder)

    @classmethod
    def _restore(cls, folder: str, state: Any) -> Self:
        return cls(stages=_load_stages(folder, state))


def _store_stages(stages: Iterable[Params], folder: str) -> list[str]:
    names = []
    for place, stage in enumerate(stages):
        if not isinstance(stage, Saveable):
            raise NotImplementedError(f"saving a {type(stage).__name__} is not supported")
        names.append(f"stage-{place}")
        stage.save(storage.join(folder, names[-1]))
    return names


def _load_stages(folder: str, names: list[str]) -> list[Any]:
    return [Saveable.load(storage.join(folder, name)) for name in names]
