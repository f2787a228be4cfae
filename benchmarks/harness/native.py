"""Peers in C++, which are built for this very machine."""

import os
import subprocess
from pathlib import Path

from .bench import ROOT


def compiled_peer(name: str, folder: Path, *extra: str | Path) -> Path:
    source, program = ROOT / "benchmarks" / "peers" / f"{name}.cpp", folder / name
    inputs = [source, *(word for word in extra if isinstance(word, Path))]
    if not program.exists() or any(program.stat().st_mtime < p.stat().st_mtime for p in inputs):
        flags = ["-std=c++23", "-O3", "-march=native", "-DNDEBUG", "-fopenmp"]
        compiler = os.environ.get("CXX", "g++")
        subprocess.check_call([compiler, *flags, source, *extra, "-o", program])
    return program


def checkout(folder: Path) -> str:
    """Which version of a peer's source the folder holds."""
    commit = subprocess.run(
        ["git", "--git-dir", folder / ".git", "log", "-1", "--format=commit %h of %cs"],
        capture_output=True,
        text=True,
    )
    return commit.stdout.strip() or "not a git checkout"
