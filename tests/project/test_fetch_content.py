"""A project of a user's own fetches the last commit with git, and builds it as a part of itself."""

import json
import os
import subprocess
import sys

import main_jobs
import pytest

FETCH = """
include(FetchContent)
FetchContent_Declare(hibana GIT_REPOSITORY {url} GIT_TAG {commit} EXCLUDE_FROM_ALL)
FetchContent_MakeAvailable(hibana)
"""

long_test = pytest.mark.skipif(
    not os.environ.get("HIBANA_LONG_TESTS"), reason="builds afresh; set HIBANA_LONG_TESTS=1"
)


@pytest.fixture(scope="module")
def configured(root, tmp_path_factory):
    if not (root / ".git").exists():
        pytest.skip("this is no clone")
    source = tmp_path_factory.mktemp("fetching")
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=root, text=True).strip()
    main_jobs.write_project(source, FETCH.format(url=root.as_uri(), commit=commit))
    options = ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DHIBANA_PARQUET=ON"]
    options += [f"-DPython_EXECUTABLE={sys.executable}"]
    subprocess.run(["cmake", "-G", "Ninja", "-B", "out", *options], cwd=source, check=True)
    return source / "out"


@pytest.fixture(scope="module")
def flags(configured):
    """Those of each source."""
    entries = json.loads((configured / "compile_commands.json").read_text())
    return {entry["file"]: entry["command"].split() for entry in entries}


def test_hibana_is_optimised_in_a_project_with_no_build_type(flags):
    fetched = [words for source, words in flags.items() if "/hibana-src/" in source]
    assert fetched
    assert all("-O3" in words for words in fetched)


def test_the_project_keeps_its_own_flags_and_gets_no_tests(configured, flags):
    assert not {"-O3", "-Wall"} & set(flags[str(configured.parent / "main.cpp")])
    assert not [source for source in flags if "/hibana-src/tests/" in source]
    assert not (configured / "CPackConfig.cmake").exists()


@long_test
def test_the_projects_program_runs(configured, program):
    subprocess.run(["cmake", "--build", configured], check=True)
    assert program(configured / "mine")().stdout == main_jobs.CPP_PRINTS
