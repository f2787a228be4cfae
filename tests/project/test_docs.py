"""Runs the examples in README.md and docs/.

- A `cpp` block with a `main` is a file of examples/, with or without its opening comment.
- In a `console` block, each `$` line is run on a terminal and must show what follows it, in which
  `...` stands for any text. It must succeed, unless what follows it is an error.
- In an `sh` block, each line that runs a built program must succeed.
- `python` blocks run in order as one script, and `pycon` blocks among them as doctests.

The blocks of a page share a folder that looks like the top of a built checkout.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("datasets/*.md"), *ROOT.glob("docs/**/*.md")])


def name_of(page):
    return str(page.relative_to(ROOT).with_suffix("")).removeprefix("docs/")


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.M | re.S)


def commands(page):
    """Each command with the output that the page shows for it, if any."""
    for language, block in blocks(page):
        text = block.replace("\\\n", "")
        if language == "console":
            yield from re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M)
        elif language == "sh":
            for line in re.findall(r"^(?:hibana |scripts/run|build/release/).*", text, re.M):
                yield line, None


def programs(page):
    return [text for language, text in blocks(page) if language == "cpp" and "int main(" in text]


def script(page):
    lines = []
    for language, block in blocks(page):
        if language == "python":
            lines.append(block)
        elif language == "pycon":
            lines.append(f"check_transcript({block!r})\n")
    return "".join(lines)


TRANSCRIPTS = """
def check_transcript(text):
    import doctest
    test = doctest.DocTestParser().get_doctest(text, {}, "the page", None, 0)
    test.globs = globals()
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert not doctest.DocTestRunner(optionflags=flags).run(test, clear_globs=False).failed
"""


@pytest.fixture
def checkout(build, tmp_path):
    for name in ("datasets", "docs", "examples", "scripts", "LICENSE", "README.md"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "release").symlink_to(build)
    return tmp_path


def matches(shown, output):
    pattern = ".*".join(re.escape(part) for part in shown.strip().split("..."))
    return re.fullmatch(pattern, output.strip(), re.S) is not None


@pytest.mark.parametrize("page", [p for p in PAGES if programs(p)], ids=lambda page: page.name)
def test_whole_programs_are_files_of_examples(page):
    sources = [path.read_text() for path in ROOT.glob("examples/*.cpp")]
    sources += [re.sub(r"\A(//.*\n)+\n?", "", source) for source in sources]
    for program in programs(page):
        assert program in sources


@pytest.mark.parametrize("page", [p for p in PAGES if any(commands(p))], ids=name_of)
def test_commands_show_what_the_page_says(page, build, terminal, checkout):
    env = {**os.environ, "PATH": f"{build / 'bin'}:{os.environ['PATH']}"}
    env["XDG_STATE_HOME"] = str(checkout / "state")
    for command, shown in commands(page):
        status, output = terminal(["bash", "-o", "pipefail", "-c", command], env)
        assert shown is None or matches(shown, output), f"$ {command}\n{output}"
        assert (status != 0) == ("error: " in (shown or "")), f"$ {command}\n{output}"


@pytest.mark.parametrize("page", [p for p in PAGES if script(p)], ids=lambda page: page.stem)
def test_python_shows_what_the_page_says(page, build, checkout):
    (checkout / "page.py").write_text(TRANSCRIPTS + script(page))
    python = build / "bin" / "hibana-python"
    done = subprocess.run(
        [python, "page.py"], cwd=checkout, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    prose = re.sub(r"(`+).*?\1", "", page.read_text(), flags=re.S)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", prose):
        assert (page.parent / target).exists(), target
