"""Time Hibana beside its peers, compare the answers, and update the report."""

import argparse
import fnmatch
import platform
import re
import subprocess
import sys
import traceback
from collections.abc import Callable
from dataclasses import astuple
from functools import partial
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info

from . import als_rows, engine_rows, graph_rows, pair_rows, report, traffic_rows, word_rows
from .bench import CORES, EXECUTORS, INPUTS, PROGRAMS, ROOT, THREADS, Bench, hibana
from .measure import DisagreementError, MissingPeerError, Result

ROWS: dict[str, Callable[[Bench], Result]] = {
    "paths-road": partial(graph_rows.paths, name="road", target=2),
    "paths-social": partial(graph_rows.paths, name="social", target=2),
    "paths-ny": partial(graph_rows.paths, name="ny", target=1.2),
    "file-road": partial(graph_rows.file_to_answer, name="road"),
    "file-social": partial(graph_rows.file_to_answer, name="social"),
    "graphx-small-road": partial(graph_rows.graphx, name="small-road"),
    "graphx-social": partial(graph_rows.graphx, name="social"),
    "own-program-road": partial(graph_rows.own_program, name="road"),
    "own-program-social": partial(graph_rows.own_program, name="social"),
    "pagerank": graph_rows.pagerank,
    "components": graph_rows.components,
    "failures": traffic_rows.failures,
    "als-32": partial(als_rows.iteration, rank=32, target=4),
    "als-64": partial(als_rows.iteration, rank=64, target=5),
    "als-128": partial(als_rows.iteration, rank=128, target=4),
    "als-256": partial(als_rows.iteration, rank=256, target=4),
    "mllib": als_rows.mllib,
    "top-10": als_rows.top_ten,
    "load-pandas": partial(als_rows.load, peer="pandas", target=5),
    "load-polars": partial(als_rows.load, peer="Polars", target=1),
    "executors-road": partial(graph_rows.paths, name="road", target=1.2, master=EXECUTORS),
    "executors-social": partial(graph_rows.paths, name="social", target=1.2, master=EXECUTORS),
    "executors-als": partial(als_rows.iteration, rank=64, target=4, master=EXECUTORS),
    "memory-road": partial(graph_rows.memory, name="road"),
    "memory-social": partial(graph_rows.memory, name="social"),
    "memory-ratings": als_rows.memory,
    "start-threads": partial(engine_rows.start, master=THREADS, limit=0.03),
    "start-executors": partial(engine_rows.start, master=EXECUTORS, limit=0.15),
    "job-threads": partial(engine_rows.empty_job, master=THREADS, limit=50e-6),
    "job-executors": partial(engine_rows.empty_job, master=EXECUTORS, limit=5e-4),
    "round-executors": partial(engine_rows.empty_round, master=EXECUTORS, limit=150e-6),
    "words-spark": word_rows.against_spark_sql,
    "words-duckdb": partial(word_rows.against_library, peer="DuckDB"),
    "words-polars": partial(word_rows.against_library, peer="Polars"),
    "words-strings": partial(word_rows.against_library, peer="DuckDB", request="count-strings"),
    "sort": pair_rows.sort,
    **{
        f"spill-{name}-{master}": partial(pair_rows.spill, job=job, processes=processes)
        for name, job in pair_rows.SPILLING.items()
        for master, processes in (("threads", 0), ("executors", 2))
    },
}


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="benchmarks/run", description=__doc__, epilog="Rows: " + " ".join(ROWS)
    )
    add = parser.add_argument
    add("rows", nargs="*", default=["*"], metavar="ROW", help="names or patterns, such as 'als-*'")
    add("--gap", type=existing, metavar="DIR", help="holds GAP's sssp, pr, cc and converter")
    for name in INPUTS:
        add(f"--{name}", dest=name, type=existing, metavar="FILE", help=f"the {name} input")
    add("--runs", type=int, default=5, help="of each side; the median counts (5)")
    add("--spark-runs", type=int, help="of Spark, which is slow (as --runs)")
    add("--scale", type=float, default=1, help="multiplies the size of generated inputs (1)")
    add("--seed", type=int, default=1, help="of generated inputs (1)")
    add("--folder", type=Path, default=ROOT / "build" / "benchmarks", help="for large files")
    add("--report", type=Path, default=ROOT / "docs" / "performance.md", help="the page to update")
    arguments = parser.parse_args()
    for pattern in arguments.rows:
        if not fnmatch.filter(ROWS, pattern):
            parser.error(f"no row matches {pattern}; the rows are: {' '.join(ROWS)}")
    return arguments


def describe_machine() -> dict[str, str]:
    cpu = re.findall(r"Model name:\s*(.*)", subprocess.check_output(["lscpu"], text=True))
    build = next(PROGRAMS.parent.glob("CMakeFiles/*/CMakeCXXCompiler.cmake")).read_text()
    compiler = re.findall(r'CMAKE_CXX_COMPILER_VERSION "(.*)"', build)[0]
    packages = ("implicit", "numpy", "scipy", "pandas", "polars", "duckdb")
    blas = {
        f"{pool['internal_api']} {pool['version']} ({pool.get('architecture')} kernels)"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    return {
        "CPU": f"{CORES} cores of {' '.join(cpu) or platform.machine()}",
        "Hibana": f"{hibana('--version').split()[-1]}, built by GCC {compiler}",
        "Python": ", ".join([platform.python_version(), *(f"{p} {version(p)}" for p in packages)]),
        "Python's BLAS": ", ".join(sorted(blas)),
    }


def measure(name: str, bench: Bench) -> Result:
    """One row's trouble does not cost the others their turn."""
    try:
        return ROWS[name](bench)
    except MissingPeerError as reason:
        return Result(verdict="skipped", notes=str(reason))
    except DisagreementError as difference:
        return Result(verdict="**failed**", notes=f"the answers differ in {difference}")
    except Exception as error:
        traceback.print_exc()
        return Result(verdict="**failed**", notes=type(error).__name__)


def main() -> int:
    arguments = parse_arguments()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    bench = Bench(
        folder=arguments.folder.resolve(),
        runs=arguments.runs,
        spark_runs=arguments.spark_runs or arguments.runs,
        scale=arguments.scale,
        seed=arguments.seed,
        gap=arguments.gap,
        given={name: path for name in INPUTS if (path := getattr(arguments, name))},
        facts=describe_machine() | {"Runs of each side": str(arguments.runs)},
    )
    failed = False
    for name in ROWS:
        if any(fnmatch.fnmatch(name, pattern) for pattern in arguments.rows):
            result = measure(name, bench)
            print(report.line([name, *astuple(result)]), flush=True)
            report.update(arguments.report, {name: result}, list(ROWS), bench.facts)
            failed |= "failed" in result.verdict
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
