"""Progress on a real terminal. A job goes on until the test has seen its line."""

import os
import pty
import re
import select
import subprocess
import sys
import textwrap
from contextlib import suppress

import pytest

ERASED = "\r\x1b[K"


class Screen:
    def __init__(self, command, folder):
        self.shown = ""
        self.descriptor, device = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), device)
        environment = os.environ | {"TERM": "xterm"}
        self.process = subprocess.Popen(command, cwd=folder, env=environment, **streams)
        os.close(device)

    def wait_for(self, pattern):
        while not re.search(pattern, self.shown):
            assert select.select([self.descriptor], [], [], 120)[0], self.shown
            self.shown += os.read(self.descriptor, 1 << 16).decode()


@pytest.fixture
def screen(tmp_path, python_path):
    opened = []

    def start(*command):
        opened.append(Screen(command, tmp_path))
        return opened[-1]

    yield start
    for each in opened:
        each.process.terminate()
        each.process.wait(120)
        with suppress(OSError):
            os.close(each.descriptor)


def test_the_command_shows_iterations_with_their_rate_and_loss(screen, build, root):
    training = "--model m --implicit --rank 4 --lambda 1 --iterations 100000 --master local[1]"
    ratings = root / "datasets/samples/ratings.csv"
    shown = screen(build / "bin/hibana", "train", ratings, *training.split())
    shown.wait_for(r"\r\[[#.]{10}\] implicit ALS: iteration \d+ of 100000, [\d.]+/s.*\x1b\[K")


SCRIPT = """
    import os, threading, time
    from hibana import SparkConf, SparkContext

    def gated(x):
        while x == 1 and not os.path.exists("gate"):
            time.sleep(0.01)

    def open_the_gate_after_a_second(event, times=[]):
        times.append(event.at)
        if times[-1] - times[0] > 1:
            open("gate", "w").close()
"""


def test_python_erases_the_line_before_the_script_prints(screen, tmp_path):
    script = """
    SparkContext("local[1]").range(2, numSlices=2).foreach(gated)
    print("done")
    """
    shown = screen(sys.executable, "-c", textwrap.dedent(SCRIPT + script))
    shown.wait_for(r"\[#####\.\.\.\.\.\] foreach: 1 of 2 tasks, .* left")
    (tmp_path / "gate").touch()
    shown.wait_for("done")
    assert shown.shown.rstrip().endswith(ERASED + "done")


def test_a_vertex_program_shows_its_supersteps(screen):
    script = "from hibana import graph; graph.from_edges([(0, 1)], directed=True)"
    shown = screen(sys.executable, "-c", script + ".pregel(lambda *_: None, partitions=1)")
    shown.wait_for(r"pregel: superstep \d+, .*active 2")


@pytest.mark.parametrize(
    "script",
    [
        """
    sc = SparkContext("local[1]", conf=SparkConf().set("spark.ui.showConsoleProgress", "false"))
    with sc.subscribe(open_the_gate_after_a_second):
        sc.range(2, numSlices=2).foreach(gated)
    """,
        """
    sc = SparkContext("local[1]")
    job = threading.Thread(target=sc.range(2, numSlices=2).foreach, args=[gated])
    job.start()
    time.sleep(1.5)
    open("gate", "w").close()
    job.join()
    """,
    ],
    ids=["turned off", "in the background of a prompt"],
)
def test_python_shows_no_line(screen, script):
    shown = screen(sys.executable, "-c", textwrap.dedent(SCRIPT + script) + "print('done')")
    shown.wait_for("done")
    assert shown.shown.strip() == "done"
