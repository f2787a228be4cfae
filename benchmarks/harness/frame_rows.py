"""The rows on DataFrames. PySpark computes these in the JVM, so the target is to be level."""

from functools import partial

from .bench import Bench, Rows
from .measure import Result
from .python_rows import against_pyspark


def on_ratings(job: str, bench: Bench) -> Result:
    return against_pyspark(bench, job, bench.input("ratings"), "frame_jobs.py", target=1)


ROWS: Rows = {
    f"frames-{job.replace('_', '-')}": partial(on_ratings, job)
    for job in ("group", "join", "write_csv", "write_parquet")
}
