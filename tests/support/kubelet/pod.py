"""The life of one pod on its node."""

import os
import re
import shutil
import signal
import subprocess
import threading
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from .api import RefusedError
from .container import Container

IMAGE = "hibana:test"
SLOW_IMAGE = "hibana:slow"  # Its pull lasts until the pod has the label `pulled`.


def now():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f000Z")


def descendants(process):
    with suppress(OSError):
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            for child in map(int, children.read_text().split()):
                yield child
                yield from descendants(child)


def memory_of(process):
    with suppress(OSError, TypeError):
        return (
            int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1])
            << 10
        )
    return 0


class Pod(threading.Thread):
    def __init__(self, api, pod, folder, address):
        super().__init__(daemon=True)
        self.api, self.pod, self.folder, self.address = api, pod, folder, address
        self.path = "/api/v1/namespaces/{namespace}/pods/{name}".format(**pod["metadata"])
        self.spec = pod["spec"]["containers"][0]
        self.log = []  # Each line with its time.
        self.grace = 0
        self.deleted = threading.Event()

    def delete(self, grace):
        self.grace = grace
        self.deleted.set()

    def report(self, phase, **state):
        container = {"name": self.spec["name"], "image": self.spec["image"], "state": state}
        status = {"phase": phase, "podIP": self.address, "containerStatuses": [container]}
        with suppress(RefusedError):  # It may be gone.
            self.api("PATCH", f"{self.path}/status", {"status": status})

    def run(self):
        self.folder.mkdir(parents=True)
        if self.pull():
            self.execute()
        self.deleted.wait()
        shutil.rmtree(self.folder)
        with suppress(RefusedError):
            self.api("DELETE", self.path, {"gracePeriodSeconds": 0})

    def pull(self):
        image = self.spec["image"]
        if image == SLOW_IMAGE:
            self.report("Pending", waiting={"reason": "ContainerCreating"})
            while "pulled" not in self.pod["metadata"]["labels"]:
                if self.deleted.wait(0.1):
                    return False
        elif image != IMAGE:
            message = f'failed to pull and unpack image "{image}": {image}: not found'
            self.report("Pending", waiting={"reason": "ErrImagePull", "message": message})
        return image in (IMAGE, SLOW_IMAGE)

    def record(self, stream):
        for line in stream:
            self.log.append((now(), line))

    def execute(self):
        container = Container(self.api, self.pod | {"status": {"podIP": self.address}}, self.folder)
        variables = container.variables()
        of_image = {"PATH": os.environ["IMAGE_PATH"], "AWS_EC2_METADATA_DISABLED": "true"}
        process = subprocess.Popen(
            container.command(variables),
            env=of_image | variables,
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        streams = (process.stdout, process.stderr)
        readers = [threading.Thread(target=self.record, args=[stream]) for stream in streams]
        for reader in readers:
            reader.start()
        self.report("Running", running={})
        reason = self.supervise(process)
        for reader in readers:
            reader.join()
        code = process.returncode % 256 if process.returncode >= 0 else 128 - process.returncode
        end = {"exitCode": code, "reason": reason or ("Error" if code else "Completed")}
        if code and self.spec["terminationMessagePolicy"] == "FallbackToLogsOnError":
            end["message"] = b"".join(line for _, line in self.log)[-2048:].decode(errors="replace")
        self.report("Failed" if code else "Succeeded", terminated=end)

    def supervise(self, process):
        """Waits for its end, and gives the reason if that was the limit on memory."""
        number, unit = re.fullmatch(
            r"(\d+)(.)i", self.spec["resources"]["limits"]["memory"]
        ).groups()
        limit = int(number) << 10 * " KMG".index(unit)
        while process.poll() is None and not self.deleted.wait(0.1):
            if sum(map(memory_of, descendants(process.pid))) > limit:
                process.kill()
                process.wait()
                return "OOMKilled"
        with suppress(StopIteration, OSError, subprocess.TimeoutExpired):
            os.kill(next(descendants(process.pid)), signal.SIGTERM)
            process.wait(self.grace)
        process.kill()
        process.wait()
        return None
