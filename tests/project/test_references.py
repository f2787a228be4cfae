"""The reference pages leave out nothing public, and name nothing that is gone."""

import importlib
import inspect
import pkgutil
import re
import subprocess
from pathlib import Path

import hibana
import pytest

ROOT = Path(__file__).resolve().parents[2]
HEADERS = {
    str(path.relative_to(folder)): path
    for folder in ROOT.glob("*/include/hibana")
    for path in folder.rglob("*.hpp")
}


def page(name):
    return (ROOT / "docs" / name).read_text()


def spans(text):
    """What is in the font of code, outside blocks."""
    return re.findall(r"`([^`]+)`", re.sub(r"^```.*?^```", "", text, flags=re.M | re.S))


def words(text):
    return set(re.findall(r"\w+", " ".join(spans(text))))


def rows(text):
    """The cells of each row of a table that starts with code."""
    return [line[2:-2].split(" | ") for line in text.splitlines() if line.startswith("| `")]


def declared(header):
    """Its classes and functions outside `detail`. Formatted, these start in the first column."""
    detail = r"^namespace (\S*detail) \{.*?^\}  // namespace \1$"
    text = re.sub(detail, "", header.read_text(), flags=re.M | re.S)
    classes = re.findall(r"^class (?:\[\[\w+\]\] )?(\w+)[^;\n]*$", text, re.M)
    functions = re.findall(r"^(?!template|using|static_assert)[\w\[][^(=/\n]* (\w+)\(", text, re.M)
    return {*classes, *functions}


def test_the_cpp_reference_has_each_header():
    named = {span for span in spans(page("cpp-api.md")) if span.endswith((".hpp", "/"))}
    folders = {name for name in named if name.endswith("/")}
    assert named - folders <= set(HEADERS)
    assert all(any(header.startswith(folder) for header in HEADERS) for folder in folders)
    assert {header for header in HEADERS if not header.startswith(tuple(folders))} <= named


def test_the_cpp_reference_has_each_class_and_function_of_its_headers():
    missing, gone = {}, {}
    for first, *others in rows(page("cpp-api.md")):
        headers = [HEADERS[name] for name in spans(first)]
        told = words(" ".join(others))
        missing[first] = set().union(*map(declared, headers)) - told
        sources = " ".join(path.read_text() for path in headers)
        gone[first] = words(others[0]) - set(re.findall(r"\w+", sources))
    assert {row: names for row, names in missing.items() if names} == {}
    assert {row: names for row, names in gone.items() if names} == {}


def settings():
    """Spark's name and the default of each key."""
    found = [
        row for row in (line.split("|")[1:] for line in page("settings.md").splitlines()) if row
    ]
    cells = [[cell.strip(" `") for cell in row] for row in found if row[0].startswith(" `hibana.")]
    return {key: (spark, default) for key, spark, default, *_ in cells if not key[-1].isupper()}


def source(path):
    return (ROOT / "core" / path).read_text()


def test_the_settings_page_has_each_key(build):
    offers = subprocess.check_output([build / "bin" / "hibana", "complete", "info", "--conf", ""])
    assert set(settings()) == set(re.findall(r"^([\w.]+)=", offers.decode(), re.M))


def test_the_settings_page_has_each_of_sparks_names():
    pairs = re.findall(r'\{"(spark\.[\w.]+)",\s+"([\w.]+)"', source("src/submit/properties.cpp"))
    assert {(spark, key) for key, (spark, _) in settings().items() if spark} == set(pairs)


def test_the_settings_page_has_the_defaults_of_the_fields():
    starts = dict(re.findall(r'(\w+) = "?([^";]+)"?;', source("include/hibana/settings.hpp")))
    keys = source("src/driver/settings.cpp").split('Key{"')[1:]
    fields = [(key[: key.index('"')], re.search(r"[sS]ettings(?:::|\.)(\w+)", key)) for key in keys]
    defaults = {key: starts.get(field[1], "0") for key, field in fields if field}
    defaults = {
        key: value for key, value in defaults.items() if value != "0"
    }  # 0 is "chosen later"
    assert defaults["hibana.master"] == "local[*]"
    assert {key: re.sub(r"(?<=\d)s$", "", settings()[key][1]) for key in defaults} == defaults


def python_modules():
    """Each module of the reference, with the names in its rows."""
    modules = {}
    for module, names, *_ in rows(page("python-api.md").split("\n## ")[1]):
        modules.setdefault(module.strip("`"), []).extend(spans(names))
    return modules


def test_the_python_reference_has_each_name_that_a_module_exports():
    listed = python_modules()
    found = [info.name for info in pkgutil.walk_packages(hibana.__path__, "hibana.")]
    for name in ["hibana", *(name for name in found if "._" not in name)]:
        text = Path(importlib.util.find_spec(name).origin).read_text()
        if "\n__all__" not in text and name not in listed:
            continue
        module = importlib.import_module(name)
        assert all(hasattr(module, one) for one in listed.get(name, [])), name
        if name != "hibana.sql.functions":  # The guide lists these.
            assert set(getattr(module, "__all__", [])) <= set().union(*listed.values()), name


def test_each_python_method_and_function_of_columns_is_on_a_page():
    told = set().union(*(words(path.read_text()) for path in ROOT.glob("docs/python*.md")))
    missing = {"functions": set(importlib.import_module("hibana.sql.functions").__all__) - told}
    for module, names in python_modules().items():
        for name in names:
            kind = getattr(importlib.import_module(module), name)
            bases = kind.__mro__ if inspect.isclass(kind) else []
            ours = [vars(base) for base in bases if base.__module__.startswith("hibana")]
            methods = {key for each in ours for key in each if is_call(key, each[key])}
            missing[name] = methods - told
    assert {name: sorted(rest) for name, rest in missing.items() if rest} == {}


def is_call(name, value):
    """But for those of MLlib that only get or set one parameter."""
    public = not re.match(r"_|[gs]et[A-Z]", name)
    return public and (inspect.isroutine(value) or isinstance(value, property))


def test_the_architecture_page_has_each_folder():
    if not (ROOT / ".git").exists():
        pytest.skip("this is no clone")
    files = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    told = {span.strip("/") for span in spans(page("architecture.md"))}
    tops = {file.partition("/")[0] for file in files if "/" in file}
    inner = r"^(?:(?:core|graph|ml|python)/src|python/hibana|cli|tests|web)/([^/\n]+)/"
    assert tops | set(re.findall(inner, "\n".join(files), re.M)) <= told
