"""What every row needs: the settings of the run, the inputs, and Hibana's programs."""

import hashlib
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .measure import MissingPeerError, Result
from .worker import Worker

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "build" / "release" / "bin"
CORES = os.process_cpu_count() or 1
THREADS = "local[*]"
EXECUTORS = "local-cluster[2,1,8192]"

# For each input that can be generated: the generator, its size and the file's extension.
GENERATED = {
    "road": ("road", 4_000_000, "wel"),
    "small-road": ("road", 250_000, "wel"),
    "social": ("social", 2_000_000, "wel"),
    "ratings": ("ratings", 20_000_000, "csv"),
    "few-ratings": ("ratings", 2_000_000, "csv"),
    "many-ratings": ("ratings", 200_000_000, "csv"),
    "text": ("text", 500_000_000, "txt"),
}
INPUTS = (*GENERATED, "ny", "backbone", "demands")


def hibana(*words: object) -> str:
    """Runs the command and returns its standard output."""
    command = [str(PROGRAMS / "hibana"), *map(str, words)]
    return subprocess.check_output(command, text=True)


def hibana_worker(name: str, master: str = THREADS, *settings: str) -> Worker:
    """Starts the program of that folder of benchmarks/worker."""
    flags = [word for setting in settings for word in ("--conf", setting)]
    return Worker([PROGRAMS / f"hibana_{name}_worker", "--master", master, *flags])


@dataclass(eq=False)
class Bench:
    folder: Path
    pages: Path
    """The report's folder."""
    runs: int
    spark_runs: int
    scale: float
    seed: int
    gap: Path | None
    routingkit: Path | None
    libmf: Path | None
    given: dict[str, Path]
    facts: dict[str, str] = field(default_factory=dict)
    """The machine, versions and inputs, as rows come to know them."""

    def input(self, name: str, counts: str = "") -> Path:
        """The file given for an input, or else a generated one. `counts` goes in the report."""
        if name in self.given:
            path = self.given[name]
            origin = f"the file `{path.name}`"
        elif name in GENERATED:
            kind, size, extension = GENERATED[name]
            words = ["generate", kind, "--size", round(size * self.scale), "--seed", self.seed]
            path = self.folder / f"{kind}-{words[3]}-{self.seed}.{extension}"
            if not path.exists():
                hibana(*words, "--output", path)
            origin = f"`hibana {' '.join(map(str, words))}`"
        else:
            raise MissingPeerError(f"needs --{name}")
        if counts:
            self.facts[f"Input: {name}"] = f"{counts}; {origin}"
        return path

    def derived(self, source: Path, extension: str) -> Path:
        """Where to keep another form of a file, under a name that changes when the file does."""
        status = source.stat()
        stamp = hashlib.sha256(f"{source} {status.st_size} {status.st_mtime_ns}".encode())
        return self.folder / f"{stamp.hexdigest()[:16]}.{extension}"


type Rows = dict[str, Callable[[Bench], Result]]
