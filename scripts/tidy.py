"""Run clang-tidy in parallel, skipping what has passed before.

Usage: tidy.py BUILD_FOLDER FILE...

A pass is remembered in the user's cache under a hash of the tool, its settings, the compiler's
flags and every file that the source includes. The hash leaves out where the checkout is, so clones
share their results. A file is checked through a source of the build that includes it, which is
usually one for its whole folder.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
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

    @property
    def compiler(self) -> tuple[str, ...]:
        """The command without its files."""
        return tuple(self.command[: self.command.index("-o")])

    @cached_property
    def inputs(self) -> dict[Path, None]:
        """The source and all that it includes, in order."""
        scan = [*self.compiler, str(self.path), "-M", "-w"]
        rule = subprocess.check_output(scan, cwd=self.build, text=True)
        names = shlex.split(rule.replace("\\\n", ""))[1:]
        return dict.fromkeys((self.build / name).resolve() for name in names)

    @cached_property
    def marker(self) -> Path:
        parts = [settings(), *self.compiler, *map(digest, self.inputs)]
        key = "\0".join(parts).replace(str(ROOT), "")
        return PASSED / hashlib.sha256(key.encode()).hexdigest()


def check(source: Source) -> None:
    command = [*TIDY, f"--config-file={ROOT}/.clang-tidy", f"-p={source.build}", str(source.path)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == 0:
        source.marker.touch()
    else:
        print(done.stdout, done.stderr, sep="", flush=True)


def read_database(build: Path) -> list[Source]:
    entries = json.loads((build / "compile_commands.json").read_text())
    return [Source(Path(e["file"]).resolve(), build, shlex.split(e["command"])) for e in entries]


def select(database: list[Source], files: list[Path]) -> list[Source]:
    """For each file, a source that is it or includes it."""
    chosen: list[Source] = []
    for file in sorted(files, key=lambda file: file.suffix != ".cpp"):
        user = next((source for source in (*chosen, *database) if file in source.inputs), None)
        if user is None:
            # A source outside the build, such as a peer's driver, may need headers that are absent.
            print(f"clang-tidy: the build does not use {file.relative_to(ROOT)}")
        elif user not in chosen:
            chosen.append(user)
    return chosen


def main() -> int:
    build, *files = (Path(argument).resolve() for argument in sys.argv[1:])
    PASSED.mkdir(parents=True, exist_ok=True)
    database = [source for source in read_database(build) if source.path.parent.name != "generated"]
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        list(pool.map(lambda source: source.inputs, database))
        sources = select(database, files)
        list(pool.map(check, [source for source in sources if not source.marker.exists()]))
    passed = sum(source.marker.exists() for source in sources)
    print(f"clang-tidy: {passed} of {len(sources)} sources pass")
    return int(passed < len(sources))


if __name__ == "__main__":
    sys.exit(main())
