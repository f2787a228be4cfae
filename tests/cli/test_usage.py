"""The command line, the flags that every command takes, and exit statuses."""

import json
import re
import subprocess

import pytest


@pytest.fixture
def bare(build):
    """The command with no flags added."""
    return lambda *words: subprocess.run(
        [build / "bin" / "hibana", *words], capture_output=True, text=True, timeout=60
    )


def test_the_version_is_the_changelogs_newest(bare, root):
    newest = re.search(r"^## (\S+)", (root / "CHANGELOG.md").read_text(), re.M)[1]
    assert bare("--version").stdout == f"hibana {newest}\n"


def test_every_help_ends_with_an_example_and_is_in_the_manual(bare, root):
    manual = (root / "docs" / "command.md").read_text()
    listing = bare("--help").stdout.split("Commands:")[1].split("Example:")[0]
    commands = re.findall(r"^  (\w+)", listing, re.M)
    assert "generate" in commands
    for command in commands:
        done = bare(command, "--help")
        assert done.returncode == 0
        assert done.stdout.splitlines()[-1].startswith(f"  hibana {command} ")
        assert f"`{command} " in manual


@pytest.mark.parametrize("words", [[], ["rout"], ["--master", "local[2]"]])
def test_a_line_with_no_command_lists_the_commands(bare, words):
    done = bare(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert "generate" in done.stderr


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("generate", "KIND is required"),
        ("generate lake", '"lake" is not one of road|social'),
        ("generate road --sise 9", "--sise"),
        ("generate road extra", "extra"),
        ("generate road --size", "--size"),
        ("generate road --size ten", '--size: "ten" is not a whole number'),
        ("generate road --size -5", '--size: "-5" is not a whole number'),
        ("generate road --size 1.5", '--size: "1.5" is not a whole number'),
        ("generate road --size 99999999999999999999", "is not a whole number"),
        ("generate road --seed 1 --seed 2", "--seed"),
        ("generate road --format xml", '"xml" is not one of table|csv|json'),
        ("generate road --output r.pdf", "r.pdf"),
        ("generate road --output nowhere/r.csv", "nowhere"),
        ("generate road --master loco", "loco"),
        ("generate road --partitions many", "many"),
        ("generate road --conf hibana.partition=2", "hibana.partitions"),
        ("generate road --conf hibana.partitions", "KEY=VALUE"),
    ],
)
def test_bad_usage_is_named_and_writes_nothing(hibana, tmp_path, line, says):
    output = hibana(line, status=2)
    assert says in output.stderr
    assert output.stdout == ""
    assert list(tmp_path.iterdir()) == []


def test_a_leading_zero_does_not_make_a_number_octal(hibana):
    assert len(hibana("generate ratings --size 010").rows) == 10


def test_timings_are_the_last_line_of_standard_error(hibana, write):
    write("g.txt", "a b\nb c\n")
    output = hibana("distances g.txt --from a --directed --timings")
    *notices, last = output.stderr.splitlines()
    assert notices
    seconds = json.loads(last)
    assert list(seconds) == ["read", "build", "compute", "write"]
    assert all(value > 0 for value in seconds.values())
