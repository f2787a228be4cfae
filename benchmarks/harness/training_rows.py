"""The whole of `hibana train`, from a file to a stored model: its time, memory and growth."""

import json
import re
import shutil
import subprocess
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from implicit.cpu.als import AlternatingLeastSquares

from .als_reference import load_ratings, read_with_polars
from .bench import CORES, GENERATED, PROGRAMS, THREADS, Bench, Rows
from .measure import Result, agree, interleave, seconds_of, show, speedup, verdict


@dataclass(frozen=True)
class Training:
    seconds: float
    ratings: int
    peak: int
    """The driver's resident bytes."""
    own_peak: int
    """The same without mapped files, which are the system's cache."""
    executor_peak: int
    """The highest among the executor processes."""


def sample(driver: int, peaks: defaultdict[tuple[int, str], int]) -> None:
    with suppress(OSError):  # A process may end at any moment.
        lists = Path(f"/proc/{driver}/task").glob("*/children")
        for process in [driver, *(int(pid) for path in lists for pid in path.read_text().split())]:
            status = Path(f"/proc/{process}/status").read_text()
            for field, size in re.findall(r"(VmHWM|RssAnon):\s*(\d+) kB", status):
                peaks[process, field] = max(peaks[process, field], int(size) * 1024)


def train(bench: Bench, path: Path, *flags: str, master: str = THREADS) -> Training:
    model = bench.folder / "trained"
    shutil.rmtree(model, ignore_errors=True)
    command = [PROGRAMS / "hibana", "train", path, "--model", model, "--master", master, *flags]
    peaks: defaultdict[tuple[int, str], int] = defaultdict(int)
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as driver:
        while driver.poll() is None:
            sample(driver.pid, peaks)
            time.sleep(0.02)
    seconds = time.perf_counter() - start
    agree("exit status", driver.returncode, 0)
    ratings = json.loads((model / "model.json").read_text())["ratings"]["ratings"]
    shutil.rmtree(model)
    peak, own_peak = (peaks.pop((driver.pid, field)) for field in ("VmHWM", "RssAnon"))
    return Training(seconds, ratings, peak, own_peak, max(peaks.values(), default=0))


def by_default(bench: Bench) -> Result:
    """Hibana fits both its models and stores them; implicit fits one and stores nothing."""
    path = bench.input("ratings")
    count = load_ratings(bench).nnz

    def hibana_fit() -> float:
        training = train(bench, path)
        agree("ratings", training.ratings, count)
        return training.seconds

    def implicit_fit() -> None:
        AlternatingLeastSquares(num_threads=CORES).fit(read_with_polars(path)[0], False)

    runs = bench.runs if count < 2_000_000 else 1
    ours, theirs = interleave(runs, hibana_fit, lambda: seconds_of(implicit_fit))
    return speedup(ours, "implicit", theirs, 1, f"runs of each side: {runs}")


def on_four_executors(bench: Bench) -> Result:
    """Two iterations reach the peak of any number."""

    def on(executors: int, name: str) -> Training:
        master = f"local-cluster[{executors},1,8192]"
        return train(bench, bench.input(name), "--iterations", "2", master=master)

    one, four, tenth = on(1, "ratings"), on(4, "ratings"), on(4, "few-ratings")
    agree("ratings", four.ratings, one.ratings)
    share = four.executor_peak / one.executor_peak
    steady = four.own_peak <= tenth.own_peak + 2e6
    return Result(
        f"{four.executor_peak / 1e6:.0f} MB",
        f"one executor {one.executor_peak / 1e6:.0f} MB",
        f"{share:.1%}",
        "40%; a steady driver",
        verdict(share <= 0.4 and steady),
        f"the driver holds {four.own_peak / 1e6:.1f} MB, "
        f"and {tenth.own_peak / 1e6:.1f} MB for a tenth of the ratings",
    )


def ten_times_the_ratings(bench: Bench) -> Result:
    usual, many = (train(bench, bench.input(name)) for name in ("ratings", "many-ratings"))
    if "many-ratings" not in bench.given:
        agree("ratings", many.ratings, round(GENERATED["many-ratings"][1] * bench.scale))
    slower, larger = many.seconds / usual.seconds, many.peak / usual.peak
    return Result(
        f"{show(many.seconds)}, peak {many.peak / 1e6:.0f} MB",
        peer=f"a tenth {show(usual.seconds)}, peak {usual.peak / 1e6:.0f} MB",
        ratio=f"{slower:.1f}x, {larger:.1f}x",
        target="at most 13x, 11x",
        verdict=verdict(slower <= 13 and larger <= 11),
        notes=f"{many.ratings:,} ratings, default settings",
    )


ROWS: Rows = {
    "train-default": by_default,
    "memory-training": on_four_executors,
    "train-200m": ten_times_the_ratings,
}
