"""The rows on Python functions. Both sides run under the project's Python, not the peers'."""

import os
import subprocess
from functools import partial

from .bench import CORES, EXECUTORS, ROOT, THREADS, Bench, Rows, hibana
from .measure import Result, agree, interleave, seconds_of, time_limit
from .spark import against_spark
from .worker import Worker

PYTHON = ROOT / "build" / "venv" / "bin" / "python"
SITE = ROOT / "build" / "release" / "python" / "site"
ENVIRONMENT = {
    **os.environ,
    "PYTHONPATH": str(SITE),
    "PYSPARK_PYTHON": str(PYTHON),
    "SPARK_LOCAL_IP": "127.0.0.1",
    "AWS_EC2_METADATA_DISABLED": "true",
}


def python_worker(script: str, *arguments: str) -> Worker:
    """Starts a script of benchmarks/python, which can import `hibana` and `pyspark`."""
    return Worker([PYTHON, ROOT / "benchmarks" / "python" / script, *arguments], ENVIRONMENT)


def pyspark_worker(bench: Bench, script: str) -> Worker:
    quarter_of_memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 4
    settings = {
        "spark.master": f"local[{CORES}]",
        "spark.driver.memory": f"{quarter_of_memory >> 20}m",
        # With the usual 512 MB, its workers would spill where Hibana's do not.
        "spark.python.worker.memory": f"{quarter_of_memory // CORES >> 20}m",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        "spark.local.dir": bench.folder / "spark",
    }
    return python_worker(script, "pyspark", *(f"{k}={v}" for k, v in settings.items()))


def against_pyspark(
    bench: Bench, job: str, argument: object, script: str = "rdd_jobs.py", target: float = 3
) -> Result:
    with (
        python_worker(script, "hibana", f"spark.master={THREADS}") as ours,
        pyspark_worker(bench, script) as theirs,
    ):
        ours.ask("small_jobs", 1)  # starts the workers
        expected = theirs.ask(job, argument)  # and also warms the JVM
        bench.facts["PySpark"] = expected["versions"]

        def timed(side: Worker) -> float:
            reply = side.ask(job, argument)
            for name, figure in expected["figures"].items():
                agree(f"{name} of {job}", reply["figures"][name], figure)
            return float(reply["seconds"])

        return against_spark(bench, partial(timed, ours), "PySpark", partial(timed, theirs), target)


def sized(job: str, size: int, bench: Bench) -> Result:
    return against_pyspark(bench, job, max(round(size * bench.scale), 1))


def count_words(bench: Bench) -> Result:
    size = round(100_000_000 * bench.scale)
    path = bench.folder / f"text-{size}-{bench.seed}.txt"
    if not path.exists():
        hibana("generate", "text", "--size", size, "--seed", bench.seed, "--output", path)
    return against_pyspark(bench, "words", path)


def first_result(master: str, bench: Bench) -> Result:
    """The whole life of the process, from the interpreter's start to its exit."""
    # As pip does. Under PYTHONDONTWRITEBYTECODE, each process would else compile the package anew.
    package = SITE / "hibana"
    subprocess.check_call([PYTHON, "-m", "compileall", "-q", package, *package.glob("*/")])
    program = f"""
from hibana import SparkContext
assert SparkContext("{master}").range(100).map(lambda x: x + 1).sum() == 5050"""
    run = partial(subprocess.check_call, [PYTHON, "-c", program], env=ENVIRONMENT)
    return time_limit(interleave(bench.runs, lambda: seconds_of(run))[0], 0.5)


ROWS: Rows = {
    "python-pi": partial(sized, "pi", 100_000_000),
    "python-words": count_words,
    "python-reduce": partial(sized, "reduce_by_key", 10_000_000),
    "python-join": partial(sized, "join", 2_000_000),
    "python-sort": partial(sized, "sort_by", 5_000_000),
    "python-iterate": partial(sized, "gradient_descent", 1_000_000),
    "python-small-jobs": partial(sized, "small_jobs", 50),
    "python-start": partial(first_result, THREADS),
    "python-start-executors": partial(first_result, EXECUTORS),
}
