"""A wheel of this machine's, on a system that has only Python."""

import os
import subprocess
import sys

import main_jobs
import pytest


@pytest.fixture(scope="module")
def installed(system, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", root]
    env = {"CXX": "c++", "CMAKE_CXX_COMPILER_LAUNCHER": "ccache", **os.environ}
    subprocess.run(pip, cwd=folder, env=env, check=True)
    system.add_python()
    system.give(*folder.glob("*.whl"))
    system.run("python3.15 -m venv env; env/bin/pip install --quiet --no-compile ./*.whl")
    return lambda script, *words: system.run(f". env/bin/activate; {script}", *words)


def test_python_runs_the_main_jobs(installed, master):
    assert installed('python -c "$@"', main_jobs.PYTHON, master) == main_jobs.PYTHON_PRINTS


def test_the_command_runs_the_main_jobs(installed, master):
    assert installed(main_jobs.COMMAND, master) == main_jobs.COMMAND_PRINTS
