"""Where PySpark's programs find the exception that they catch."""

from hibana.errors import AnalysisException

__all__ = ["AnalysisException"]
