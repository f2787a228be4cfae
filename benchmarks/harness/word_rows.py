"""The rows on word count."""

import time
import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import duckdb
import polars as pl

from .bench import CORES, Bench, Rows, hibana_worker
from .measure import Result, agree_on, interleave, speedup
from .spark import against_spark, spark_worker
from .worker import Reply

SPARK_PARTITIONS = 2 * CORES


def summary(seconds: float, counts: list[tuple[str, int]]) -> Reply:
    digest = sum(zlib.crc32(word.encode()) * count for word, count in counts) % 2**48
    total = sum(count for _, count in counts)
    return {"seconds": seconds, "distinct": len(counts), "total": total, "digest": digest}


def count_with_duckdb(path: Path) -> Reply:
    query = """
        CREATE TABLE counts AS
        SELECT word, count(*) FROM (
            SELECT unnest(string_split(line, ' ')) AS word
            FROM read_csv(?, columns = {'line': 'VARCHAR'}, delim = chr(31), quote = '',
                          escape = '', header = false, auto_detect = false))
        GROUP BY word HAVING word <> ''
    """
    with duckdb.connect(config={"threads": CORES, "preserve_insertion_order": False}) as database:
        database.execute("SET enable_progress_bar = false")
        start = time.perf_counter()
        database.execute(query, [str(path)])
        seconds = time.perf_counter() - start
        return summary(seconds, database.execute("FROM counts").fetchall())


def count_with_polars(path: Path) -> Reply:
    start = time.perf_counter()
    words = pl.scan_lines(path).select(word=pl.col("line").str.split(" ").explode())
    counts = words.group_by("word").len().filter(pl.col("word") != "").collect(engine="streaming")
    return summary(time.perf_counter() - start, counts.rows())


LIBRARIES: dict[str, Callable[[Path], Reply]] = {
    "DuckDB": count_with_duckdb,
    "Polars": count_with_polars,
}


@cache
def expected_counts(bench: Bench) -> Reply:
    """DuckDB's answer, against which every side is checked."""
    answer = count_with_duckdb(bench.input("text"))
    del answer["seconds"]
    bench.input("text", f"{answer['total']:,} words, {answer['distinct']:,} distinct")
    return answer


def against_library(bench: Bench, peer: str, request: str = "count-words") -> Result:
    path, check = bench.input("text"), partial(agree_on, expected_counts(bench))
    with hibana_worker("dataset") as worker:
        ours, theirs = interleave(
            bench.runs,
            lambda: check("Hibana", worker.ask(request, path)),
            lambda: check(peer, LIBRARIES[peer](path)),
        )
    return speedup(ours, peer, theirs, 1)


def against_spark_sql(bench: Bench) -> Result:
    path, check = bench.input("text"), partial(agree_on, expected_counts(bench))
    with hibana_worker("dataset") as worker, spark_worker(bench) as spark:

        def theirs() -> float:
            return check("Spark SQL", spark.ask("count-words", path, SPARK_PARTITIONS))

        theirs()  # warms the JVM
        return against_spark(
            bench, lambda: check("Hibana", worker.ask("count-words", path)), "Spark SQL", theirs, 10
        )


ROWS: Rows = {
    "words-spark": against_spark_sql,
    "words-duckdb": partial(against_library, peer="DuckDB"),
    "words-polars": partial(against_library, peer="Polars"),
    "words-strings": partial(against_library, peer="DuckDB", request="count-strings"),
}
