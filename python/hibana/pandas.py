"""PySpark's imitation of pandas."""

raise ImportError("hibana.pandas is not supported by Hibana; use hibana.sql, and toPandas")
