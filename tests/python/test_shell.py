"""`hibana shell`, with lines piped in and on a terminal."""

import os
import pty
import select
import subprocess

import pytest


@pytest.fixture
def shell(build, tmp_path):
    def run(typed, *flags, **variables):
        return subprocess.run(
            [build / "bin" / "hibana", "shell", *flags],
            input=typed,
            cwd=tmp_path,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=120,
        )

    return run


def test_what_is_defined_at_the_prompt_runs_in_tasks(shell, master):
    typed = """
class Point:
    def __init__(self, x): self.x = x

def double(point): return Point(2 * point.x)

[point.x for point in sc.range(3).map(Point).map(double).collect()]
spark.createDataFrame([(1,), (2,)], ["n"]).count()
spark.sparkContext is sc
"""
    done = shell(typed, "--master", master)
    assert (done.returncode, done.stdout) == (0, "[0, 2, 4]\n2\nTrue\n"), done.stderr


def test_executor_flags_start_executor_processes(shell):
    flags = ["--num-executors", "3", "--executor-cores", "1", "--executor-memory", "512m"]
    done = shell("sc.master, sc.defaultParallelism\n", *flags)
    assert done.stdout == "('local-cluster[3,1,512]', 3)\n", done.stderr


def test_a_flag_overrides_a_setting_and_files_reach_the_tasks(shell, write):
    write("code/mine.py", "def triple(x): return 3 * x")
    typed = "import mine\nsc.appName, sc.range(3).map(mine.triple).sum()\n"
    flags = ["--name", "class", "--conf", "spark.app.name=other", "--py-files", "code/mine.py"]
    assert shell(typed, *flags).stdout == "('class', 9)\n"


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--master", "loco"], "loco"),
        (["--conf", "word"], "KEY=VALUE"),
        (["--format"], "--format"),
        (["--master", "local[2]", "--num-executors", "2"], "--master"),
    ],
)
def test_bad_flags_open_no_prompt(shell, flags, says):
    done = shell("print('open')\n", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert says in done.stderr


def test_a_missing_python_is_named(shell):
    done = shell("", HIBANA_PYTHON="no-such-python")
    assert done.returncode == 1
    assert "no-such-python" in done.stderr


def test_ctrl_c_on_a_terminal_cancels_the_job_and_keeps_the_shell(build, master, tmp_path):
    screen, device = pty.openpty()
    process = subprocess.Popen(
        ["setsid", "--ctty", build / "bin" / "hibana", "shell", "--master", master],
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm", "PYTHON_HISTORY": str(tmp_path / "history")},
        stdin=device,
        stdout=device,
        stderr=device,
    )
    os.close(device)

    def type_until(keys, *answers):
        os.write(screen, keys)
        shown = b""
        for answer in answers:
            while answer not in shown:
                assert select.select([screen], [], [], 60)[0], shown
                shown += os.read(screen, 1 << 16)
            shown = shown.partition(answer)[2]

    try:
        type_until(b"", b">>>")
        stuck = b"lambda x: print(x + 4242, flush=True) or __import__('time').sleep(600)"
        type_until(b"sc.range(1, 2).map(" + stuck + b").count()\r", b"4243")
        type_until(b"\x03", b"KeyboardInterrupt", b">>>")
        type_until(b"sc.range(101).map(lambda x: x).sum()\r", b"5050", b">>>")
        os.write(screen, b"\x04")
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(screen)
