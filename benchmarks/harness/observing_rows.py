"""The rows on observing: what the page and the event log cost, and how soon a long run opens."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import Browser

from .als_reference import Problem
from .bench import CORES, PROGRAMS, Bench, Rows, hibana, hibana_worker
from .chromium import chromium
from .graph_reference import load_graph
from .graph_rows import search_all
from .measure import Result, agree, agree_on, interleave, show, time_limit, verdict
from .word_rows import expected_counts
from .worker import Worker

TASKS = 100_000
MOST_COST = 0.02
UNTIL_DRAWN = """async () => {
  while (!document.querySelector('.timeline .bars')) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}"""

type Work = Callable[[Worker], float]


def logs_of(bench: Bench) -> Path:
    return bench.folder / "events"


@contextmanager
def observed(name: str, bench: Bench) -> Iterator[tuple[Worker, str]]:
    """A worker with a page and an event log, and the page's address."""
    logs = logs_of(bench)
    shutil.rmtree(logs, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=bench.folder) as folder:
        flags = ["--ui", "--conf=hibana.ui.port=0", f"--conf=hibana.events.dir={logs}"]
        command = [str(PROGRAMS / f"hibana_{name}_worker"), *flags]
        with Worker(command, os.environ | {"TMPDIR": folder}) as worker:
            worker.ask("empty-jobs", 1)
            (file,) = Path(folder).glob("hibana-page-*")
            yield worker, file.read_text().strip()


@contextmanager
def watching(address: str) -> Iterator[None]:
    """Asks what an open page asks, as often, but costs these cores no browser."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(1):
            with build_opener(ProxyHandler({})).open(address.replace("?", "data.json?")) as answer:
                answer.read()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def cost(bench: Bench, name: str, work: Work, *load: object) -> Result:
    """One process is quicker than another by chance, so each pair is new, and goes both ways."""
    pairs = []
    for run in range(bench.runs):
        with observed(name, bench) as (on, address), hibana_worker(name) as off:
            order = (off, on) if run % 2 else (on, off)
            for worker in order:
                worker.ask(*load)
                work(worker)
            with watching(address):
                trials = [(worker, work(worker)) for worker in (*order, *reversed(order))]
        best = [min(time for by, time in trials if by is worker) for worker in (on, off)]
        pairs.append((best[0], best[1]))
    pairs.sort(key=lambda pair: pair[0] / pair[1])
    costs = [with_it / without - 1 for with_it, without in pairs]
    middle = len(pairs) // 2
    return Result(
        show(pairs[middle][0]),
        f"unobserved {show(pairs[middle][1])}",
        f"{costs[middle]:+.1%}",
        f"{MOST_COST:+.0%}",
        verdict(costs[middle] < MOST_COST),
        f"from {costs[0]:+.1%} to {costs[-1]:+.1%}",
    )


def cost_of_paths(bench: Bench) -> Result:
    graph = load_graph(bench, "road")
    return cost(bench, "graph", partial(search_all, graph=graph), "graph", graph.path)


def cost_of_als(bench: Bench) -> Result:
    request = Problem(64, 5).request(bench.folder)
    ratings = bench.input("ratings")
    return cost(bench, "training", lambda worker: worker.seconds(*request), "ratings", ratings)


def cost_of_words(bench: Bench) -> Result:
    path, check = bench.input("text"), partial(agree_on, expected_counts(bench), "Hibana")
    return cost(
        bench, "dataset", lambda worker: check(worker.ask("count-words", path)), "empty-jobs", 1
    )


def open_timeline(browser: Browser, address: str, tasks: int) -> float:
    """From the first request until a frame with the bars is drawn."""
    with browser.new_page() as page:
        start = time.perf_counter()
        page.goto(f"{address}#timeline")
        page.evaluate(UNTIL_DRAWN)
        seconds = time.perf_counter() - start
        page.get_by_role("link", name="Jobs").click()
        shown = page.locator(".tile", has_text="Tasks done").locator("dd").first.inner_text()
    agree("tasks", int(shown.replace(",", "")), tasks)
    return seconds


def open_from_history(browser: Browser, logs: Path, tasks: int) -> float:
    """The server is new, so it has the whole log to read."""
    (run,) = json.loads(hibana("history", logs, "--format", "json"))
    command = [str(PROGRAMS / "hibana"), "history", str(logs), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            file = Path(server.stderr.readline().strip().partition("address is in ")[2])
            return open_timeline(browser, f"{file.read_text().strip()}&run={run['id']}", tasks)
        finally:
            server.send_signal(signal.SIGINT)


def long_run(bench: Bench) -> Result:
    """Each job has a task for each core, so that the lists of jobs and stages are full too."""
    jobs = -(-round(TASKS * bench.scale) // CORES)
    tasks, logs = (jobs + 1) * CORES, logs_of(bench)
    with chromium() as browser:
        with observed("dataset", bench) as (on, address), hibana_worker("dataset") as off:
            for worker in (on, off):
                worker.ask("empty-jobs", jobs)
            (live,) = interleave(bench.runs, lambda: open_timeline(browser, address, tasks))
            memory = on.resident("VmHWM") - off.resident("VmHWM")
        (logged,) = interleave(bench.runs, lambda: open_from_history(browser, logs, tasks))
    notes = (
        f"{tasks:,} tasks; live {show(live)}, from the log {show(logged)}; "
        f"the page and the log add {memory / 1e6:.0f} MB to the driver's peak"
    )
    return replace(time_limit(max(live, logged), 2), notes=notes)


ROWS: Rows = {
    "observe-paths": cost_of_paths,
    "observe-als": cost_of_als,
    "observe-words": cost_of_words,
    "observe-open": long_run,
}
