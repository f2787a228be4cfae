"""Builds and runs small programs as a user would write them."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

PRELUDE = """
#include <hibana/hibana.hpp>
#include <string_view>
long twice(long x) { return 2 * x; }
auto job(hibana::Dataset<long> numbers, long k) {
"""


@pytest.fixture
def check_syntax(root):
    def check(body):
        command = [os.environ.get("CXX", "g++"), "-std=c++23", "-fsyntax-only", "-xc++", "-"]
        source = f"{PRELUDE} return {body}; }}"
        include = f"-I{root / 'core' / 'include'}"
        return subprocess.run([*command, include], input=source, capture_output=True, text=True)

    return check


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("numbers.map([k](long x) { return x * k; })", "capture nothing and pass its state"),
        ("numbers.map(twice)", "hibana::fn<name> for a named function"),
        ("numbers.map([](long x, const long* k) { return x * *k; }, &k)", "Pass the value itself"),
        ('numbers.map([](long) { return std::string_view("a"); }).collect()', "owns its elements"),
    ],
    ids=["capture", "function", "pointer", "view"],
)
def test_what_cannot_travel_is_a_compile_error_with_advice(check_syntax, body, advice):
    done = check_syntax(body)
    assert done.returncode != 0
    assert advice in next(line for line in done.stderr.splitlines() if "error" in line)


def test_the_advised_forms_compile(check_syntax):
    done = check_syntax("numbers.map(hibana::fn<twice>).map(std::multiplies{}, k).collect()")
    assert done.returncode == 0, done.stderr


def running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT], ids=lambda s: s.name)
def test_executors_and_checkpoints_go_when_the_driver_is_killed(build, root, tmp_path, ending):
    endless = ["pagerank", root / "datasets/samples/roads.csv", "--iterations", "2000000000"]
    settings = [f"hibana.checkpoint.dir={tmp_path}", "hibana.checkpoint.interval=1ms"]
    command = [build / "bin" / "hibana", *endless, "--master", "local-cluster[2,1,512]"]
    with subprocess.Popen([*command, *(f"--conf={setting}" for setting in settings)]) as driver:
        try:
            wait_until(lambda: any(tmp_path.iterdir()))
            executors = Path(f"/proc/{driver.pid}/task/{driver.pid}/children").read_text().split()
            driver.send_signal(ending)
            wait_until(lambda: not any(map(running, [driver.pid, *executors])))
        finally:
            driver.kill()
    assert len(executors) == 2
    assert not any(tmp_path.iterdir())
