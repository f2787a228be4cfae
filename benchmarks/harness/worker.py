"""A long-lived process that loads its input once, and answers each line with a line of JSON."""

import json
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

type Reply = dict[str, Any]


class Worker:
    def __init__(self, command: Sequence[str | Path], env: Mapping[str, str] | None = None) -> None:
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env
        )
        self.pid = self._process.pid

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._process.communicate(timeout=60)
        finally:
            self._process.kill()

    def ask(self, *words: object) -> Reply:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        print(*words, sep="\t", file=requests, flush=True)
        for line in replies:
            if line.startswith("{"):  # a JVM may print warnings here too
                reply: Reply = json.loads(line)
                return reply
        raise ChildProcessError(f"the worker ended during `{words[0]}`")

    def seconds(self, *words: object) -> float:
        return float(self.ask(*words)["seconds"])

    def memory_for(self, *words: object) -> tuple[Reply, tuple[int, int]]:
        """The reply, and the resident bytes that the request adds: afterwards and at the peak."""
        self.ask("empty-jobs", 1)
        before = self.resident("VmRSS")
        reply = self.ask(*words)
        return reply, (self.resident("VmRSS") - before, self.resident("VmHWM") - before)

    def resident(self, field: str, pid: int | None = None) -> int:
        """Bytes of the worker or of another process: `VmRSS` now, or `VmHWM` at the peak."""
        status = Path(f"/proc/{pid or self.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+) kB", status)[0]) * 1024

    def children(self) -> set[int]:
        return set(map(int, subprocess.check_output(["pgrep", "-P", str(self.pid)]).split()))
