"""`hibana.graph` beside the same calls from C++, and beside NetworkX on a small graph."""

from functools import partial
from pathlib import Path

from .bench import EXECUTORS, THREADS, Bench, Rows, hibana_worker
from .graph_rows import PAGERANK_ROUNDS, faster_of_two
from .index_rows import MATRIX_SIDE, Roads
from .measure import Result, Timed, agree, interleave, show, speedup
from .python_rows import python_worker
from .worker import Worker

TARGET = 1 / 1.1
SMALL_SIDE = 10


def graph_worker(master: str = THREADS) -> Worker:
    return python_worker("graph_worker.py", master)


def race(bench: Bench, figure: str, *sides: tuple[Worker, list[object]]) -> list[float]:
    """Each side's seconds for its request, if all give the same figure."""
    figures: list[float] = []

    def timed(worker: Worker, words: list[object]) -> Timed:
        def ask() -> float:
            reply = worker.ask(*words)
            figures.append(reply[figure])
            agree(figure, figures[0], figures[-1], 1e-12)
            return float(reply["seconds"])

        return partial(faster_of_two, ask)

    return interleave(bench.runs, *(timed(*side) for side in sides))


def first_vertex(path: Path) -> str:
    with path.open() as file:
        return file.readline().split()[0]


def question(bench: Bench, name: str, request: str, master: str = THREADS) -> Result:
    path = bench.input(name)
    figure, *arguments = {
        "paths": ["total_cost", first_vertex(path)],
        "pagerank": ["norm", str(PAGERANK_ROUNDS)],
        "components": ["count"],
    }[request]
    words: list[object] = [request, *arguments]
    with graph_worker(master) as python, hibana_worker("graph", master) as cpp:
        for worker in (python, cpp):
            worker.ask("graph", path, *(["hops"] * (request != "paths")))
        ours, theirs, left = race(
            bench, figure, (python, words), (cpp, [*words, "collect"]), (cpp, words)
        )
    return speedup(ours, "C++", theirs, TARGET, f"C++ with the answer left in place {show(left)}")


def matrix(bench: Bench, name: str) -> Result:
    roads = Roads(bench, name)
    words: list[object] = ["matrix", *roads.ends(MATRIX_SIDE)]
    with graph_worker() as python, roads.indexed() as cpp:
        python.ask("graph", roads.path)
        python.ask("build")
        ours, theirs = race(bench, "digest", (python, words), (cpp, words))
    return speedup(ours, "C++", theirs, TARGET, "C++ keeps only a digest")


def building(bench: Bench, name: str) -> Result:
    """The slower of pandas and SciPy counts."""
    path = bench.input(name)
    search = "paths", first_vertex(path)
    with graph_worker() as python, hibana_worker("graph") as cpp:
        python.ask("prepare", path)
        cpp.ask("graph", path)
        expected = cpp.ask(*search)

        def build(*words: object) -> float:
            seconds = python.seconds(*words)
            # SciPy adds up parallel links, so costs may differ.
            figure = "reached" if "scipy" in words else "total_cost"
            agree(figure, python.ask(*search)[figure], expected[figure])
            return seconds

        pandas, scipy, file, theirs = interleave(
            bench.runs,
            partial(build, "convert", "pandas"),
            partial(build, "convert", "scipy"),
            partial(build, "graph", path),
            partial(cpp.seconds, "graph", path),
        )
    notes = f"pandas {show(pandas)}, SciPy {show(scipy)}, the file from Python {show(file)}"
    return speedup(max(pandas, scipy), "C++ from the file", theirs, TARGET, notes)


def small(bench: Bench) -> Result:
    """A grid, whose costs go round from 1 to 7."""
    path = bench.folder / "grid.wel"
    cells = range(SMALL_SIDE**2)
    ends = [(at, at + 1) for at in cells if (at + 1) % SMALL_SIDE]
    ends += [(at, at + SMALL_SIDE) for at in cells[:-SMALL_SIDE]]
    path.write_text("".join(f"{a} {b} {1 + at % 7}\n" for at, (a, b) in enumerate(ends)))
    with graph_worker() as python:
        sides = [(python, ["small", SMALL_SIDE, path, who]) for who in ("Hibana", "NetworkX")]
        ours, theirs = race(bench, "total_cost", *sides)
    return speedup(ours, "NetworkX", theirs, 1, f"{len(ends)} links: building, and 20 searches")


ROWS: Rows = {
    "python-paths": partial(question, name="road", request="paths"),
    "python-paths-executors": partial(question, name="road", request="paths", master=EXECUTORS),
    "python-pagerank": partial(question, name="social", request="pagerank"),
    "python-components": partial(question, name="social", request="components"),
    "python-matrix": partial(matrix, name="small-road"),
    "python-graph-building": partial(building, name="road"),
    "python-graph-small": small,
}
