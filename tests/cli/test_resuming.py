"""Pregel and ALS go on from a checkpoint after their driver is killed."""

import shutil
import signal
import subprocess

import pytest

CHECKPOINTS = "--conf hibana.checkpoint.dir=kept --conf hibana.checkpoint.interval=1ms"
RESUMING = "resuming a loop from checkpoint"
RANKING = "pagerank g.csv --iterations 3000"


@pytest.fixture
def interrupt(start, tmp_path):
    """Signals a command once so many of its loops have a checkpoint."""

    def run(program, line, loops=1, ending=signal.SIGKILL):
        running = start(program.command(f"{line} {CHECKPOINTS}"))
        running.wait_until(lambda: len(checkpointed_loops(tmp_path)) >= loops)
        running.stop(ending)

    return run


def checkpointed_loops(folder):
    return {checkpoint.parent for checkpoint in folder.glob("kept/*/*/[0-9]*")}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def ranks(hibana):
    hibana("generate road --size 10000 --output g.csv")
    return hibana(RANKING).stdout


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT], ids=lambda s: s.name)
def test_supersteps_go_on_to_the_same_ranks(hibana, interrupt, ranks, tmp_path, ending):
    interrupt(hibana, RANKING, ending=ending)
    resumed = hibana(f"{RANKING} {CHECKPOINTS}")
    assert RESUMING in resumed.stderr
    assert resumed.stdout == ranks
    assert not any((tmp_path / "kept").iterdir())


def test_a_search_goes_on_to_the_same_routes(hibana, interrupt):
    hibana("generate road --size 1000000 --output g.csv")
    search = "distances g.csv --from 0"
    interrupt(hibana, search)
    resumed = hibana(f"{search} {CHECKPOINTS}")
    assert RESUMING in resumed.stderr
    assert resumed.stdout == hibana(search).stdout


def test_training_goes_on_in_both_its_finished_and_its_unfinished_fit(hibana, interrupt, tmp_path):
    hibana("generate ratings --size 20000 --output r.csv")
    training = "train r.csv --rank 8 --iterations 150 --model"
    interrupt(hibana, f"{training} resumed", loops=2)
    assert hibana(f"{training} resumed {CHECKPOINTS}").stderr.count(RESUMING) >= 2
    hibana(f"{training} calm")
    assert contents(tmp_path / "resumed") == contents(tmp_path / "calm")
    assert not any((tmp_path / "kept").iterdir())


def test_resume_needs_no_plan_for_the_stop(hibana, start, tmp_path):
    hibana("generate ratings --size 20000 --output r.csv")
    training = "train r.csv --implicit --rank 8 --iterations 100000 --model m --show-loss"
    running = start(["sh", "-c", 'exec "$@" 2>/dev/null', "sh", *hibana.command(training)])
    running.wait_until((tmp_path / ".m.hibana-progress/implicit-ALS").exists)
    running.stop(signal.SIGKILL)

    command = hibana.command(f"{training} --resume")
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as resumed:
        _, notice, step = (resumed.stderr.readline() for _ in range(3))
        resumed.terminate()
    saved = int(notice.partition("resuming after iteration")[2])
    assert f"iteration {saved + 1}, loss" in step


def test_stored_progress_of_version_1_is_resumed(hibana, root, tmp_path):
    sample = root / "tests/ml/als/progress-version-1"
    (tmp_path / ".m.hibana-progress").mkdir()
    shutil.copy(sample / "explicit-ALS", tmp_path / ".m.hibana-progress")
    settings = "--explicit --rank 2 --iterations 20 --solver-steps 2"
    done = hibana(f"train --model m {settings} --resume", sample / "ratings.csv")
    assert "resuming after iteration" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_another_build_starts_afresh(hibana, program, interrupt, ranks, write):
    image = bytearray(hibana.path.read_bytes())
    build_id_follows = b"\3\0\0\0GNU\0"
    image[image.index(build_id_follows) + len(build_id_follows)] ^= 1
    rebuilt = write("rebuilt", bytes(image))
    rebuilt.chmod(0o700)
    interrupt(hibana, RANKING)
    output = program(rebuilt)(f"{RANKING} {CHECKPOINTS}")
    assert RESUMING not in output.stderr
    assert output.stdout == ranks


def test_of_two_drivers_at_once_one_resumes_and_both_are_right(hibana, interrupt, ranks, tmp_path):
    interrupt(hibana, RANKING)
    command = hibana.command(f"{RANKING} {CHECKPOINTS}")
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    drivers = [subprocess.Popen(command, cwd=tmp_path, **piped) for _ in range(2)]
    outputs, notices = zip(*(driver.communicate(timeout=120) for driver in drivers), strict=True)
    assert outputs == (ranks, ranks)
    assert sum(RESUMING in text for text in notices) == 1
    assert not any((tmp_path / "kept").iterdir())
