"""Lazy, partitioned, immutable collections of Python objects."""

from hibana.rdd._lineage import Partitioner, portable_hash
from hibana.rdd._saving import Saving

__all__ = ["RDD", "Partitioner", "portable_hash"]


class RDD[T](Saving[T]):
    """Made by a `SparkContext`. Transformations only extend the lineage, and actions run jobs.

    Each base class is a family of methods, and may use those of the ones before it.
    """
