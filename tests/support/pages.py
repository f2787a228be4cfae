"""Programs that serve a page, and a plain client for them."""

import http.client
import json
import re
import signal
import subprocess
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

from prometheus_client.parser import text_string_to_metric_families

TIMEOUT = 120

#: A Python program with a page, whose arguments are settings. It runs each line of its input.
DRIVER = """
import sys
from hibana import SparkConf, SparkContext

conf = SparkConf().setMaster("local[2]").set("spark.ui.enabled", "true").set("spark.ui.port", 0)
sc = SparkContext(conf=conf.setAll(word.split("=", 1) for word in sys.argv[1:]))
for line in sys.stdin:
    exec(line)
    print("done", file=sys.stderr)
"""


@dataclass
class Served:
    process: subprocess.Popen
    file: Path
    address: str

    @property
    def port(self):
        return urlsplit(self.address).port

    @property
    def token(self):
        return parse_qs(urlsplit(self.address).query)["token"][0]

    def ask(self, target, method="GET", body=None, **headers):
        """Sends no token of its own. Gives the response, with its `text`."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT)) as client:
            client.request(method, target, body, headers)
            response = client.getresponse()
            response.text = response.read().decode()
            return response

    def get(self, path, status=200, **query):
        response = self.ask(f"{path}?{urlencode({'token': self.token, **query})}")
        assert response.status == status, response.text
        return response.text

    def data(self, **query):
        return json.loads(self.get("/data.json", **query))

    def metrics(self, **query):
        """As Prometheus's own client parses them, by name and the values of the labels."""
        return {
            (sample.name.removeprefix("hibana_"), *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(self.get("/metrics", **query))
            for sample in family.samples
        }

    def state(self, **query):
        samples = self.metrics(**query).items()
        return next(key[1] for key, value in samples if key[0] == "application_state" and value)

    def await_line(self, pattern):
        return await_line(self.process, pattern)

    def do(self, line):
        """Has `DRIVER` run a line."""
        print(line, file=self.process.stdin, flush=True)
        self.await_line("^done$")

    def await_jobs(self, count, **query):
        deadline = time.monotonic() + TIMEOUT
        while self.metrics(**query)["jobs_total", "succeeded"] < count:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def stop(self, ending=signal.SIGTERM):
        self.process.send_signal(ending)
        return self.process.wait(TIMEOUT)


def await_line(process, pattern):
    passed = []
    for line in process.stderr:
        if found := re.search(pattern, line):
            return found
        passed.append(line)
    raise AssertionError("".join(passed))


@contextmanager
def serving(command, **options):
    """Runs a program until the end of the block, from when it says where its page is."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes, text=True, **options) as process:
        try:
            file = Path(await_line(process, "address is in (.*)")[1])
            yield Served(process, file, file.read_text().strip())
        finally:
            process.terminate()
            try:
                process.wait(TIMEOUT)
            finally:
                process.kill()
