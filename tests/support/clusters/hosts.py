"""Hosts in namespaces of this machine, which needs root.

Each has its own network, processes, name and `private` folder, and they share all other files. A
bridge that leads nowhere else joins them: `head` is 192.0.2.100, and `nodeN` is 192.0.2.N.

    with Hosts(tmp_path_factory.mktemp("hosts"), build) as hosts:
        hosts.serve("hibana worker ...", on="node1")
        with hosts.one_test(tmp_path):
            hosts("hibana submit ...")
"""

import os
import shlex
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from clusters.terminal import Terminal

APART = ["unshare", "--net", "--mount", "--uts", "--pid", "--kill-child"]

# A host's first process. When its input closes, the kernel ends all the others.
BOOT = """
set -e
read -r id _ </proc/self/stat
hostname "$0"
mount -t proc proc /proc
mount -t tmpfs tmpfs "$1/local"
mount --bind "$1/hosts" /etc/hosts
ip link set lo up
echo "$id"
read -r _
"""


def skip_unless_hosts_can_be_made():
    if os.geteuid() != 0:
        pytest.skip("a cluster's namespaces need root")
    for program in ("ip", "unshare", "nsenter"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not on the PATH")
    # In most containers, even root may not do these.
    links = "ip link add switch type bridge && ip link add near type veth peer name far"
    tried = subprocess.run([*APART, "sh", "-c", links], capture_output=True, text=True)
    if tried.returncode != 0:
        pytest.skip(f"cannot make a cluster's namespaces: {tried.stderr.strip()}")


class Hosts(Terminal):
    """Commands run on the head, unless `on` names a node."""

    def __init__(self, folder, build, nodes=3):
        super().__init__(folder, build)
        self.nodes = [f"node{n}" for n in range(1, nodes + 1)]
        self.addresses = {node: f"192.0.2.{node[4:]}" for node in self.nodes}
        self.addresses["head"] = "192.0.2.100"
        self._first, self._boots, self._services = {}, [], []

    def __enter__(self):
        skip_unless_hosts_can_be_made()
        (self.folder / "log").mkdir(exist_ok=True)
        names = [f"{address} {host}\n" for host, address in self.addresses.items()]
        (self.folder / "hosts").write_text("".join(["127.0.0.1 localhost\n", *names]))
        for host in self.addresses:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self._boots.append(
                subprocess.Popen([*APART, "bash", "-c", BOOT, host, self.folder], **pipes)
            )
            self._first[host] = int(self._boots[-1].stdout.readline())
        self._configure("head", "link add switch type bridge", link="switch")
        for node in self.nodes:
            far = f"peer name eth0 netns {self._first[node]}"
            self._configure("head", f"link add {node} up master switch type veth {far}")
            self._configure(node, link="eth0")
        return self

    def __exit__(self, *exception):
        for boot in self._boots:
            boot.stdin.close()
            boot.stdout.close()
        for process in self._services + self._boots:
            process.wait()

    def _configure(self, host, *lines, link=None):
        if link:
            lines += (f"address add {self.addresses[host]}/24 dev {link}", f"link set {link} up")
        command = ["nsenter", f"-t{self._first[host]}", "-n", "ip", "-batch", "-"]
        subprocess.run(command, input="\n".join(lines), text=True, check=True)

    def prefix(self, host):
        first = self._first[host or "head"]
        return ["nsenter", f"-t{first}", "-n", "-m", "-p", "-u", f"--wdns={self.home}"]

    def outside(self, path, host=None):
        return Path(f"/proc/{self._first[host or 'head']}/root{path}")

    def serve(self, line, *words, on="head", **variables):
        """Starts what may last as long as its host, with its output in `folder`/log/HOST."""
        with (self.folder / "log" / on).open("a") as log:
            service = subprocess.Popen(
                [*self.prefix(on), *shlex.split(line), *map(str, words)],
                env=self.environment | variables,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self._services.append(service)
        return service

    def signal(self, process, number):
        """To the command itself, which is the child of `nsenter`."""
        os.kill(int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()), number)

    def processes(self, file="cmdline"):
        """A file of /proc for each process on any host."""
        found = []
        for host in self._first:
            for path in self.outside("/proc", host).glob(f"[0-9]*/{file}"):
                with suppress(OSError):
                    found.append(path.read_bytes())
        return found

    def cut_off(self, node):
        self._configure("head", f"link set {node} down")

    def reconnect(self, node):
        self._configure("head", f"link set {node} up")

    def crash(self, node):
        """It goes silent for good, as when its power fails."""
        self.cut_off(node)
        os.kill(self._first.pop(node), signal.SIGKILL)

    def leftovers(self):
        """With any executor, and any of Hibana's shell scripts."""
        ours = (b"\0hibana\0", b"hibana-executor")
        running = [words for words in self.processes() if any(mark in words for mark in ours)]
        return running + super().leftovers()
