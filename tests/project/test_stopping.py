"""What is left when a program is stopped."""

import os
import resource
import signal
import subprocess

import pytest

ENDINGS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
EXECUTORS = "local-cluster[2,1,512]"


@pytest.fixture
def counting(program, master, build, write):
    """The command for a word count that takes far longer than a test."""
    write("in/text", " ".join(map(str, range(1_000_000))).replace("0 ", "0\n"))
    small = ["--master", master.replace("2048", "32"), "--conf=hibana.executor.memory=32m"]
    return program(build / "bin" / "word_count").command(
        ",".join(["in/text"] * 2000), "out", *small
    )


@pytest.fixture
def ranking(build, root):
    endless = ["pagerank", root / "datasets/samples/roads.csv", "--iterations", "2000000000"]
    often = "--conf=hibana.checkpoint.interval=1ms"
    return [build / "bin" / "hibana", *endless, "--master", EXECUTORS, often]


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("ending", ENDINGS, ids=lambda s: s.name)
def test_a_signal_stops_any_program_and_leaves_nothing(start, counting, master, tmp_path, ending):
    running = start(counting)
    running.wait_until(lambda: any(tmp_path.glob(".hibana-*")) and running.has_spilled())
    assert len(running.executors()) == (2 if "cluster" in master else 0)
    running.stop(ending)
    assert names_in(tmp_path) == ["in"]
    assert names_in(running.temporary) == []


def test_an_ignored_signal_stays_ignored(start, counting, tmp_path):
    running = start(["nohup", *counting])
    running.wait_until(lambda: any(tmp_path.glob(".hibana-*")))
    running.driver.send_signal(signal.SIGHUP)
    with pytest.raises(subprocess.TimeoutExpired):
        running.driver.wait(0.2)
    running.stop(signal.SIGTERM)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT], ids=lambda s: s.name)
@pytest.mark.parametrize("frozen", [0, 1])
def test_executors_and_temporary_checkpoints_go_with_the_driver(start, ranking, ending, frozen):
    running = start(ranking)
    running.wait_until(lambda: any(running.temporary.iterdir()))
    assert len(running.executors()) == 2
    for executor in running.executors()[:frozen]:
        os.kill(executor, signal.SIGSTOP)
    running.stop(ending)
    assert names_in(running.temporary) == []


def test_temporary_checkpoints_go_when_every_process_is_terminated_at_once(start, ranking):
    running = start(ranking)
    running.wait_until(lambda: any(running.temporary.iterdir()))
    for executor in running.executors():
        os.kill(executor, signal.SIGTERM)
    running.stop(signal.SIGTERM)
    assert names_in(running.temporary) == []


def test_a_file_size_limit_is_an_error_and_no_signal(program, build, write, tmp_path):
    write("text", " ".join(map(str, list(range(5000)) * 10)))
    done = subprocess.run(
        program(build / "bin" / "word_count").command("text out"),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert done.returncode == 1
    assert "File too large" in done.stderr
    assert names_in(tmp_path) == ["text"]
