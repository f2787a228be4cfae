"""Time Hibana beside its peers, compare the answers, and update the report."""

import argparse
import fnmatch
import platform
import re
import subprocess
import sys
import traceback
from dataclasses import astuple
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info

from . import report
from .bench import CORES, INPUTS, PROGRAMS, ROOT, Bench, Rows, hibana
from .measure import DisagreementError, MissingPeerError, Result

# Every module called *_rows has a table ROWS.
FAMILIES = sorted(path.stem for path in Path(__file__).parent.glob("*_rows.py"))
ROWS: Rows = {
    name: row
    for family in FAMILIES
    for name, row in import_module(f".{family}", __package__).ROWS.items()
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
    add("--routingkit", type=existing, metavar="DIR", help="holds RoutingKit's include and lib")
    add("--libmf", type=existing, metavar="DIR", help="holds LIBMF's libmf.so.2")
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
        pages=arguments.report.parent,
        runs=arguments.runs,
        spark_runs=arguments.spark_runs or arguments.runs,
        scale=arguments.scale,
        seed=arguments.seed,
        gap=arguments.gap,
        routingkit=arguments.routingkit,
        libmf=arguments.libmf,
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
