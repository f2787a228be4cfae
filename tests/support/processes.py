"""Waiting for what other processes do."""

import time
from pathlib import Path


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def is_alive(process):
    try:
        status = Path(f"/proc/{process}/status").read_text()
    except OSError:
        return False
    return not ("(zombie)" in status and "Threads:\t1\n" in status)
