"""Hibana and PySpark run the same seeded random programs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

# Nine programs deal each operator and action at least once.
PROGRAMS = 150 if os.environ.get("HIBANA_LONG_TESTS") else 9


def results(package, master, folder, **variables):
    program = Path(__file__).with_name("random_programs.py")
    done = subprocess.run(
        [sys.executable, program, package, master, str(PROGRAMS)],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=300 + 20 * PROGRAMS,
    )
    assert done.returncode == 0, done.stderr
    return [line for line in done.stdout.splitlines() if line.startswith("program")]


@pytest.fixture(scope="module")
def by_pyspark(tmp_path_factory):
    if not shutil.which("java"):
        pytest.skip("PySpark needs Java")
    folder = tmp_path_factory.mktemp("pyspark")
    return results(
        "pyspark",
        "local[2]",
        folder,
        PYSPARK_PYTHON=sys.executable,
        PYTHONHASHSEED="0",  # Its `lookup` needs that of its workers.
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_DIRS=str(folder),
        SPARK_SUBMIT_OPTS="-XX:TieredStopAtLevel=1",  # So short a run gains nothing from more.
        AWS_EC2_METADATA_DISABLED="true",
    )


@pytest.mark.usefixtures("python_path")
def test_random_programs_give_the_results_of_pyspark(by_pyspark, master, tmp_path):
    assert len(by_pyspark) == PROGRAMS
    for ours, theirs in zip(results("hibana", master, tmp_path), by_pyspark, strict=True):
        assert ours == theirs
