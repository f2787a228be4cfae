"""A real HDFS with two name nodes. A test that takes `hdfs` runs on its network, with its files."""

import itertools
import os

import pytest
from hadoop import running_hadoop
from hadoop.relay import Relay

numbers = itertools.count()


class Store:
    """As the package `stores` describes, through Hadoop's own client."""

    inside = ()

    def __init__(self, hadoop):
        self.hadoop, self.environment = hadoop, dict(os.environ)
        self.folder = f"/store-{next(numbers)}/"
        self.copy = hadoop.folder / "copy"
        hadoop.dfs("-mkdir", self.folder)

    def url(self, name):
        return f"hdfs://lake{self.folder}{name}"

    def write(self, name, content):
        self.copy.write_bytes(content)
        self.hadoop.dfs("-mkdir", "-p", self.url(name).rpartition("/")[0])
        self.hadoop.dfs("-put", "-d", "-f", self.copy, self.url(name))

    def read(self, name):
        self.hadoop.dfs("-get", "-f", self.url(name), self.copy)
        return self.copy.read_bytes()

    def names(self):
        self.hadoop.tell("dfs", "-ls", "-R", self.folder)  # It fails if a folder goes meanwhile.
        lines = (self.hadoop.folder / "reply").read_text().splitlines()
        return sorted(line.split(self.folder, 1)[1] for line in lines if line.startswith("-"))


@pytest.fixture(scope="session")
def shared_hadoop(tmp_path_factory):
    if not os.environ.get("HIBANA_TEST_HDFS"):
        pytest.skip("scripts/test-hdfs fetches Hadoop and runs these")
    with running_hadoop(tmp_path_factory.mktemp("hadoop")) as hadoop:
        yield hadoop


@pytest.fixture
def hdfs(shared_hadoop, monkeypatch):
    for name in ("YARN_CONF_DIR", "HADOOP_HOME", "HADOOP_USER_NAME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HADOOP_CONF_DIR", str(shared_hadoop.configuration))
    with shared_hadoop.network():
        yield shared_hadoop


@pytest.fixture
def folder(hdfs):
    """The path of an empty folder in HDFS. No staged file may be left in it."""
    path = f"/test-{next(numbers)}"
    hdfs.dfs("-mkdir", path)
    yield path
    assert ".hibana-" not in hdfs.dfs("-ls", "-R", path)


@pytest.fixture
def url(folder):
    return f"hdfs://lake{folder}"


@pytest.fixture
def store(hdfs):
    return Store(hdfs)


@pytest.fixture
def relay(hdfs):
    with Relay() as running:
        yield running
