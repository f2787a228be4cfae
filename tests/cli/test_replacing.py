"""What output may replace, and what it leaves behind."""

import signal
import stat
import subprocess
import time

import pytest

LINKS = "from,to,cost\na,b,1\n"
PAIRS = "user,item\na,x\nb,y\n"


@pytest.mark.parametrize("path", ["p/g.csv", "p", "p/*.csv", "link.csv"])
def test_the_output_may_not_replace_an_input(hibana, write, tmp_path, path):
    links = write("p/g.csv", LINKS)
    (tmp_path / "link.csv").symlink_to(links)
    output = hibana(f"distances {path} --from a --directed --output ./p/g.csv", status=2)
    assert "would replace the input" in output.stderr
    assert links.read_text() == LINKS


def test_the_output_may_not_replace_ratings_or_a_model(hibana, write):
    write("r.csv", PAIRS)
    hibana("train r.csv --model m")
    for command in [
        "train r.csv --model other --output r.csv",
        "predict m r.csv --output r.csv",
        "evaluate m r.csv --output r.csv",
        "recommend m --output m/model.json",
    ]:
        assert "would replace the input" in hibana(command, status=2).stderr


def test_an_overwritten_model_keeps_its_permissions(hibana, write, tmp_path):
    write("r.csv", PAIRS)
    hibana("train r.csv --model m")
    (tmp_path / "m").chmod(0o700)
    hibana("train r.csv --model m --overwrite")
    assert stat.S_IMODE((tmp_path / "m").stat().st_mode) == 0o700


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM], ids=lambda s: s.name)
def test_a_signal_leaves_no_staging_behind(hibana, start, tmp_path, ending):
    hibana("generate ratings --size 20000 --output r.csv")
    running = start(hibana.command("train r.csv --model m --iterations 100000 --output out.csv"))
    running.wait_until(lambda: any(tmp_path.glob(".hibana-*")))
    running.stop(ending)
    assert [path.name for path in tmp_path.iterdir()] == ["r.csv"]


def test_lists_that_have_begun_go_on_from_a_model_that_is_replaced(hibana, write, tmp_path):
    hibana("generate ratings --size 50000 --output r.csv")
    hibana("train r.csv --model m --implicit --rank 8 --iterations 2")
    line = "recommend m -n 100 --partitions 30"
    expected = hibana(line).stdout.encode()
    write("new.csv", PAIRS)
    with subprocess.Popen(hibana.command(line), cwd=tmp_path, stdout=subprocess.PIPE) as job:
        head = job.stdout.read(1000)  # The full pipe holds the job back.
        hibana("train new.csv --model m --overwrite")
        assert head + job.stdout.read() == expected
    assert job.returncode == 0


def test_a_kill_during_a_save_leaves_a_whole_model(hibana, start, write, tmp_path):
    def files():
        return {path.name: path.read_bytes() for path in (tmp_path / "m").iterdir()}

    write("old.csv", PAIRS)
    hibana("train old.csv --model m")
    old = files()
    hibana("generate ratings --size 20000 --output r.csv")
    line = "train r.csv --model m --overwrite --iterations"

    running = start(hibana.command(line, 100_000, "--conf", "hibana.checkpoint.interval=10ms"))
    running.wait_until(lambda: any(tmp_path.glob(".m.hibana-progress/implicit-ALS")))
    running.stop(signal.SIGKILL)
    assert files() == old
    assert not any(tmp_path.glob(".hibana-*/*"))

    # This kill races with the last steps, the exchange of the folders among them.
    driver = start(hibana.command(line, 1)).driver
    while driver.poll() is None and not any(tmp_path.glob(".hibana-*/seen.values")):
        time.sleep(0.0002)
    driver.kill()
    driver.wait()
    assert (hibana("check m").column("ratings") == ["2"]) == (files() == old)
