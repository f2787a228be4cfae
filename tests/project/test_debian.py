"""The Debian packages, unpacked. tests/clean_root installs them on a bare system."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import main_jobs
import pytest


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def packages(build, tmp_path_factory):
    if "HIBANA_BUILD" in os.environ or not shutil.which("dpkg-shlibdeps"):
        pytest.skip("this needs the release build, and Debian's dpkg-dev")
    folder = tmp_path_factory.mktemp("packages")
    output("cpack", "-B", folder, "-D", "CPACK_DEBIAN_COMPRESSION_LEVEL=1", cwd=build)
    return {path.name.partition("_")[0]: path for path in folder.glob("*.deb")}


@pytest.fixture(scope="module")
def usr(packages):
    folder = packages["hibana"].parent / "unpacked"
    output("dpkg-deb", "--extract", packages["hibana"], folder)
    return folder / "usr"


def depends(package):
    return set(re.findall(r"(?:^|[,|] )([^ ,\n]+)", output("dpkg-deb", "-f", package, "Depends")))


def test_the_packaged_command_runs_the_main_jobs(usr, main_jobs_of):
    assert main_jobs_of(usr / "bin") == main_jobs.COMMAND_PRINTS


def test_each_library_is_in_the_package_or_in_one_that_it_depends_on(packages, usr):
    found = dict(re.findall(r"(\S+) => (\S+)", output("ldd", usr / "bin" / "hibana")))
    linked = re.findall(r"NEEDED +(lib\S+)", output("objdump", "-p", usr / "bin" / "hibana"))
    outside = [found[name] for name in linked if not Path(found[name]).is_relative_to(usr)]
    assert all(path.startswith(("/lib", "/usr/lib")) for path in outside), outside
    owners = output("dpkg-query", "--search", *(f"*/{Path(path).name}" for path in outside))
    wanted = re.findall(r"^([^:]+):.* /(?:usr/)?lib/\w+-linux-gnu/", owners, re.M)
    assert len(wanted) >= len(outside)
    assert set(wanted) <= depends(packages["hibana"])


def test_it_depends_on_the_libraries_that_are_loaded_on_demand(packages, root):
    named = output("grep", "-rhoP", r'"\Klib\w+(?=\.so\.)', "core/src", "cli", cwd=root).split()
    assert "libcurl" in named
    for name in named:
        assert any(package.startswith(name) for package in depends(packages["hibana"])), name


def test_only_the_library_brings_headers_and_their_packages(packages, usr):
    assert not (usr / "include").exists()
    assert not [name for name in depends(packages["hibana"]) if name.endswith("-dev")]
    listing = output("dpkg-deb", "--contents", packages["libhibana-dev"])
    assert "./usr/include/hibana/hibana.hpp" in listing
    assert "hibana" in depends(packages["libhibana-dev"])
