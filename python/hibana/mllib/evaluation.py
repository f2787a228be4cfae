"""MLlib's metrics on RDDs are not supported. This module names what to use."""

from hibana._absent import refusal

__getattr__ = refusal(
    __name__, "use RegressionEvaluator or RankingEvaluator of hibana.ml.evaluation"
)
