"""Hosts on a gigabit switch, each a network namespace of this machine. It needs root."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from .measure import MissingPeerError

GIGABIT = 125e6
"""In bytes a second."""

# After a pause, tbf lets a burst through at once, so that is kept to one bundle of segments.
BUNDLE = 32_768
SHAPER = "tbf rate 1gbit burst 40kb latency 20ms"

ECHO = """
import socket, statistics, sys, time
line = socket.socket(type=socket.SOCK_DGRAM)
line.settimeout(30)
if sys.argv[1] == "answer":
    line.bind((sys.argv[2], 7))
    print(flush=True)
    while (message := line.recvfrom(1))[0]:
        line.sendto(*message)
else:
    line.connect((sys.argv[2], 7))
    def trip():
        start = time.perf_counter()
        line.send(b"?"), line.recv(1)
        return time.perf_counter() - start
    print(statistics.median(trip() for _ in range(300)))
    line.send(b"")
"""


class Switch:
    """Hosts are numbered from 0. `delay` is the seconds from any one to any other."""

    def __init__(self, hosts: int, delay: float) -> None:
        self.hosts, self.delay = range(hosts), delay
        self.delayed_by = ""
        self._processes = ExitStack()

    def __enter__(self) -> Self:
        if os.geteuid() != 0 or subprocess.call(["unshare", "--net", "true"]) != 0:
            raise MissingPeerError("needs root, and the right to make network namespaces")
        with self._processes:
            self._switch = self._new_namespace()
            self._holders = [self._new_namespace() for _ in self.hosts]
            self._lay_cables()
            self._processes = self._processes.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._processes.close()

    @staticmethod
    def address(host: int) -> str:
        return f"192.0.2.{host + 1}"

    def on(self, host: int, *words: object) -> list[str]:
        """The command that runs these words on a host."""
        return inside(self._holders[host], "setpriv", "--pdeathsig=TERM", *words)

    def serve(self, command: Sequence[str], **options: Any) -> subprocess.Popen[str]:
        """Starts what is ended with the switch, the latest first."""
        process = subprocess.Popen(command, stdin=subprocess.PIPE, text=True, **options)
        self._processes.enter_context(process)
        self._processes.callback(process.terminate)
        return process

    def bytes_sent(self, host: int) -> int:
        """By the kernel's count, with the headers of Ethernet, IP and TCP."""
        command = self.on(host, "tc", "-s", "-j", "qdisc", "show", "dev", f"h{host}-far", "root")
        return int(json.loads(subprocess.check_output(command))[0]["bytes"])

    def round_trip(self, one: int, other: int) -> float:
        """The median seconds for a datagram to go and come back."""
        echo = [sys.executable, "-c", ECHO]
        self._await(self.on(other, *echo, "answer", self.address(other)))
        return float(subprocess.check_output(self.on(one, *echo, "ask", self.address(other))))

    def _await(self, command: Sequence[str]) -> int:
        """Starts a process that prints a line once it is ready."""
        process = self.serve(command, stdout=subprocess.PIPE)
        if not process.stdout or not process.stdout.readline():
            raise ChildProcessError(f"{command} ended")
        return process.pid

    def _new_namespace(self) -> int:
        return self._await(["unshare", "--net", "sh", "-c", "ip link set lo up; echo; read _"])

    def _lay_cables(self) -> None:
        """A path takes two cables, so each has half of the delay."""
        names = [f"h{host}" for host in self.hosts]
        netem = f"netem delay {self.delay / 2 * 1e6:.0f}us limit 100000"
        if self.delay:
            self.delayed_by = "netem" if has_netem() else "a relay"
        if self.delayed_by == "a relay":
            relay = Path(__file__).with_name("relay.py")
            self._await(inside(self._switch, sys.executable, "-I", relay, self.delay / 2, *names))
        else:
            run(self._switch, *(f"ip link add {n} type veth peer name {n}-far" for n in names))

        def shaping(device: str) -> list[str]:
            add = f"tc qdisc add dev {device}"
            queues = [f"{add} root handle 1: {netem}", f"{add} parent 1: {SHAPER}"]
            return [
                f"ip link set {device} up gso_max_size {BUNDLE}",
                *(queues if self.delayed_by == "netem" else [f"{add} root {SHAPER}"]),
            ]

        run(self._switch, "ip link add switch up type bridge")
        for host, (name, holder) in enumerate(zip(names, self._holders, strict=True)):
            plug = [f"ip link set {name} master switch", f"ip link set {name}-far netns {holder}"]
            run(self._switch, *plug, *shaping(name))
            address = f"ip address add {self.address(host)}/24 dev {name}-far"
            run(holder, address, *shaping(f"{name}-far"))


def inside(holder: int, *words: object) -> list[str]:
    return ["nsenter", f"--target={holder}", "--net", *map(str, words)]


def run(holder: int, *lines: str) -> None:
    subprocess.run(inside(holder, "sh", "-ec", "\n".join(lines)), check=True)


def has_netem() -> bool:
    trial = ["unshare", "--net", "tc", "qdisc", "add", "dev", "lo", "root", "netem"]
    return subprocess.call(trial, stderr=subprocess.DEVNULL) == 0
