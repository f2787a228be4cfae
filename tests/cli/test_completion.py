"""Completion, typed into real shells, and the manual page, as `man` shows it."""

import os
import pty
import re
import select
import subprocess

import pytest

# Each makes `hibana` complete, and a key that shows the line so far between two bars.
SET_UP = {
    "bash": (
        ["bash", "--norc", "-i"],
        """source <(hibana completion bash); bind -x '"\\C-t": echo "<|$READLINE_LINE|"">"'""",
    ),
    "zsh": (
        ["zsh", "--no-rcs", "-i"],
        "autoload compinit; compinit -uD; source <(hibana completion zsh); bindkey -e; "
        """show() { print -r "<|$BUFFER|"">" }; zle -N show; bindkey '^T' show""",
    ),
}

COMPLETIONS = {
    "hibana rou": "hibana route ",
    "hibana --ver": "hibana --version ",
    "hibana route g.csv a b --undi": "hibana route g.csv a b --undirected ",
    "hibana route g.csv --format js": "hibana route g.csv --format json ",
    "hibana route g.csv --format=js": "hibana route g.csv --format=json ",
    "hibana route g.csv --weight C": "hibana route g.csv --weight C",
    "hibana generate --seed 3 back": "hibana generate --seed 3 backbone ",
    "hibana route my": "hibana route my\\ links.csv ",
    "hibana route --output=my": "hibana route --output=my\\ links.csv ",
    "hibana route g.csv --k my": "hibana route g.csv --k my",
    "hibana train r.csv --model m": "hibana train r.csv --model models/",
    "hibana info --conf hibana.task.a": "hibana info --conf hibana.task.attempts=",
    "hibana info --master k8s://h:1 --tim": "hibana info --master k8s://h:1 --timings ",
}


@pytest.fixture
def shell_options(build, tmp_path, write):
    write("my links.csv", "")
    write("models/x", "")
    env = {"PATH": f"{build / 'bin'}:{os.defpath}", "HOME": str(tmp_path), "TERM": "dumb"}
    return {"cwd": tmp_path, "env": env}


@pytest.fixture
def printed(shell_options):
    return lambda *words: subprocess.check_output(words, text=True, **shell_options)


@pytest.mark.parametrize("shell", SET_UP)
def test_tab_completes_commands_flags_values_and_paths(shell, shell_options):
    command, set_up = SET_UP[shell]
    screen, device = pty.openpty()

    def type_in(keys):
        os.write(screen, keys.encode())
        shown = ""
        while not (line := re.search(r"<\|([^|]*)\|>", shown)):
            assert select.select([screen], [], [], 120)[0], shown
            shown += os.read(screen, 1 << 16).decode()
        return line[1]

    streams = dict.fromkeys(["stdin", "stdout", "stderr"], device)
    with subprocess.Popen(["setsid", "--ctty", *command], **streams, **shell_options) as process:
        try:
            type_in(f'{set_up}; echo "<|ready|"">"\n')
            got = {typed: type_in(f"\x05\x15{typed}\t\x14") for typed in COMPLETIONS}
        finally:
            process.kill()
            os.close(screen)
            os.close(device)
    assert got == COMPLETIONS


def test_fish_offers_the_same(printed):
    script = "hibana completion fish | source; for line in $argv; complete -C $line; echo .; end"
    answers = printed("fish", "--no-config", "-c", script, *COMPLETIONS).split(".\n")
    for (typed, whole), answer in zip(COMPLETIONS.items(), answers[:-1], strict=True):
        word = whole[typed.rindex(" ") + 1 :].replace("\\", "").strip()
        offers = [line.partition("\t")[0] for line in answer.splitlines()]
        assert offers[:1] == ([] if typed == whole else [word]), typed


def test_completion_and_the_manual_have_each_flag_of_each_help(printed, tmp_path):
    (tmp_path / "hibana.1").write_text(printed("hibana", "manual"))
    page = printed("env", "MANWIDTH=500", "man", "-l", "hibana.1")
    sections = dict(re.findall(r"^   (\w+)\n(.*?)(?=^ {0,3}\w)", page, re.M | re.S))
    commands = re.findall(r"^  (\w+)  ", printed("hibana", "--help"), re.M)
    assert re.findall(r"^(\w+)\t", printed("hibana", "complete", ""), re.M) == commands
    for command in commands:
        help_text = printed("hibana", command, "--help")
        flags = set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", help_text, re.M))
        offers = printed("hibana", "complete", command, "--")
        assert set(re.findall(r"^(\S+)\t", offers, re.M)) == flags
        assert flags - {"--help"} <= set(re.findall(r"--[\w-]+", sections[command]))
        assert help_text.splitlines()[-1].strip() in sections[command]


def test_groff_finds_no_fault_in_the_manual(printed):
    page = printed("hibana", "manual")
    check = ["groff", "-man", "-Tutf8", "-ww", "-z"]
    done = subprocess.run(check, input=page, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
