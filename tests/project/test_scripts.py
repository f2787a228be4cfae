"""scripts/run, and the set-up on machines that lack something, which stand-in tools imitate."""

import os
import shutil
import subprocess

import pytest


@pytest.fixture
def set_up(root, tmp_path):
    """Asks for the packages `here` and `absent` on a machine with only the given extra tools."""
    stand_ins = {
        "apt-get": 'echo "apt-get $*"',
        "sudo": 'echo "sudo"; exec "$@"',
        "dpkg-query": 'case "$*" in *here) echo installed;; *) exit 1;; esac',
    }

    def run(user_id, *tools, packages="here absent"):
        for name in ("dirname", "env", "grep", "realpath"):
            (tmp_path / name).symlink_to(shutil.which(name))
        for name, body in {**{t: stand_ins[t] for t in tools}, "id": f"echo {user_id}"}.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        script = f'set -euo pipefail; source "$0"; install_packages {packages}'
        done = subprocess.run(
            [shutil.which("bash"), "-c", script, root / "scripts" / "setup.sh"],
            env={"PATH": str(tmp_path)},
            capture_output=True,
            text=True,
        )
        assert done.stdout == ""
        return done.returncode, done.stderr.splitlines()

    return run


UPDATE = "apt-get update -qq"
INSTALL = "apt-get install -qq --no-install-recommends absent"


def test_root_installs_only_what_is_missing_and_says_so(set_up):
    assert set_up(0, "apt-get", "dpkg-query") == (0, ["hibana: installing absent", UPDATE, INSTALL])


def test_a_user_installs_through_sudo(set_up):
    status, said = set_up(1000, "apt-get", "dpkg-query", "sudo")
    assert (status, said[1:]) == (0, ["sudo", UPDATE, "sudo", INSTALL])


def test_a_complete_machine_needs_no_root(set_up):
    assert set_up(1000, "apt-get", "dpkg-query", packages="here") == (0, [])


def test_a_user_without_sudo_is_told_what_to_ask_for(set_up):
    status, said = set_up(1000, "apt-get", "dpkg-query")
    assert status == 1
    assert said[0].endswith("apt-get install absent")


def test_another_system_is_told_what_the_build_needs(set_up):
    status, said = set_up(1000)
    assert status == 0
    assert said[0].endswith("here absent")


@pytest.fixture
def run_script(root, tmp_path):
    if "HIBANA_BUILD" in os.environ:
        pytest.skip("scripts/run uses the release build only")
    return lambda *words: subprocess.run(
        [root / "scripts" / "run", *words], cwd=tmp_path, capture_output=True, text=True
    )


def test_with_no_arguments_run_finds_a_route_and_recommends(run_script):
    done = run_script()
    assert done.returncode == 0, done.stderr
    assert "Alder > Birch > Damson > Elm > Yew" in done.stdout
    assert [line.split()[:2] for line in done.stdout.splitlines()[-5:]] == [
        ["u1", str(rank)] for rank in range(1, 6)
    ]


def test_with_arguments_run_is_the_command(run_script, write):
    write("my links.csv", "from,to,cost\na,b,2\n")
    done = run_script("distances", "my links.csv", "--from", "a", "--directed")
    assert (done.returncode, done.stdout) == (0, "vertex,cost,previous\na,0,\nb,2,a\n")
    assert run_script("distances", "absent.csv", "--from", "a").returncode == 2
