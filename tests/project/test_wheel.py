"""The Python package installs into a clean environment and works outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import main_jobs
import pytest

# What every wheel may expect of a system.
RUNTIMES = (
    "ld-linux",
    "libc.",
    "libm.",
    "libdl.",
    "librt.",
    "libpthread.",
    "libgcc_s.",
    "libstdc++.",
)

long_test = pytest.mark.skipif(
    not os.environ.get("HIBANA_LONG_TESTS"), reason="builds afresh; set HIBANA_LONG_TESTS=1"
)


def run(*command, cwd):
    env = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    # Under the name that CMake finds by itself, the compiler shares its cache with the build.
    env = {"CXX": "c++", "CMAKE_CXX_COMPILER_LAUNCHER": "ccache", **env}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, input="")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(
    scope="module",
    params=["wheel", *(pytest.param(way, marks=long_test) for way in ("folder", "git"))],
)
def environment(request, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    source = {"folder": root, "git": f"git+{root.as_uri()}"}.get(request.param)
    pip = [sys.executable, "-m", "pip"]
    if source is None:
        # Without isolation the compiler's cache holds all but a few objects.
        run(*pip, "wheel", "--no-deps", "--no-build-isolation", root, cwd=folder)
        (source,) = folder.glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=folder)
    run(*pip, "--python", "env", "install", "--no-compile", source, cwd=folder)
    return folder / "env"


@pytest.fixture
def package(environment):
    (folder,) = environment.glob("lib/python*/site-packages/hibana")
    return folder


def test_each_part_of_the_package_runs(environment, master, tmp_path):
    printed = run(environment / "bin" / "python", "-c", main_jobs.PYTHON, master, cwd=tmp_path)
    assert printed == main_jobs.PYTHON_PRINTS


def test_its_libraries_do_not_displace_pythons_own(environment, tmp_path):
    versions = "import ssl, zlib; print(ssl.OPENSSL_VERSION, zlib.ZLIB_RUNTIME_VERSION)"
    python = environment / "bin" / "python"
    alone = run(python, "-c", versions, cwd=tmp_path)
    assert run(python, "-c", f"import hibana._native; {versions}", cwd=tmp_path) == alone


def test_the_command_comes_with_it(environment, main_jobs_of):
    assert main_jobs_of(environment / "bin") == main_jobs.COMMAND_PRINTS


def test_arrows_errors_reach_the_user(environment, program, write):
    write("r.parquet", b"PAR1" + bytes(range(100)) + b"\x40\0\0\0PAR1")
    assert "r.parquet" in program(environment / "bin" / "hibana")("info r.parquet", status=2).stderr


def test_the_shell_opens_the_environments_python(environment, tmp_path):
    typed = "import sys; print(sys.prefix, sc.range(5).sum())\n"
    shell = [environment / "bin" / "hibana", "shell"]
    done = subprocess.run(shell, input=typed, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == f"{environment} 10\n", done.stderr


def test_it_carries_the_libraries_that_it_needs(environment, package):
    binaries = [*package.glob("*.so"), package / "bin" / "hibana"]
    assert len(binaries) == 4
    assert list(package.glob("lib/libxlsxwriter.so.*"))
    for binary in binaries:
        for line in run("ldd", binary, cwd=package).splitlines():
            name, arrow, place = line.strip().partition(" => ")
            if arrow and not name.startswith(RUNTIMES):
                assert Path(place.rpartition(" (")[0]).resolve().is_relative_to(environment), line


def test_it_is_typed(package):
    assert (package / "py.typed").exists()
    assert "class Application" in (package / "_native" / "__init__.pyi").read_text()
