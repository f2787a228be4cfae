"""The README's two commands, with only GCC, CMake and Python at hand. This builds everything."""

import subprocess

import pytest


@pytest.fixture(scope="module")
def checkout(system, root, tmp_path_factory):
    """Runs a command in a clone of the last commit."""
    system.add_gcc_and_cmake()
    system.add_python()
    assert system.run("for tool in git java make mvn node; do command -v $tool || :; done") == ""
    clone = tmp_path_factory.mktemp("clone") / "hibana"
    subprocess.run(["git", "clone", "--quiet", "--no-hardlinks", root, clone], check=True)
    system.give(clone)
    return lambda command: system.run(f"cd hibana; {command}")


def test_run_finds_a_route_and_recommends(checkout):
    shown = checkout("scripts/run")
    assert "Alder > Birch > Damson > Elm > Yew" in shown
    assert shown.splitlines()[-1].split()[:2] == ["u1", "5"]


def test_the_suite_passes(checkout):
    assert "100% tests passed" in checkout("scripts/test")
