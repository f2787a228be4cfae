"""Tables: each format, odd ids, files and pipes."""

import json
import random
import resource
import signal
import subprocess
from pathlib import Path

import pytest

DISTANCES = "distances g.csv --from s --directed"
FILES = ["out.csv", "out.json", "out.xlsx", "out.parquet"]
ODD_IDS = ["7", "007", "-0", "1e3", "inf", "=1+1", "a,b", 'say "hi"', "#1", "back\\slash", "火花"]
CONTROLS = ["\x1b[2J", "bell\x07", "\x7f", "\x9b31m", "\u202eright", "\u2066apart", "a\u2028b"]


def bytes_written(process):
    return int(Path(f"/proc/{process}/io").read_text().split()[3])


def json_of(hibana, line):
    return json.loads(hibana(f"{line} --format json").stdout)


@pytest.fixture
def small(write):
    write("g.csv", "from,to,cost\ns,火花,0.1\n火花,tail,100.2\nx,s,1\n")


@pytest.mark.usefixtures("small")
class TestFormats:
    def test_a_pipe_gets_csv(self, hibana):
        assert hibana(DISTANCES).stdout == (
            "vertex,cost,previous\ns,0,\ntail,100.3,火花\nx,inf,\n火花,0.1,s\n"
        )

    def test_a_terminal_gets_columns_aligned_by_width(self, hibana, terminal):
        status, shown = terminal(hibana.command(DISTANCES))
        assert status == 0
        assert shown.splitlines() == [
            "vertex   cost  previous",
            "s           0",
            "tail    100.3  火花",
            "x         inf",
            "火花      0.1  s",
        ]

    def test_json_has_null_for_unreachable_and_missing(self, hibana):
        assert json.loads(hibana(f"{DISTANCES} --format json").stdout) == [
            {"vertex": "s", "cost": 0, "previous": None},
            {"vertex": "tail", "cost": 100.3, "previous": "火花"},
            {"vertex": "x", "cost": None, "previous": None},
            {"vertex": "火花", "cost": 0.1, "previous": "s"},
        ]

    @pytest.mark.parametrize("kind", ["csv", "json"])
    def test_a_file_takes_the_format_of_its_extension(self, hibana, tmp_path, kind):
        assert hibana(f"{DISTANCES} --format table --output out.{kind.upper()}").stdout == ""
        written = (tmp_path / f"out.{kind.upper()}").read_text()
        assert written == hibana(f"{DISTANCES} --format {kind}").stdout


def test_a_table_with_no_rows_is_still_a_table(hibana, write):
    write("r.csv", "user,item\nu,p\n")
    hibana("train r.csv --model m")
    assert hibana("recommend m").stdout == "user,rank,item,score,basis\n"
    assert json.loads(hibana("recommend m --format json").stdout) == []
    assert hibana("recommend m --format table").stdout == "user  rank  item  score  basis\n"


def test_ids_come_back_as_written_in_csv_and_json(hibana, star):
    ids = [*ODD_IDS, *CONTROLS, " padded "]
    star(ids)
    in_json = json.loads(hibana(f"{DISTANCES} --format json").stdout.encode())
    assert [row["vertex"] for row in in_json] == hibana(DISTANCES).column("vertex")
    assert {row["vertex"] for row in in_json} == {"s", "far", *ids}


def test_random_ids_come_back_through_csv_json_and_hibanas_own_reader(hibana, star, tmp_path):
    parts = [
        *" \t\r\n\"'\\,;|:#%=-+.07ae\x1a\x1b\x85\xa0\ufeff\u202e火🔥",
        "NA",
        "null",
        "//",
        '""',
    ]
    choose = random.Random(1)
    ids = {"".join(choose.choices(parts, k=choose.randint(1, 4))) for _ in range(3000)}
    star(sorted(ids))
    everyone = sorted({"s", "far", *ids})
    assert sorted(hibana(DISTANCES).column("vertex")) == everyone
    assert sorted(row["vertex"] for row in json_of(hibana, DISTANCES)) == everyone

    # A matrix from one vertex is a table of links again, with ids first on the line or second.
    (tmp_path / "s.txt").write_text("s\n")
    for flag in ["--from", "--to"]:
        hibana(f"matrix g.csv --undirected {flag} s.txt --output again.csv")
        again = json_of(hibana, "distances again.csv --undirected --from s")
        assert sorted(row["vertex"] for row in again) == everyone


@pytest.mark.parametrize("kind", ["table", "csv", "json"])
def test_ids_cannot_drive_a_terminal(hibana, star, terminal, kind):
    star(CONTROLS)
    status, shown = terminal(hibana.command(f"{DISTANCES} --format {kind}"))
    assert status == 0
    assert "1b[2J" in shown
    assert shown.replace("\n", "").isprintable()


def test_messages_cannot_drive_a_terminal(hibana, write):
    write("g.csv", "from,to,cost\ns,t,1\n")
    message = hibana("distances g.csv --directed --from", "\x1b[2J\udc9b火\u202e", status=2)
    assert r"\x1b[2j\x9b火\xe2\x80\xae" in message.stderr.lower()


def test_notices_cannot_drive_a_terminal(hibana, write):
    write("\x1b[2J\u202e", "1 2 3\n2\n3 4\n")
    notice = hibana("info", "\x1b[2J\u202e").stderr
    assert r"note: \x1b[2J\xe2\x80\xae: the rows differ" in notice


def test_a_table_of_many_pieces_is_the_same_in_every_format(hibana):
    line = "generate road --size 150000 --partitions 1"
    rows = [row.split(",") for row in hibana(line).stdout.splitlines()]
    assert len(rows) > 350_000
    assert [row.split() for row in hibana(f"{line} --format table").stdout.splitlines()] == rows
    in_json = json.loads(hibana(f"{line} --format json").stdout)
    assert [[row["from"], row["to"], str(row["cost"])] for row in in_json] == rows[1:]


@pytest.mark.parametrize("name", FILES)
def test_a_failed_job_leaves_the_old_file_alone(hibana, write, tmp_path, name):
    write("g.csv", "from,to,cost\ns,t,1\nt,u,fast\n")
    old = write(name, "old")
    hibana(f"{DISTANCES} --output {name}", status=2)
    assert old.read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["g.csv", name]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=lambda s: s.name)
@pytest.mark.parametrize("name", FILES)
def test_a_run_that_is_killed_leaves_only_the_old_file(hibana, start, write, name, ending):
    old = write(name, "old")
    running = start(hibana.command(f"generate road --size 1000000000 --output {name}"))
    running.wait_until(lambda: bytes_written(running.driver.pid) > 1_000_000)
    running.stop(ending)
    assert [*old.parent.iterdir(), *running.temporary.iterdir()] == [old]
    assert old.read_text() == "old"


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_cannot_be_finished_is_not_left_behind(hibana, tmp_path, name):
    done = subprocess.run(
        hibana.command(f"generate road --size 100000 --output {name}"),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert done.returncode == 1
    assert name in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_full_standard_output_is_a_failure(hibana):
    line = ["sh", "-c", '"$@" > /dev/full', "sh", *hibana.command("generate road --size 9")]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == 1
    assert "standard output" in done.stderr


def test_a_closed_pipe_ends_the_command_quietly(hibana):
    line = hibana.command("generate road --size 1000000000")
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"from,to,cost\n"
        process.stdout.close()
        assert process.wait(timeout=60) == 0
        assert process.stderr.read() == b""
