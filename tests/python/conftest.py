"""Fixtures for the tests of the Python package.

A test that takes `sc` runs twice: on threads and on executor processes.
"""

import os
import subprocess
import sys
import textwrap

import cloudpickle
import pytest
from hibana import SparkContext
from hibana.sql import SparkSession


@pytest.fixture
def sc(master, running_contexts, request):
    """The active context. Each master's is started once, and tests must not stop it."""
    cloudpickle.register_pickle_by_value(request.module)  # Workers cannot import a test's module.
    if master not in running_contexts:
        running_contexts[master] = SparkContext(master, "tests")
    SparkContext._active_spark_context = running_contexts[master]
    yield running_contexts[master]
    SparkContext._active_spark_context = None


@pytest.fixture
def spark(sc):
    """A session on `sc`, with the default settings."""
    return SparkSession(sc)


@pytest.fixture(scope="session")
def running_contexts():
    contexts = {}
    yield contexts
    for context in contexts.values():
        context.stop()


@pytest.fixture
def python_path(build, monkeypatch):
    """Lets the interpreters that a test starts import the package."""
    monkeypatch.setenv("PYTHONPATH", str(build / "python" / "site"), prepend=os.pathsep)


@pytest.fixture
def script(python_path, tmp_path):
    """Runs source text as a script in the test's folder, and checks the exit status."""

    def run(source, *arguments, status=0):
        (tmp_path / "script.py").write_text(textwrap.dedent(source))
        command = [sys.executable, "script.py", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert done.returncode == status, done.stderr
        return done

    return run
