"""Stands between Hibana and the real HDFS, so that a test can break one chosen request."""

import http.client
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


class Handler(BaseHTTPRequestHandler):
    def forward(self):
        relay = self.server
        query = {key: values[0] for key, values in parse_qs(urlsplit(self.path).query).items()}
        step = query["op"] + (" data" if "port" in query else "")
        fault = relay.next_fault(step, query)
        if callable(fault):
            fault()
        size = int(self.headers.get("Content-Length", 0))
        port = int(query.get("port", relay.name_node_port))
        with closing(http.client.HTTPConnection("localhost", port)) as server:
            if fault == "cut the request":
                server.putrequest(self.command, self.path)
                server.putheader("Content-Length", size)
                server.endheaders(self.rfile.read(size // 2))
                return
            server.request(self.command, self.path, self.rfile.read(size))
            answer = server.getresponse()
            body = answer.read()
        if fault == "lose the answer":
            return
        self.send_response(answer.status)
        if answer.status == 307:
            place = urlsplit(answer.headers["Location"])
            origin = f"{relay.scheme}://localhost:{relay.server_port}"
            self.send_header("Location", f"{origin}{place.path}?{place.query}&port={place.port}")
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut the answer" else body)

    do_GET = do_PUT = do_DELETE = forward  # noqa: N815

    def log_message(self, *_):
        pass


class Relay(ThreadingHTTPServer):
    """It leads to one name node, and to the data nodes that this names.

    `faults` maps a step, such as "RENAME" or "OPEN data", to a list of what befalls its next
    requests: nothing (`None`), a function that is called first, or one of the texts above.
    """

    def __init__(self, name_node=0, tls=None):
        super().__init__(("localhost", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.scheme = "https" if tls else "http"
        self.faults, self.queries, self.lock = {}, [], threading.Lock()
        self.name_node_port = 9870 + name_node
        key = f"hibana.hadoop.dfs.namenode.http-address.lake.nn{name_node}"
        self.flag = f"--conf={key}={self.address}"
        threading.Thread(target=self.serve_forever, args=[0.02]).start()

    @property
    def address(self):
        return f"localhost:{self.server_port}"

    def next_fault(self, step, query):
        with self.lock:
            self.queries.append(query)
            return self.faults[step].pop(0) if self.faults.get(step) else None

    def all_happened(self):
        return not any(self.faults.values())

    def server_close(self):
        self.shutdown()
        super().server_close()
