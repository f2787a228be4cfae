"""Run clang-tidy in parallel, skipping what has passed before.

Usage: tidy.py BUILD_FOLDER FILE...

A pass is remembered in the user's cache under a hash of the tool, its settings, the compiler's
flags and every file that the source includes. The hash leaves out where the checkout is, so clones
share their results. A header is checked through a source that includes it.

Most of a source's time goes on its headers, so sources with equal flags are checked in batches, as
one file that includes them all. Their private names may clash there: only alone does a source fail.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import batched
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hibana" / "tidy"
# Compiler warnings are GCC's job.
TIDY = ["clang-tidy-22", "--quiet", "--extra-arg=-w"]
BATCH = 12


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
    def inputs(self) -> list[Path]:
        """The source and all that it includes."""
        scan = [*self.compiler, str(self.path), "-M", "-w"]
        rule = subprocess.check_output(scan, cwd=self.build, text=True)
        return [(self.build / name).resolve() for name in shlex.split(rule.replace("\\\n", ""))[1:]]

    @cached_property
    def marker(self) -> Path:
        parts = [settings(), *self.compiler, *map(digest, self.inputs)]
        key = "\0".join(parts).replace(str(ROOT), "")
        return PASSED / hashlib.sha256(key.encode()).hexdigest()


def run_together(sources: list[Source]) -> subprocess.CompletedProcess[str]:
    build = sources[0].build
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder, "batch.cpp")
        whole.write_text("".join(f'#include "{source.path}"\n' for source in sources))
        entry = {
            "directory": str(build),
            "file": str(whole),
            "arguments": [*sources[0].compiler, str(whole)],
        }
        Path(folder, "compile_commands.json").write_text(json.dumps([entry]))
        command = [*TIDY, f"--config-file={ROOT / '.clang-tidy'}", "-p", folder, str(whole)]
        return subprocess.run(command, capture_output=True, text=True)


def check(sources: list[Source]) -> None:
    done = run_together(sources)
    if done.returncode == 0:
        for source in sources:
            source.marker.touch()
    elif len(sources) == 1:
        print(done.stdout, done.stderr, sep="", flush=True)
    else:
        errors = {line.partition(":")[0] for line in done.stdout.splitlines() if " error: " in line}
        blamed = [source for source in sources if str(source.path) in errors]
        if len(blamed) in (0, len(sources)):
            blamed = sources[::2]
        check(blamed)
        check([source for source in sources if source not in blamed])


def batches(sources: list[Source]) -> list[list[Source]]:
    alike = defaultdict(list)
    for source in sources:
        # Highway includes a kernel's source once for each instruction set, and only one source.
        alone = any(path.name == "foreach_target.h" for path in source.inputs)
        alike[source.path if alone else source.compiler].append(source)
    return [list(part) for group in alike.values() for part in batched(group, BATCH, strict=False)]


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
        list(pool.map(check, batches([s for s in sources if not s.marker.exists()])))
    passed = sum(source.marker.exists() for source in sources)
    print(f"clang-tidy: {passed} of {len(sources)} sources pass")
    return int(passed < len(sources))


if __name__ == "__main__":
    sys.exit(main())
