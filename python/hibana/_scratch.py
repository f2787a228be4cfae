"""A context's temporary folder."""

import os
import threading
from pathlib import Path
lazy import subprocess


class Scratch:
    """Made at its first use. It is removed when the driver ends, however that happens."""

    def __init__(self, parent: str | None) -> None:
        base = Path(parent or os.environ.get("TMPDIR") or "/tmp").absolute()
        self.path = base / f"hibana-python-{os.urandom(8).hex()}"
        self._lock = threading.Lock()
        self._process = os.getpid()
        self._sweeper: subprocess.Popen[bytes] | None = None

    def make(self, name: str) -> Path:
        """A folder inside it."""
        with self._lock:
            if self._sweeper is None:
                self.path.mkdir(0o700, parents=True)
                # The pipe closes even if the driver is killed.
                self._sweeper = subprocess.Popen(
                    ["/bin/sh", "-c", 'read line; rm -rf -- "$0"', self.path],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    start_new_session=True,
                )
            (self.path / name).mkdir(exist_ok=True)
        return self.path / name

    def remove(self) -> None:
        if self._sweeper is not None and os.getpid() == self._process:
            self._sweeper.communicate(b"\n")
            self._sweeper = None
