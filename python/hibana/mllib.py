"""PySpark's older machine learning, on RDDs."""

raise ImportError("hibana.mllib is not supported by Hibana; for ALS, use hibana.ml.recommendation")
