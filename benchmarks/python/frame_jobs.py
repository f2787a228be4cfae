"""Usage: frame_jobs.py PACKAGE [KEY=VALUE...]

As rdd_jobs.py, for DataFrame programs on a CSV file of ratings. Each reads the file anew.
"""

import importlib
import sys
import tempfile
from pathlib import Path
from typing import Any

from rdd_jobs import Figures, main, small_jobs

SQL = importlib.import_module(f"{sys.argv[1]}.sql")
F = importlib.import_module(f"{sys.argv[1]}.sql.functions")


def ratings(sc: Any, path: str, **options: Any) -> Any:
    spark = SQL.SparkSession.builder.getOrCreate()
    if sys.argv[1] == "pyspark":  # Its default of 200 is slow on a few cores.
        spark.conf.set("spark.sql.shuffle.partitions", 2 * sc.defaultParallelism)
    return spark.read.csv(
        path, header=True, **options or {"schema": "user int, item int, rating double"}
    )


def group(sc: Any, path: str) -> Figures:
    liked = ratings(sc, path, inferSchema=True).filter(F.col("rating") > 3)
    items = liked.groupBy("item").agg(F.count("*"), F.avg("rating")).collect()
    return {
        "items": len(items),
        "digest": sum(item * n + round(mean, 6) // 1 for item, n, mean in items),
    }


def join(sc: Any, path: str) -> Figures:
    rows = ratings(sc, path)
    means = rows.groupBy("user").agg(F.avg("rating").alias("mean"))
    above = rows.join(means, "user").filter(F.col("rating") > F.col("mean"))
    return dict(above.agg(F.count("*"), F.sum("item")).first().asDict())


def write(sc: Any, path: str, kind: str) -> Figures:
    rows = ratings(sc, path).withColumn("share", F.col("rating") / 8)
    with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
        rows.write.save(f"{folder}/out", kind)
        parts = list(Path(folder, "out").glob("part-*"))
        if kind == "parquet":
            return {"rows": rows.sparkSession.read.parquet(f"{folder}/out").count()}
        return {"bytes": sum(part.stat().st_size for part in parts)}


def write_csv(sc: Any, path: str) -> Figures:
    return write(sc, path, "csv")


def write_parquet(sc: Any, path: str) -> Figures:
    return write(sc, path, "parquet")


if __name__ == "__main__":
    main([group, join, write_csv, write_parquet, small_jobs], *sys.argv[1:])
