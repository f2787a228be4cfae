"""For a suite whose cluster is `Hosts` with a method `boot`.

Its conftest imports these, and gives that class as the session's fixture `kind_of_cluster`.
"""

from contextlib import contextmanager

import pytest


@contextmanager
def booted(kind, tmp_path_factory, build):
    with kind(tmp_path_factory.mktemp("hosts"), build) as hosts:
        hosts.boot()
        yield hosts


@pytest.fixture(scope="session")
def shared_cluster(kind_of_cluster, tmp_path_factory, build):
    with booted(kind_of_cluster, tmp_path_factory, build) as hosts:
        yield hosts


@pytest.fixture
def cluster(shared_cluster, tmp_path):
    with shared_cluster.one_test(tmp_path):
        yield shared_cluster


@pytest.fixture
def own_cluster(kind_of_cluster, tmp_path_factory, build, tmp_path):
    """One that the test may break."""
    with booted(kind_of_cluster, tmp_path_factory, build) as hosts, hosts.one_test(tmp_path):
        yield hosts
