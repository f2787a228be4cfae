"""`hibana.ml` against the same calls from C++."""

import json
from functools import partial
from pathlib import Path

from .bench import ROOT, Bench, Rows, hibana_worker
from .measure import Result, agree, interleave, show, speedup
from .python_rows import python_worker
from .worker import Worker

TARGET = 1 / 1.1
RANK, ITERATIONS = 64, 4
SAMPLE = ROOT / "datasets" / "samples" / "ratings.csv"
FORMS = {"pandas": "pandas", "text": "pandas with text ids", "scipy": "SciPy"}


def fit_in_cpp(worker: Worker, path: Path, folder: Path) -> float:
    """From the file to a model in `folder/model`."""
    folder.mkdir(exist_ok=True)
    loading = worker.seconds("ratings", path)
    return loading + float(worker.ask("als", RANK, ITERATIONS, 10, 0, 1, folder)["whole"])


def checksum(model: Path) -> int:
    return int(json.loads((model / "model.json").read_text())["checksum"], 16)


def fitting(bench: Bench, tiny: bool) -> Result:
    """From ratings to a stored model. The slowest source counts."""
    path = SAMPLE if tiny else bench.input("few-ratings")
    forms = ["file", "pandas"] if tiny else ["file", *FORMS]
    theirs, ours = bench.folder / "cpp-fit", bench.folder / "python-fit"
    with hibana_worker("training") as cpp, python_worker("ml_worker.py") as python:

        def fit_in_python(form: str) -> float:
            seconds = python.seconds("fit", form, path, RANK, ITERATIONS, ours)
            agree(f"the model from {form}", checksum(ours) ^ checksum(theirs / "model"), 0)
            return seconds

        sides = [
            partial(fit_in_cpp, cpp, path, theirs),
            *(partial(fit_in_python, f) for f in forms),
        ]
        interleave(1, *sides)
        in_cpp, *times = interleave(bench.runs * (10 if tiny else 1), *sides)
    each = (f"{FORMS.get(f, 'a file')} {show(t)}" for f, t in zip(forms, times, strict=True))
    return speedup(max(times), "C++", in_cpp, TARGET, f"from {', '.join(each)}")


def listing(bench: Bench, request: str, users: int) -> Result:
    folder = bench.folder / "cpp-fit"
    with hibana_worker("training") as training, hibana_worker("serving") as serving:
        fit_in_cpp(training, bench.input("few-ratings"), folder)
        serving.ask("open", folder / "model")
        summary = json.loads((folder / "model" / "model.json").read_text())["ratings"]
        users = min(users, summary["users"])
        cpp = training if request == "top-10" else serving
        with python_worker("ml_worker.py") as python:
            asks = (
                partial(python.ask, request, folder / "model", users),
                partial(cpp.ask, request, users),
            )
            agree("sum of scores", asks[0]()["total_score"], asks[1]()["total_score"], 1e-5)
            ours, theirs = interleave(
                3 * bench.runs, lambda: asks[0]()["seconds"], lambda: asks[1]()["seconds"]
            )
    return speedup(ours, "C++", theirs, TARGET, f"{users:,} users, {summary['items']:,} items")


ROWS: Rows = {
    "python-fit": partial(fitting, tiny=False),
    "python-fit-tiny": partial(fitting, tiny=True),
    "python-top-10": partial(listing, request="top-10", users=20_000),
    "python-one-top-10": partial(listing, request="each-top-10", users=1000),
}
