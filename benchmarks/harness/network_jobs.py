"""The jobs of the network benchmark, each checked, and the clusters that they run on."""

import hashlib
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median
from typing import NamedTuple

from .als_reference import Problem
from .bench import PROGRAMS, Bench, hibana_worker
from .graph_reference import load_graph
from .measure import DisagreementError
from .namespaces import Switch
from .worker import Worker

RANK = 64
# A training saves its progress after 2 s, and next much later. So both of these save it once.
FEWER, ITERATIONS = 4, 6
MEMORY = "8g"
MOST_RUNS = 3  # Every input is loaded on four clusters.


class Usage(NamedTuple):
    seconds: float
    rounds: float
    sent: float
    on_the_wire: float


class Site(NamedTuple):
    """Where a job runs: how to start a worker there, and the bytes that its links have carried."""

    worker: Callable[[str], Worker]
    carried: Callable[[], int] = int

    def usage(self, worker: Worker, work: Callable[[], float], per: int = 1) -> Usage:
        """`work` returns its own seconds. The rest is divided by `per`."""

        def counts() -> tuple[float, float, float]:
            reply = worker.ask("network")
            return reply["rounds"], reply["bytes"], self.carried()

        before = counts()
        seconds = work()
        return Usage(seconds, *((b - a) / per for a, b in zip(before, counts(), strict=True)))


def loopback(executors: int) -> Site:
    return Site(partial(hibana_worker, master=f"local-cluster[{executors},1,8192]"))


@contextmanager
def standalone(switch: Switch) -> Iterator[Site]:
    """The master and the driver are on host 0, and each other host has one executor."""
    url, workers = f"hibana://{switch.address(0)}", switch.hosts[1:]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"HIBANA_SECRET_FILE": f"{folder}/secret"}

        def serve(host: int, *words: str, log: int) -> subprocess.Popen[str]:
            command = switch.on(host, PROGRAMS / "hibana", *words)
            return switch.serve(command, env=environment, stderr=log)

        master = serve(0, "master", "--host", switch.address(0), log=subprocess.PIPE)

        def hear(text: str) -> None:
            if not any(text in line for line in master.stderr or ()):
                raise ChildProcessError("the master ended")

        hear("listening")
        for host in workers:
            serve(host, "worker", url, "--cores=1", f"--memory={MEMORY}", log=subprocess.DEVNULL)
            hear("has joined")

        def worker(name: str) -> Worker:
            settings = [f"instances={len(workers)}", f"memory={MEMORY}"]
            flags = [word for one in settings for word in ("--conf", f"hibana.executor.{one}")]
            program = PROGRAMS / f"hibana_{name}_worker"
            return Worker(switch.on(0, program, "--master", url, *flags), environment)

        yield Site(worker, lambda: sum(map(switch.bytes_sent, workers)))


def median_of(bench: Bench, run: Callable[[], Usage]) -> Usage:
    usages = [run() for _ in range(min(bench.runs, MOST_RUNS))]
    return Usage(*map(median, zip(*usages, strict=True)))


def empty_round(bench: Bench, site: Site) -> Usage:
    rounds = 200
    with site.worker("graph") as worker:
        work = partial(worker.seconds, "empty-rounds", rounds)
        usage = median_of(bench, lambda: site.usage(worker, work, per=rounds))
    return usage._replace(rounds=1)


def paths(bench: Bench, site: Site, name: str) -> Usage:
    """The mean of a few searches, each of which must give SciPy's answer, as local ones do."""
    graph = load_graph(bench, name)
    searches = graph.searches
    with site.worker("graph") as worker:
        worker.ask("graph", graph.path)

        def search_all() -> float:
            replies = ((one, worker.ask("paths", one.source)) for one in searches)
            return sum(one.check("Hibana", reply) for one, reply in replies) / len(searches)

        return median_of(bench, lambda: site.usage(worker, search_all, len(searches)))


class Training:
    """An iteration's rounds and bytes are what a longer training adds to a shorter one."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        with hibana_worker("training") as worker:
            worker.ask("ratings", bench.input("ratings"))
            self._train(worker, ITERATIONS)
        self._local_factors = self._factors()

    def __call__(self, site: Site) -> Usage:
        with site.worker("training") as worker:
            worker.ask("ratings", self._bench.input("ratings"))
            few = site.usage(worker, partial(self._train, worker, FEWER))
            many = site.usage(worker, partial(self._train, worker, ITERATIONS))
        if self._factors() != self._local_factors:
            raise DisagreementError("the factors, from those trained on threads")
        added = ((b - a) / (ITERATIONS - FEWER) for a, b in zip(few[1:], many[1:], strict=True))
        return Usage(many.seconds, *added)

    def _train(self, worker: Worker, iterations: int) -> float:
        return worker.seconds(*Problem(RANK, iterations).request(self._bench.folder))

    def _factors(self) -> list[bytes]:
        files = (self._bench.folder / f"{side}.f32" for side in ("users", "items"))
        return [hashlib.sha256(file.read_bytes()).digest() for file in files]
