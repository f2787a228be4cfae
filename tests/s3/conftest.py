"""Each test has a folder of its own in one bucket, and must leave no upload unfinished."""

import os
import secrets

import pytest
from stores import OnStore
from stores.proxy import running_proxy
from stores.seaweed import BUCKET, running_seaweed


class Store:
    inside = ()

    def __init__(self, server, client, home):
        self.client = client
        self.folder = f"{BUCKET}/{secrets.token_hex(4)}"
        self.environment = server.variables | {"PATH": os.environ["PATH"], "HOME": str(home)}

    def url(self, name):
        return f"s3://{self.folder}/{name}"

    def write(self, name, content):
        with self.client.open_output_stream(f"{self.folder}/{name}", compression=None) as file:
            file.write(content)

    def read(self, name):
        with self.client.open_input_file(f"{self.folder}/{name}") as file:
            return file.read()

    def names(self):
        from pyarrow.fs import FileSelector

        found = self.client.get_file_info(FileSelector(self.folder, True, recursive=True))
        return sorted(one.path.removeprefix(self.folder + "/") for one in found if one.is_file)


@pytest.fixture(scope="session")
def server(root, tmp_path_factory):
    if not os.environ.get("HIBANA_TEST_S3"):
        pytest.skip("scripts/test-s3 runs the tests that need an S3 server")
    weed = root / "build" / "seaweedfs" / "bin" / "weed"
    with running_seaweed(weed, tmp_path_factory.mktemp("s3")) as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    from pyarrow.fs import S3FileSystem

    return S3FileSystem(
        access_key=server.key,
        secret_key=server.secret,
        endpoint_override=server.variables["AWS_ENDPOINT_URL"],
        region="us-east-1",
        request_timeout=120,
        allow_delayed_open=True,
    )


@pytest.fixture
def store(server, client, tmp_path_factory):
    own = Store(server, client, tmp_path_factory.mktemp("home"))
    yield own
    assert own.folder.split("/")[1].encode() not in server.request(f"{BUCKET}?uploads=")


@pytest.fixture
def remote(hibana, store):
    return OnStore(hibana, store)


@pytest.fixture
def proxy(server, store):
    """Comes between Hibana and the store."""
    with running_proxy(server.port) as running:
        store.environment["AWS_ENDPOINT_URL"] = running.url
        yield running
