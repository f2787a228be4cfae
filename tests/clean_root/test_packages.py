"""This build's Debian packages, on a system that has no compiler until it needs one."""

import subprocess

import main_jobs
import pytest

INSTALL = "sudo DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends"


@pytest.fixture(scope="module")
def installed(system, build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    subprocess.run(["cpack", "-B", folder], cwd=build, check=True)
    system.give(*folder.glob("*.deb"))
    system.run(f"sudo apt-get update -qq; {INSTALL} ./hibana_*.deb")
    return system


def test_the_command_runs_the_main_jobs(installed, master):
    assert installed.run(main_jobs.COMMAND, master) == main_jobs.COMMAND_PRINTS


def test_every_module_finds_its_libraries(installed):
    listing = installed.run("LD_PRELOAD=libcurl.so.4 ldd /usr/lib/hibana/libhibana_*.so 2>&1")
    assert "libcurl.so.4 => /" in listing
    assert "=> not found" not in listing


def test_man_and_bash_find_their_files(installed):
    installed.run(f"{INSTALL} bash-completion man-db")
    assert "hibana route GRAPH START END" in installed.run("man hibana")
    load = ". /usr/share/bash-completion/bash_completion; _completion_loader hibana"
    assert "-F _hibana" in installed.run(f"bash -c '{load}; complete -p hibana'")


@pytest.fixture(scope="module")
def users_program(installed):
    installed.add_gcc_and_cmake()
    main_jobs.write_project(installed.home)
    installed.run(f"{INSTALL} ./libhibana-dev_*.deb ninja-build")
    installed.run("cmake -G Ninja -B out; cmake --build out")
    return "/home/user/out/mine"


def test_a_program_built_on_the_library_runs(installed, users_program, master):
    printed = installed.run(f'cd "$(mktemp -d)"; {users_program} --master "$1"', master)
    assert printed == main_jobs.CPP_PRINTS
