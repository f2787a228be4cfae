"""Spark's rules for values and types, on Arrow's kernels. Nothing here knows of partitions."""
