"""PySpark's streams of RDDs."""

raise ImportError("hibana.streaming, like all streaming, is not supported by Hibana")
