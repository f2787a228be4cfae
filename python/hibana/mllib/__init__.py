"""MLlib's older interface, on RDDs. Hibana has its ALS, over that of `hibana.ml`."""

from hibana._absent import refusal

__getattr__ = refusal(__name__)
