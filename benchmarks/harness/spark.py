"""Spark's side: the sources in spark/, compiled and run with the jars of the pyspark package."""

import os
import subprocess
import sys
from pathlib import Path

import pyspark

from .bench import CORES, ROOT, Bench
from .measure import Result, Timed, interleave, speedup
from .worker import Worker

HOME = Path(pyspark.__file__).parent
SOURCES = sorted((ROOT / "benchmarks" / "spark").glob("*.scala"))


def spark_worker(bench: Bench) -> Worker:
    jar = bench.derived(max(SOURCES, key=lambda source: source.stat().st_mtime), "jar")
    if not jar.exists():
        compiler = ["java", "-cp", f"{HOME}/jars/*", "scala.tools.nsc.Main", "-usejavacp"]
        subprocess.run([*compiler, "-d", jar, *SOURCES], check=True)
    half_of_memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    settings = {
        "spark.master": f"local[{CORES}]",
        "spark.driver.memory": f"{half_of_memory >> 20}m",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:+UseParallelGC -Xss64m",
        "spark.ui.enabled": "false",
        "spark.log.level": "ERROR",
        "spark.local.dir": bench.folder / "spark",
        "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
        "spark.sql.warehouse.dir": bench.folder / "spark" / "warehouse",
        # Without checkpoints, lineage slows each superstep of a long search more than the last.
        "spark.graphx.pregel.checkpointInterval": 25,
    }
    flags = [f"--conf={key}={value}" for key, value in settings.items()]
    environment = {
        **os.environ,
        "SPARK_HOME": str(HOME),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
    }
    worker = Worker([HOME / "bin" / "spark-submit", *flags, "--class", "Worker", jar], environment)
    bench.facts["Spark"] = worker.ask("versions")["versions"]
    return worker


def against_spark(bench: Bench, ours: Timed, peer: str, theirs: Timed, target: float) -> Result:
    """Hibana takes all of its runs, however few Spark is given."""
    seconds, peer_seconds = interleave(
        bench.spark_runs, lambda: interleave(bench.runs, ours)[0], theirs
    )
    return speedup(seconds, peer, peer_seconds, target, f"runs of Spark: {bench.spark_runs}")
