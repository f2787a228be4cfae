"""Builds and runs small programs as a user would write them."""

import os
import subprocess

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
