"""The metrics of one ranked list against the items that are relevant, as MLlib defines them."""

import math
from collections.abc import Callable, Hashable, Sequence

#: Takes the places of the hits, from 1; the number of relevant items, which is not 0; and `k`.
type Metric = Callable[[list[int], int, int], float]


def _average_precision(hits: list[int], relevant: int, k: int) -> float:
    return sum(found / place for found, place in enumerate(hits, 1)) / min(relevant, k)


def _ndcg(hits: list[int], relevant: int, k: int) -> float:
    def gain(places: Sequence[int]) -> float:
        return sum(1 / math.log2(place + 1) for place in places)

    return gain(hits) / gain(range(1, min(relevant, k) + 1))


METRICS: dict[str, Metric] = {
    "meanAveragePrecision": _average_precision,
    "meanAveragePrecisionAtK": _average_precision,
    "precisionAtK": lambda hits, relevant, k: len(hits) / k,
    "ndcgAtK": _ndcg,
    "recallAtK": lambda hits, relevant, k: len(hits) / relevant,
}


def score(name: str, k: int, ranked: Sequence[Hashable], labels: Sequence[Hashable]) -> float:
    """0 if nothing is relevant."""
    if not (relevant := set(labels)):
        return 0.0
    if not name.endswith("AtK"):
        k = max(len(ranked), len(relevant))
    hits = [place for place, item in enumerate(ranked[:k], 1) if item in relevant]
    return METRICS[name](hits, len(relevant), k)
