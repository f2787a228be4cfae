"""Timing side by side, and judging the result against a target."""

import math
import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

type Timed = Callable[[], float]
"""Does the work once and returns the seconds that count."""


class MissingPeerError(Exception):
    """The row is skipped: a program or an input was not given."""


class DisagreementError(Exception):
    """Two sides gave different answers, so their times mean nothing."""


@dataclass(frozen=True)
class Result:
    """The cells of one row of the report."""

    hibana: str = ""
    peer: str = ""
    ratio: str = ""
    target: str = ""
    verdict: str = ""
    notes: str = ""


def interleave(runs: int, *sides: Timed) -> list[float]:
    """The median seconds of each side, when they take turns."""
    samples = [[side() for side in sides] for _ in range(runs)]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def agree(what: str, ours: float, theirs: float, tolerance: float = 0) -> None:
    if not math.isclose(ours, theirs, rel_tol=tolerance):
        raise DisagreementError(f"{what}: {ours} against {theirs}")


def agree_on(expected: Mapping[str, float], who: str, reply: Mapping[str, float]) -> float:
    """Returns the reply's seconds, if it has each of the expected figures."""
    for name, figure in expected.items():
        agree(f"{name} by {who} and by the reference", reply[name], figure)
    return reply["seconds"]


def show(seconds: float) -> str:
    """A time to three figures."""
    for unit, size in (("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def comparison(ours: float, peer: str, theirs: float) -> Result:
    ratio = theirs / ours
    # Rounded down, so that a near miss does not read as the target.
    shown = f"{math.floor(ratio * 100) / 100:.2f}" if ratio < 100 else str(math.floor(ratio))
    return Result(show(ours), f"{peer} {show(theirs)}", f"{shown}x")


def speedup(ours: float, peer: str, theirs: float, target: float, notes: str = "") -> Result:
    met = verdict(theirs / ours >= target)
    return replace(
        comparison(ours, peer, theirs), target=f"{target:.3g}x", verdict=met, notes=notes
    )


def time_limit(ours: float, limit: float) -> Result:
    return Result(show(ours), target=show(limit), verdict=verdict(ours <= limit))


def memory_limit(used: tuple[int, int], limit: tuple[float, float], notes: str) -> Result:
    """Each pair is the bytes once loaded and at the peak."""
    ours, target = (f"{a / 1e6:.0f} MB, peak {b / 1e6:.0f} MB" for a, b in (used, limit))
    met = used[0] <= limit[0] and used[1] <= limit[1]
    return Result(ours, target=target, verdict=verdict(met), notes=notes)
