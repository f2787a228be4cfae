"""A project of a user's own builds against the installed package."""

import os
import shutil
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

PROJECT = """
cmake_minimum_required(VERSION 4.4)
project(mine LANGUAGES CXX)
find_package(hibana 0.1 REQUIRED)
add_executable(mine main.cpp)
target_link_libraries(mine PRIVATE hibana::datasets hibana::graph hibana::ml)
"""

PROGRAM = r"""
#include <cstdio>
#include <hibana/datasets/generators.hpp>
#include <hibana/graph/network.hpp>
#include <hibana/hibana.hpp>
#include <hibana/ml/ml.hpp>

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& context) {
    const auto network = hibana::graph::Network::load(context, "links.csv");
    std::puts(network.route("a", "c").cost.str().c_str());
    const auto model = hibana::ml::train(hibana::ml::Ratings::load(context, "seen.csv"), "model");
    std::puts(model.recommend("u1", 1).at(0).item.str().c_str());
    const auto lines = hibana::datasets::text(context, {.size = 500});
    const auto bytes = lines.map([](const std::string& line) { return line.size() + 1; });
    bytes.save_as_parquet_file("sizes", {"bytes"});
    const auto sizes = context.parquet_file<std::size_t>("sizes", {"bytes"});
    std::printf("%zu\n", sizes.reduce(std::plus{}));
  });
}
"""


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
    (source / "CMakeLists.txt").write_text(PROJECT)
    (source / "main.cpp").write_text(PROGRAM)
    configure = ["cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}"]
    subprocess.run(configure, cwd=source, check=True)
    subprocess.run(["cmake", "--build", "out"], cwd=source, check=True)
    return source / "out" / "mine"


def test_a_program_built_on_the_package_runs(users_program, program, write):
    write("links.csv", "from,to,cost\na,b,0.1\nb,a,0.1\nb,c,0.2\nc,b,0.2\n")
    write("seen.csv", "user,item\nu1,p\nu2,p\nu2,q\n")
    assert program(users_program)().stdout == "0.3\nq\n500\n"


def test_the_command_is_installed(prefix, program):
    assert len(program(prefix / "bin" / "hibana")("generate ratings --size 3").rows) == 3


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
