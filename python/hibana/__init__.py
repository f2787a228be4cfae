"""Hibana: in-memory, iterative computation across executors."""

lazy from hibana.conf import SparkConf
lazy from hibana.context import SparkContext

__all__ = ["SparkConf", "SparkContext"]
