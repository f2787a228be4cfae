"""What a job would cost on a cluster of any size. It is a model: docs/network.md explains it.

Each executor has one core and one partition, and a link of its own to a switch.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, Self

type Degrees = Mapping[int, float]
"""How many rows or vertices have each number of links."""


@dataclass(frozen=True)
class Cluster:
    executors: int
    cores: int
    """That they really have, in all."""
    frame: float
    """The seconds that an executor spends to send one frame and to take one in."""
    round_trip: float = 0
    bandwidth: float = math.inf

    @property
    def round(self) -> float:
        crowding = self.executors / min(self.cores, self.executors)
        return self.round_trip / 2 + self.frame * (self.executors - 1) * crowding


@dataclass(frozen=True)
class Cost:
    seconds: float
    rounds: float
    sent: float
    """The bytes of all executors."""


@dataclass(frozen=True)
class Prediction:
    computing: float
    meeting: float
    sending: float
    rounds: float
    sent: float

    @classmethod
    def on(cls, cluster: Cluster, work: float, rounds: float, payload: float) -> Self:
        """`work` is in core-seconds. Nothing is taken to overlap."""
        n = cluster.executors
        sent = payload + frame_bytes(n, rounds)
        computing = work / min(cluster.cores, n)
        return cls(computing, rounds * cluster.round, sent / n / cluster.bandwidth, rounds, sent)

    @property
    def seconds(self) -> float:
        return self.computing + self.meeting + self.sending


class Job(Protocol):
    def predict(self, cluster: Cluster, scale: float = 1) -> Prediction:
        """For an input of the same kind that is `scale` times as large."""


def frame_bytes(executors: int, rounds: float) -> float:
    """A frame has a heading, a notice, a letter, and a byte for each other partition."""
    return rounds * executors * (executors - 1) * (60 + executors)


def copies(degrees: Degrees, executors: int) -> float:
    """How many other executors need each row, in all, if its neighbours lie anywhere."""
    missed = 1 - 1 / executors
    return (executors - 1) * sum(count * (1 - missed**links) for links, count in degrees.items())


def work_in(measured: Cost, cluster: Cluster) -> float:
    """The core-seconds of a run over loopback, without those of its rounds."""
    computing = max(measured.seconds - measured.rounds * cluster.round, 0)
    return computing * min(cluster.cores, cluster.executors)


class EmptyRound:
    def predict(self, cluster: Cluster, scale: float = 1) -> Prediction:
        return Prediction.on(cluster, work=0, rounds=1, payload=0)


@dataclass(frozen=True)
class Iteration:
    """One of implicit ALS. Its rounds and bytes follow from the input alone."""

    sides: tuple[Degrees, Degrees]
    rank: int
    work: float

    def predict(self, cluster: Cluster, scale: float = 1) -> Prediction:
        pairs = cluster.executors * (cluster.executors - 1)
        gram = 24 * self.rank * (self.rank + 1) / 2
        rounds, payload = 1, 0.0  # One settles whether to save progress.
        for degrees in self.sides:
            floats = scale * copies(degrees, cluster.executors) * self.rank
            # The Gram matrix, the letters' sizes and the loss, and a round for each piece.
            rounds += 3 + math.ceil(floats / pairs / 2**16)
            payload += 4 * floats + pairs * gram
        return Prediction.on(cluster, scale * self.work, rounds, payload)


@dataclass(frozen=True)
class Search:
    """Shortest paths from one source, scaled from one measured run."""

    links: int
    links_in: Degrees
    planar: bool
    """Whether, as with roads, most neighbours of a vertex lie in its own cell."""
    measured: Cost
    measured_on: Cluster

    def predict(self, cluster: Cluster, scale: float = 1) -> Prediction:
        n, before = cluster.executors, self.measured_on.executors
        full = min(self._slices(before, 1), self.measured.rounds)
        rounds = full * self._slices(n, scale) / self._slices(before, 1) if full else 0
        # The other rounds carry the search from one executor to the next, along its longest route.
        rounds += (self.measured.rounds - full) * (math.sqrt(scale) if self.planar else 1)
        payload = self.measured.sent - frame_bytes(before, self.measured.rounds)
        payload *= scale * self._mirrors(n) / self._mirrors(before)
        work = scale * work_in(self.measured, self.measured_on)
        return Prediction.on(cluster, work, rounds, payload)

    def _slices(self, executors: int, scale: float) -> float:
        """The rounds that end because their time is up, as graph/src/pregel/pace.cpp has it."""
        seconds = min(max(scale * self.links / executors / 8 * 1e-9, 400e-6), 6400e-6)
        return scale * work_in(self.measured, self.measured_on) / executors / seconds

    def _mirrors(self, executors: int) -> float:
        """In proportion to the copies of vertices on other executors."""
        return 1 - 1 / executors if self.planar else copies(self.links_in, executors)
