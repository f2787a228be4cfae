"""Usage: rdd_jobs.py PACKAGE [KEY=VALUE...]

Times PySpark programs, as tutorials write them, on `hibana` or `pyspark`. Each line of input names
a job and its arguments, and gets a line of JSON.
"""

import importlib
import json
import random
import sys
import time
import zlib
from collections.abc import Callable
from operator import add
from typing import Any

type Figures = dict[str, float]


def pi(sc: Any, samples: str) -> Figures:
    def sample(_: int) -> int:
        x, y = random.random(), random.random()
        return 1 if x * x + y * y < 1 else 0

    inside = sc.parallelize(range(int(samples))).map(sample).reduce(add)
    return {"pi": round(4 * inside / int(samples), 1)}


def words(sc: Any, path: str) -> Figures:
    counts = (
        sc.textFile(path, sc.defaultParallelism)
        .flatMap(lambda line: line.split())
        .map(lambda word: (word, 1))
        .reduceByKey(lambda a, b: a + b)
        .collect()
    )
    digest = sum(zlib.crc32(word.encode()) * count for word, count in counts) % 2**48
    return {"distinct": len(counts), "digest": digest}


def pairs(sc: Any, size: str, keys: int, salt: int = 0) -> Any:
    return sc.range(int(size)).map(lambda i: ((i + salt) * 2654435761 % 2**32 % keys, i))


def reduce_by_key(sc: Any, size: str) -> Figures:
    sums = pairs(sc, size, int(size) // 10).reduceByKey(lambda a, b: a + b)
    return {"digest": sums.map(lambda pair: (pair[0] ^ pair[1]) % 1000).sum()}


def join(sc: Any, size: str) -> Figures:
    joined = pairs(sc, size, int(size)).join(pairs(sc, size, int(size), 12345))
    return {"digest": joined.map(lambda pair: (pair[1][0] ^ pair[1][1]) % 1000).sum()}


def sort_by(sc: Any, size: str) -> Figures:
    ranked = pairs(sc, size, 2**32).sortBy(lambda pair: pair[0])
    ends = ranked.mapPartitions(lambda part: [(next(part)[0], 1 + sum(1 for _ in part))]).collect()
    return {"count": sum(count for _, count in ends), "rising": ends == sorted(ends)}


def gradient_descent(sc: Any, size: str) -> Figures:
    """Twenty steps of least squares on cached points. Filling the cache counts."""
    points = sc.range(int(size)).map(lambda i: (i % 101 / 101, i % 101 / 50 + i % 7)).cache()
    slope = offset = 0.0

    def gradient(point: tuple[float, float]) -> tuple[float, float]:
        error = slope * point[0] + offset - point[1]
        return error * point[0], error

    for _ in range(20):
        step = points.map(gradient).reduce(lambda a, b: (a[0] + b[0], a[1] + b[1]))
        slope, offset = slope - step[0] / int(size), offset - step[1] / int(size)
    points.unpersist()
    return {"slope": round(slope, 6), "offset": round(offset, 6)}


def small_jobs(sc: Any, jobs: str) -> Figures:
    return {"sum": sum(sc.range(100).map(lambda x: x + 1).sum() for _ in range(int(jobs)))}


JOBS: list[Callable[..., Figures]] = [
    pi,
    words,
    reduce_by_key,
    join,
    sort_by,
    gradient_descent,
    small_jobs,
]


def main(known: list[Callable[..., Figures]], name: str, *settings: str) -> None:
    package = importlib.import_module(name)
    conf = package.SparkConf().setAll([setting.split("=", 1) for setting in settings])
    jobs = {job.__name__: job for job in known}
    with package.SparkContext(conf=conf) as sc:
        versions = f"{sc.version} on Python {sys.version.split()[0]}"
        for line in sys.stdin:
            job, *arguments = line.rstrip("\n").split("\t")
            start = time.perf_counter()
            figures = jobs[job](sc, *arguments)
            seconds = time.perf_counter() - start
            reply = {"seconds": seconds, "figures": figures, "versions": versions}
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main(JOBS, *sys.argv[1:])
