"""Cables with a delay, for a kernel without netem. Usage: relay.py SECONDS NAME...

Each name becomes two TAP devices, NAME and NAME-far, and a frame that one sends reaches the other
so many seconds later. They last until standard input closes.
"""

import fcntl
import os
import select
import struct
import sys
import time
from collections import deque
from contextlib import suppress

TUNSETIFF, TUNSETOFFLOAD = 0x400454CA, 0x400454D0
IFF_TAP, IFF_NO_PI, IFF_VNET_HDR = 0x2, 0x1000, 0x4000
TUN_F_CSUM, TUN_F_TSO4 = 0x1, 0x2


def open_tap(name: str) -> int:
    """TCP's segments cross it in bundles, as they do a veth, so that a gigabit costs little."""
    tap = os.open("/dev/net/tun", os.O_RDWR)
    request = struct.pack("16sH22x", name.encode(), IFF_TAP | IFF_NO_PI | IFF_VNET_HDR)
    fcntl.ioctl(tap, TUNSETIFF, request)
    fcntl.ioctl(tap, TUNSETOFFLOAD, TUN_F_CSUM | TUN_F_TSO4)
    return tap


def relay(other_end: dict[int, int], delay: float) -> None:
    under_way: deque[tuple[float, int, bytes]] = deque()
    while True:
        wait = max(under_way[0][0] - time.monotonic(), 0) if under_way else None
        for tap in select.select([0, *other_end], [], [], wait)[0]:
            if tap == 0:
                return
            with suppress(OSError):  # Its namespace has gone.
                under_way.append((time.monotonic() + delay, other_end[tap], os.read(tap, 1 << 17)))
        while under_way and under_way[0][0] <= time.monotonic():
            _, tap, frame = under_way.popleft()
            with suppress(OSError):  # It is not up.
                os.write(tap, frame)


def main() -> None:
    other_end: dict[int, int] = {}
    for name in sys.argv[2:]:
        near, far = open_tap(name), open_tap(f"{name}-far")
        other_end |= {near: far, far: near}
    # A frame must not wait for a core that an executor is using.
    with suppress(PermissionError):
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(1))
    print("ready", flush=True)
    relay(other_end, float(sys.argv[1]))


if __name__ == "__main__":
    main()
