"""The API server, as its administrator."""

import http.client
import json
import ssl


class RefusedError(Exception):
    def __init__(self, status, text):
        super().__init__(f"{status}: {text}")
        self.status = status


class Api:
    def __init__(self, folder):
        """`folder` is that of tests/kubernetes/service.sh."""
        self.folder = folder
        self.address = (folder / "address").read_text().strip()
        self.token = (folder / "admin.token").read_text().strip()
        self.tls = ssl.create_default_context(cafile=folder / "ca.crt")

    def open(self, method, path, body=None):
        kind = "merge-patch+json" if method == "PATCH" else "json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": f"application/{kind}"}
        connection = http.client.HTTPSConnection(self.address, context=self.tls)
        connection.request(
            method, path, body and json.dumps(body), headers | {"Connection": "close"}
        )
        response = connection.getresponse()
        if response.status >= 300:
            raise RefusedError(response.status, response.read().decode())
        return response

    def __call__(self, method, path, body=None):
        with self.open(method, path, body) as response:
            return json.load(response)

    def watch(self, path):
        """Gives the kind and the object of each change."""
        for line in self.open("GET", f"{path}&resourceVersion=0&watch=true&timeoutSeconds=86400"):
            event = json.loads(line)
            yield event["type"], event["object"]
