"""Recommenders: `fit` and `Model` are Hibana's own calls, and the submodules spell MLlib's."""

from hibana._absent import refusal
from hibana.ml.model import Model
from hibana.ml.results import (
    Evaluation,
    Explanation,
    Factors,
    Fit,
    Matches,
    Metric,
    Recommendations,
    Summary,
    Trial,
)
from hibana.ml.training import Tuning, fit, tune

# These need DataFrames, and so pyarrow, which a service that only opens a model can do without.
lazy from hibana.ml.base import Estimator, Transformer
lazy from hibana.ml.pipeline import Pipeline, PipelineModel

__all__ = [
    "Estimator",
    "Evaluation",
    "Explanation",
    "Factors",
    "Fit",
    "Matches",
    "Metric",
    "Model",
    "Pipeline",
    "PipelineModel",
    "Recommendations",
    "Summary",
    "Transformer",
    "Trial",
    "Tuning",
    "fit",
    "tune",
]
__getattr__ = refusal(__name__)
