"""The rows on graphs."""

import statistics
from functools import partial

from . import gap
from .bench import EXECUTORS, THREADS, Bench, Rows, hibana, hibana_worker
from .graph_reference import Graph, Search, load_graph
from .measure import Result, Timed, agree, interleave, memory_limit, seconds_of, show, speedup
from .spark import against_spark, spark_worker
from .worker import Worker

PAGERANK_ROUNDS = 20


def search(worker: Worker, expected: Search, program: str = "paths") -> float:
    return expected.check("Hibana", worker.ask(program, expected.source))


def faster_of_two(trial: Timed) -> float:
    """Both sides get two, since the first after the other's turn has cold caches and pages."""
    return min(trial(), trial())


def search_all(worker: Worker, graph: Graph, program: str = "paths") -> float:
    trials = (partial(search, worker, each, program) for each in graph.searches)
    return statistics.mean(map(faster_of_two, trials))


def paths(bench: Bench, name: str, target: float, master: str = THREADS) -> Result:
    gap.require(bench)
    graph = load_graph(bench, name)
    delta = gap.best_delta(bench, graph)
    with hibana_worker("graph", master) as worker:
        load = worker.ask("graph", graph.path)
        first = search(worker, graph.searches[0])
        ours, theirs = interleave(
            bench.runs,
            lambda: search_all(worker, graph),
            lambda: statistics.mean(
                gap.search_loaded(bench, graph, each, delta) for each in graph.searches
            ),
        )
    notes = (
        f"read {show(load['read'])}, build {show(load['build'])}, first search {show(first)}; "
        f"delta {delta}"
    )
    return speedup(ours, "GAP", theirs, target, notes)


def file_to_answer(bench: Bench, name: str) -> Result:
    gap.require(bench)
    graph = load_graph(bench, name)
    delta = gap.best_delta(bench, graph)
    expected = graph.searches[0]
    output = bench.folder / "distances.csv"

    def in_memory() -> float:
        with hibana_worker("graph") as worker:
            return worker.seconds("graph", graph.path) + search(worker, expected)

    def written() -> float:
        output.unlink(missing_ok=True)
        words = ["distances", graph.path, "--from", expected.source]
        return seconds_of(lambda: hibana(*words, "--output", output))

    ours, theirs, command = interleave(
        bench.runs,
        lambda: faster_of_two(in_memory),
        lambda: faster_of_two(lambda: gap.search_from_file(bench, graph, expected, delta)),
        written,
    )
    agree("rows written", output.read_bytes().count(b"\n") - 1, graph.vertices)
    output.unlink()
    return speedup(ours, "GAP", theirs, 4, f"the command, writing every row: {show(command)}")


def graphx(bench: Bench, name: str) -> Result:
    graph = load_graph(bench, name)
    expected = graph.searches[0]
    with hibana_worker("graph") as worker, spark_worker(bench) as spark:
        worker.ask("graph", graph.path)
        spark.ask("graph", graph.edge_list)
        return against_spark(
            bench,
            lambda: search(worker, expected),
            "GraphX",
            lambda: expected.check("GraphX", spark.ask("paths", expected.source)),
            100,
        )


def own_program(bench: Bench, name: str) -> Result:
    graph = load_graph(bench, name)
    with hibana_worker("graph") as worker:
        worker.ask("graph", graph.path)
        own, built_in = interleave(
            bench.runs,
            lambda: search_all(worker, graph, "own-paths"),
            lambda: search_all(worker, graph),
        )
    return speedup(own, "built-in", built_in, 1 / 1.2)


def pagerank(bench: Bench) -> Result:
    gap.require(bench)
    graph = load_graph(bench, "social")
    file = gap.converted(bench, graph, "sg")

    def peer() -> tuple[float, str]:
        return gap.kernel(bench, "pr", file, "-i", PAGERANK_ROUNDS, "-t", 0)

    with hibana_worker("graph") as worker:
        worker.ask("graph", graph.path, "hops")
        answer = worker.ask("pagerank", PAGERANK_ROUNDS)
        norm = graph.pagerank_norm(PAGERANK_ROUNDS)
        agree("length of Hibana's and SciPy's ranks", answer["norm"], norm, 1e-4)
        agree("top vertex", int(answer["top"]), gap.count(peer()[1], r"^(\d+):"))
        ours, theirs = interleave(
            bench.runs,
            lambda: faster_of_two(lambda: worker.seconds("pagerank", PAGERANK_ROUNDS)),
            lambda: peer()[0],
        )
    return speedup(ours, "GAP", theirs, 2, f"first run {show(answer['seconds'])}")


def components(bench: Bench) -> Result:
    gap.require(bench)
    graph = load_graph(bench, "social")
    file = gap.converted(bench, graph, "symmetric.sg", "-s")
    with hibana_worker("graph") as worker:
        worker.ask("graph", graph.path, "hops")
        answer = worker.ask("components")
        _, output = gap.kernel(bench, "cc", file)
        # To GAP, a number that no link uses is a vertex, and so a component.
        unused = gap.count(output, r"has (\d+) nodes") - graph.vertices
        agree("components", answer["count"], gap.count(output, r"are (\d+) components") - unused)
        agree("largest component", answer["largest"], gap.count(output, r"^\d+:(\d+)"))
        ours, theirs = interleave(
            bench.runs,
            lambda: faster_of_two(lambda: worker.seconds("components")),
            lambda: gap.kernel(bench, "cc", file)[0],
        )
    return speedup(ours, "GAP", theirs, 1, f"first run {show(answer['seconds'])}")


def memory(bench: Bench, name: str) -> Result:
    graph = load_graph(bench, name)
    with hibana_worker("graph") as worker:
        _, used = worker.memory_for("graph", graph.path)
        search(worker, graph.searches[0])
    limit = 14 * graph.links + 32 * graph.vertices
    return memory_limit(used, (limit, 2.5 * limit), "14 bytes a link and 32 a vertex; peak 2.5x")


ROWS: Rows = {
    "paths-road": partial(paths, name="road", target=2),
    "paths-social": partial(paths, name="social", target=2),
    "paths-ny": partial(paths, name="ny", target=1.2),
    "file-road": partial(file_to_answer, name="road"),
    "file-social": partial(file_to_answer, name="social"),
    "graphx-small-road": partial(graphx, name="small-road"),
    "graphx-social": partial(graphx, name="social"),
    "own-program-road": partial(own_program, name="road"),
    "own-program-social": partial(own_program, name="social"),
    "pagerank": pagerank,
    "components": components,
    "executors-road": partial(paths, name="road", target=1.2, master=EXECUTORS),
    "executors-social": partial(paths, name="social", target=1.2, master=EXECUTORS),
    "memory-road": partial(memory, name="road"),
    "memory-social": partial(memory, name="social"),
}
