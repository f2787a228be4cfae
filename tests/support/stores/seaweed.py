"""A real S3 server, SeaweedFS, on loopback. It takes only signed requests."""

import json
import os
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

BUCKET = "lake"
PORTS = [
    f"-{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")
]


@dataclass
class Server:
    port: int
    key: str
    secret: str

    @property
    def variables(self):
        return {
            "AWS_ACCESS_KEY_ID": self.key,
            "AWS_SECRET_ACCESS_KEY": self.secret,
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def request(self, path, *words):
        """By curl, which shares no code with Hibana. Gives the body, or None for a failure."""
        signing = ["--aws-sigv4", "aws:amz:us-east-1:s3", "--user", f"{self.key}:{self.secret}"]
        signing += ["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]
        curl = ["curl", "--fail", "--silent", "--max-time", "60", "--noproxy", "*"]
        url = f"http://127.0.0.1:{self.port}/{path}"
        done = subprocess.run([*curl, *signing, *words, url], capture_output=True)
        return done.stdout if done.returncode == 0 else None

    def is_ready(self):
        """Objects can be stored some time after the port opens."""
        self.request(BUCKET, "-X", "PUT")
        text = ["--header", "Content-Type: text/plain", "--data", "ready"]
        return self.request(f"{BUCKET}/ready", "-X", "PUT", *text) is not None


def free_ports(count):
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in sockets]


@contextmanager
def running_seaweed(weed, folder, bind="127.0.0.1"):
    """Its users are `server.key`, who may do all, and `reader`, with the same secret."""
    ports = dict(zip(PORTS, free_ports(len(PORTS)), strict=True))
    server = Server(ports["-s3.port"], secrets.token_hex(10), secrets.token_hex(20))
    users = {server.key: ["Admin", "Read", "Write", "List"], "reader": ["Read", "List"]}
    identities = [
        {
            "name": key,
            "actions": may,
            "credentials": [{"accessKey": key, "secretKey": server.secret}],
        }
        for key, may in users.items()
    ]
    (folder / "users.json").write_text(json.dumps({"identities": identities}))
    flags = ports | {
        "-dir": folder,
        "-ip": "127.0.0.1",
        "-ip.bind": bind,
        "-master.telemetry": "false",
        "-master.peers": "none",
        "-master.volumeSizeLimitMB": 1024,
        "-volume.max": 100,
        "-filer.localSocket": "filer.sock",
        "-s3": "true",
        "-s3.config": "users.json",
        "-s3.iam": "false",
        "-s3.localSocket": "s3.sock",
        "-s3.port.iceberg": 0,
    }
    dies_with_us = ["setpriv", "--pdeathsig", "KILL", weed, "-logtostderr", "server"]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [*dies_with_us, *(f"{flag}={value}" for flag, value in flags.items())],
            cwd=folder,
            env=os.environ | {"AWS_EC2_METADATA_DISABLED": "true"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        deadline = time.monotonic() + 180
        while not server.is_ready():
            assert process.poll() is None, (folder / "log").read_text()[-2000:]
            assert time.monotonic() < deadline
            time.sleep(0.3)
        yield server
    finally:
        process.kill()
        process.wait()
        for port in ports.values():
            for left in Path("/tmp").glob(f"seaweedfs-*-grpc-{port}.sock"):
                left.unlink()
