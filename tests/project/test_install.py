"""What `cmake --install` gives works outside the checkout, for the command and for a project."""

import os
import shutil
import subprocess

import main_jobs
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    """Moved after the install, which must therefore hold no path of its own."""
    if "HIBANA_BUILD" in os.environ:
        pytest.skip("another build may need flags that a user's project lacks")
    folder = tmp_path_factory.mktemp("install")
    subprocess.run(["cmake", "--install", build, "--prefix", folder / "first"], check=True)
    return shutil.move(folder / "first", folder / "moved")


@pytest.fixture(scope="module")
def users_program(prefix, tmp_path_factory):
    source = tmp_path_factory.mktemp("project")
    main_jobs.write_project(source)
    configure = ["cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}"]
    subprocess.run(configure, cwd=source, check=True)
    subprocess.run(["cmake", "--build", "out"], cwd=source, check=True)
    return source / "out" / "mine"


def test_a_program_built_on_the_package_runs(users_program, program):
    assert program(users_program)().stdout == main_jobs.CPP_PRINTS


def test_the_installed_command_runs_the_main_jobs(prefix, main_jobs_of):
    assert main_jobs_of(prefix / "bin") == main_jobs.COMMAND_PRINTS


def test_man_finds_the_page_of_the_installed_command(prefix):
    env = {"PATH": f"{prefix / 'bin'}:/usr/bin"}
    shown = subprocess.check_output(["man", "hibana"], env=env, text=True)
    assert "hibana route GRAPH START END" in shown


@pytest.mark.parametrize(
    ("shell", "path"),
    [
        ("bash", "bash-completion/completions/hibana"),
        ("zsh", "zsh/site-functions/_hibana"),
        ("zsh", "zsh/vendor-completions/_hibana"),
        ("fish", "fish/vendor_completions.d/hibana.fish"),
    ],
)
def test_completion_is_installed_where_the_shell_looks(prefix, shell, path):
    printed = subprocess.check_output([prefix / "bin" / "hibana", "completion", shell])
    assert (prefix / "share" / path).read_bytes() == printed


def test_the_command_finds_the_parquet_module_or_says_how_to_get_it(prefix, program, tmp_path):
    pq.write_table(pa.table({"user": ["a"], "item": ["b"]}), tmp_path / "r.parquet")
    command = prefix / "bin" / "hibana"
    assert "format,Parquet" in program(command)("info r.parquet").stdout
    alone = program(shutil.copy(command, tmp_path))
    assert "-DHIBANA_PARQUET=ON" in alone("train r.parquet --model m", status=2).stderr


def test_the_built_command_loads_no_library_from_the_working_folder(hibana, write):
    write("libc.so.6", "not a library")
    assert len(hibana("generate ratings --size 3").rows) == 3


def test_the_package_names_no_path_of_the_checkout(prefix, root):
    files = list(prefix.rglob("*.cmake"))
    assert files
    assert [path for path in files if str(root) in path.read_text()] == []
