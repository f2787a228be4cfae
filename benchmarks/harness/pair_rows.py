"""The rows on sorting, and on shuffles of more data than fits in memory."""

from collections.abc import Callable
from functools import partial

from . import pair_reference as reference
from .bench import CORES, Bench, Rows, hibana_worker
from .measure import Result, agree, agree_on, show, verdict
from .spark import against_spark, spark_worker
from .worker import Reply

SORTED_PAIRS = 20_000_000
SPARK_PARTITIONS = 16 * CORES
MEMORY_MIB = 128
DATA_OVER_MEMORY = 10
PEAK_OVER_MEMORY = 1.25

type Job = Callable[[Bench, int], tuple[tuple[object, ...], Reply]]
"""For so many bytes of data, the worker's request and the right answer."""


def sort(bench: Bench) -> Result:
    size = round(SORTED_PAIRS * bench.scale)
    check = partial(agree_on, reference.sorted_pairs(size, bench.seed))
    bench.facts["Input: pairs"] = f"{size:,} pairs of 64-bit integers with random keys"
    with hibana_worker("dataset") as worker, spark_worker(bench) as spark:
        worker.ask("cache-pairs", size, bench.seed)
        spark.ask("cache-pairs", size, bench.seed, SPARK_PARTITIONS)

        def theirs() -> float:
            return check("Spark", spark.ask("sort-cached"))

        theirs()  # warms the JVM
        return against_spark(
            bench, lambda: check("Hibana", worker.ask("sort-cached")), "Spark", theirs, 20
        )


def words_job(bench: Bench, data: int) -> tuple[tuple[object, ...], Reply]:
    distinct = -(-data // (2 * reference.WORD_BYTES))
    path = bench.folder / f"words-{distinct}-{bench.seed}.txt"
    if not path.exists():
        reference.write_words(path, distinct, bench.seed)
    return ("count-numerals", path), reference.counted_words(distinct, bench.seed)


def pairs_job(request: str, answer: Callable[[int, int], Reply]) -> Job:
    def job(bench: Bench, data: int) -> tuple[tuple[object, ...], Reply]:
        size = data // reference.PAIR_BYTES
        return (request, size, bench.seed), answer(size, bench.seed)

    return job


SPILLING: dict[str, Job] = {
    "words": words_job,
    "group": pairs_job("group", reference.grouped_pairs),
    "join": pairs_job("join", reference.joined_pairs),
    "sort": pairs_job("sort", reference.sorted_pairs),
}


def spill(bench: Bench, job: Job, processes: int) -> Result:
    """One run on two threads, or on executor processes that each get ten times their memory."""
    memory = (MEMORY_MIB << 20) * max(processes, 1)
    data = round(DATA_OVER_MEMORY * memory * bench.scale)
    request, expected = job(bench, data)
    if processes:
        worker = hibana_worker("dataset", f"local-cluster[{processes},1,{MEMORY_MIB}]")
    else:
        worker = hibana_worker("dataset", "local[2]", f"hibana.executor.memory={MEMORY_MIB}m")
    with worker:
        worker.ask("empty-jobs", 1)
        executors = worker.children() if processes else {worker.pid}
        agree("executors found", len(executors), max(processes, 1))
        seconds = agree_on(expected, "Hibana", worker.ask(*request))
        # This fails for an executor that died and was replaced.
        peak = max(worker.resident("VmHWM", pid) for pid in executors) / 2**20
    limit = PEAK_OVER_MEMORY * MEMORY_MIB
    return Result(
        f"peak {peak:.0f} MiB",
        target=f"{limit:.0f} MiB",
        verdict=verdict(peak <= limit),
        notes=f"{data >> 20:,} MiB of data, {data / memory:.3g}x the memory, in {show(seconds)}",
    )


ROWS: Rows = {
    "sort": sort,
    **{
        f"spill-{name}-{master}": partial(spill, job=job, processes=processes)
        for name, job in SPILLING.items()
        for master, processes in (("threads", 0), ("executors", 2))
    },
}
