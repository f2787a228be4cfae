"""Run clang-tidy in parallel, skipping what has passed before.

Usage: tidy.py BUILD_FOLDER FILE...

A pass is remembered in the user's cache under a hash of the tool, its settings, the compiler's
flags and every file that the source includes. The hash leaves out where the checkout is, so clones
share their results. A header is checked through a source that includes it.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hibana" / "tidy"
# Compiler warnings are GCC's job.
TIDY = ["clang-tidy-22", "--quiet", "--extra-arg=-w"]


@cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def settings() -> str:
    version = subprocess.check_output([TIDY[0], "--version"], text=True).splitlines()[0]
    return " ".join([version, *TIDY, digest(ROOT / ".clang-tidy")])


@dataclass
class Source:
    """One entry of the compilation database."""

    path: Path
    build: Path
    command: list[str]

    @cached_property
    def inputs(self) -> list[Path]:
        """The source and all that it includes."""
        output = self.command.index("-o")
        scan = [*self.command[:output], *self.command[output + 2 :], "-M", "-w"]
        rule = subprocess.check_output(scan, cwd=self.build, text=True)
        return [(self.build / name).resolve() for name in shlex.split(rule.replace("\\\n", ""))[1:]]

    def key(self) -> str:
        parts = [settings(), *self.command, *map(digest, self.inputs)]
        return hashlib.sha256("\0".join(parts).replace(str(ROOT), "").encode()).hexdigest()

    def check(self) -> bool:
        marker = PASSED / self.key()
        if marker.exists():
            return True
        done = subprocess.run([*TIDY, "-p", self.build, self.path], capture_output=True, text=True)
        if done.returncode != 0:
            print(done.stdout, done.stderr, sep="", flush=True)
            return False
        marker.touch()
        return True


def read_database(build: Path) -> dict[Path, Source]:
    entries = json.loads((build / "compile_commands.json").read_text())
    sources = [Source(Path(e["file"]).resolve(), build, shlex.split(e["command"])) for e in entries]
    return {source.path: source for source in sources if not source.path.is_relative_to(build)}


def select(database: dict[Path, Source], files: list[Path], pool: Executor) -> list[Source]:
    """The sources among the files and, for each header that they miss, one that includes it."""
    chosen = [database[file] for file in files if file in database]
    list(pool.map(lambda source: source.inputs, chosen))  # The search below would scan one by one.
    for header in (file for file in files if file not in database):
        # A source outside the build, such as a peer's driver, may need headers that are absent.
        candidates = () if header.suffix == ".cpp" else (*chosen, *database.values())
        user = next((source for source in candidates if header in source.inputs), None)
        if user is None:
            print(f"clang-tidy: the build does not use {header.relative_to(ROOT)}")
        elif user not in chosen:
            chosen.append(user)
    return chosen


def main() -> int:
    build, *files = (Path(argument).resolve() for argument in sys.argv[1:])
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        sources = select(read_database(build), files, pool)
        passed = sum(pool.map(Source.check, sources))
    print(f"clang-tidy: {passed} of {len(sources)} sources pass")
    return int(passed < len(sources))


if __name__ == "__main__":
    sys.exit(main())
