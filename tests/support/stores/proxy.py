"""An HTTP proxy on loopback that notes each request, and spoils those that a test picks."""

import http.client
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: object

    @property
    def writes(self):
        return self.method not in ("GET", "HEAD")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        request = Request(self.command, self.path, self.headers)
        body = self.read_body()
        with self.server.lock:
            self.server.requests.append(request)
            fault = self.server.fault(request)
        if fault == "drop":
            self.close_connection = True
        elif fault == "busy":
            self.reply(503, {}, b"<Error><Code>SlowDown</Code><Message>Busy</Message></Error>")
        else:
            status, headers, answer = self.forward(body)
            self.close_connection = fault == "cut"
            if fault != "cut" or answer:
                self.reply(status, headers, answer, len(answer) // 2 if fault == "cut" else None)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay  # noqa: N815

    def read_body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:size])
        self.rfile.readline()
        return b"".join(chunks)

    def forward(self, body):
        """The header `Host` stays as it was, since it is signed."""
        own = ("expect", "transfer-encoding", "connection")
        upstream = http.client.HTTPConnection("127.0.0.1", self.server.upstream, timeout=120)
        headers = {name: value for name, value in self.headers.items() if name.lower() not in own}
        upstream.request(self.command, self.path, body, headers)
        with upstream.getresponse() as response:
            answer = response.read()
        upstream.close()
        kept = {name: value for name, value in response.getheaders() if name.lower() not in own}
        return response.status, kept, answer

    def reply(self, status, headers, body, cut_at=None):
        self.send_response_only(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body[:cut_at])

    def handle(self):
        with suppress(OSError, ValueError):  # The client was killed.
            super().handle()


@contextmanager
def running_proxy(upstream, tls=None):
    """Set `fault` to a function of a `Request`. It gives None to let that pass, or else:

    "busy"  status 503
    "drop"  no answer, and the request is not passed on
    "cut"   half an answer
    """
    proxy = ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
    proxy.request_queue_size = 128
    proxy.server_bind()
    proxy.server_activate()
    if tls:
        proxy.socket = tls.wrap_socket(proxy.socket, server_side=True)
    proxy.upstream, proxy.requests, proxy.lock = upstream, [], threading.Lock()
    proxy.fault = lambda request: None
    proxy.url = f"http{'s' if tls else ''}://127.0.0.1:{proxy.server_port}"
    threading.Thread(target=proxy.serve_forever, args=[0.02]).start()
    try:
        yield proxy
    finally:
        proxy.shutdown()
        proxy.server_close()
