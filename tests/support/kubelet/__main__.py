"""Usage: python -m kubelet FOLDER NAME ADDRESS

Registers a node of 4 cores and 4 GiB with the control plane of FOLDER, runs the command of each
pod that is bound to it as a process, reports its state and serves its log. No image is unpacked: a
pod sees this host's files, its volumes, and the `PATH` of the variable IMAGE_PATH.
"""

import http.server
import ssl
import sys
import tempfile
import threading
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from .api import Api
from .pod import Pod, now

PORT = 10250


def serve_logs(folder, address, pods):
    class Logs(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            _, _, namespace, name, _ = url.path.split("/")
            options = dict(parse_qsl(url.query))
            pod = pods[namespace, name]
            # The label stands for the rotation of a log that has grown large.
            rotated = int(pod.pod["metadata"]["labels"].get("rotated", 0))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                b"".join(
                    (f"{time} ".encode() if "timestamps" in options else b"") + line
                    for time, line in pod.log[rotated:]
                    if time[:19] >= options.get("sinceTime", "")[:19]
                )
            )

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "server.crt", folder / "server.key")
    server = http.server.ThreadingHTTPServer((address, PORT), Logs)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()


def register(api, name, address):
    size = {"cpu": "4", "memory": "4Gi", "pods": "110"}
    status = {
        "capacity": size,
        "allocatable": size,
        "addresses": [{"type": "InternalIP", "address": address}],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": PORT}},
        "conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": now()}],
    }
    metadata = {"name": name, "labels": {"kubernetes.io/hostname": name}}
    api("POST", "/api/v1/nodes", {"metadata": metadata, "status": status})


def main(folder, name, address):
    api, pods = Api(folder), {}
    serve_logs(folder, address, pods)
    register(api, name, address)
    for change, pod in api.watch(f"/api/v1/pods?fieldSelector=spec.nodeName={name}"):
        metadata = pod["metadata"]
        key = metadata["namespace"], metadata["name"]
        if key not in pods:
            pods[key] = Pod(api, pod, Path(tempfile.gettempdir(), metadata["uid"]), address)
            pods[key].start()
        pods[key].pod = pod
        if change == "DELETED" or "deletionTimestamp" in metadata:
            pods[key].delete(metadata.get("deletionGracePeriodSeconds", 0))
        if change == "DELETED":
            del pods[key]


main(Path(sys.argv[1]), *sys.argv[2:])
