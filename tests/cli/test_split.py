"""`split`."""

import gzip
import random
from collections import defaultdict

import pytest

HEADER = "user,item,rating,timestamp"


@pytest.fixture
def rows(write):
    """With repeated pairs, tied times, and a value that tells each row from the rest."""
    draw = random.Random(2)
    table = [
        (f"u{int(draw.expovariate(1 / 40))}", f"{draw.randrange(60):03}", f"{n}.0", str(time))
        for n in range(3000)
        for time in [draw.randrange(-50, 450)]
    ]
    write("r.csv", "".join(f"{line}\n" for line in [HEADER, *map(",".join, table)]))
    return table


@pytest.fixture
def split(hibana, tmp_path):
    def run(flags):
        done = hibana(f"split r.csv --train a.csv --test b.csv {flags}")
        sides = []
        for name, counted in [("a.csv", "train"), ("b.csv", "test")]:
            header, *lines = (tmp_path / name).read_text().splitlines()
            assert (header, len(lines)) == (HEADER, int(done.rows[0][counted]))
            sides.append([tuple(line.split(",")) for line in lines])
        assert sum(map(int, done.rows[0].values())) == 3000
        return sides

    return run


def cut(rows, is_early):
    train = [row for row in rows if is_early(row)]
    pairs = {row[:2] for row in train}
    return [train, [row for row in rows if row[:2] not in pairs]]


def test_at_random_a_pair_stays_together_whatever_the_partitions(rows, split):
    train, test = split("--fraction 0.3")
    held = {row[:2] for row in test}
    assert [train, test] == cut(rows, lambda row: row[:2] not in held)
    assert len(test) == pytest.approx(900, abs=120)
    assert split("--fraction 0.3 --partitions 7") == [train, test]
    assert split("--fraction 0.3 --seed 1") != [train, test]


def test_by_time_training_is_the_past_and_the_test_is_what_is_new(rows, split):
    assert split("--from 300") == cut(rows, lambda row: int(row[3]) < 300)
    nearest = min(range(450), key=lambda t: abs(sum(int(row[3]) < t for row in rows) - 2250))
    for flags in ("", "--partitions 5"):
        assert split(f"--by time --fraction 0.25 {flags}") == cut(
            rows, lambda row: int(row[3]) < nearest
        )


@pytest.mark.parametrize("timed", [True, False])
def test_the_last_new_items_of_each_user_are_held_out(rows, split, timed):
    def moment(row):
        return int(row[3]) * timed, float(row[2])

    firsts = defaultdict(dict)
    for row in sorted(rows, key=moment):
        firsts[row[0]].setdefault(row[1], moment(row))
    cuts = {user: list(seen.values())[-2] for user, seen in firsts.items() if len(seen) > 2}
    expected = cut(rows, lambda row: row[0] not in cuts or moment(row) < cuts[row[0]])
    assert split("--last 2 --partitions 3" + ("" if timed else " --time-column none")) == expected


def test_rows_come_out_as_they_were_written(hibana, write, tmp_path):
    top = b"# exported\r\nUser ID; movie; stars; when; remark\r\n"
    lines = [
        b'007; "a;b"; 4.50; 2024-03-01T00:30+01:00; caf\xe9\r\n',
        b"7;x;5;2024-02-29 23:45:00.5Z\r\n",
        b'"User ID";y;1e0;2024-03-01;\r\n',
    ]
    write("p/1.gz", gzip.compress(top + lines[0] + b"\r\n;;;\r\n# remark\r\n" + lines[1]))
    write("p/2", top + lines[2] + top)
    hibana("split p --train a --test b --from '2024-02-29 23:40' --time-column When")
    assert (tmp_path / "a").read_bytes() == top + lines[0]
    assert (tmp_path / "b").read_bytes() == top + lines[1] + lines[2]


def test_a_refused_split_writes_nothing(hibana, write, tmp_path):
    write("r.csv", "user,item,time\na,x,1\na,y,2\n")
    write("late.csv", "user,item,time\na,x,1\na,y,2024-02-30\n")
    write("untimed.csv", "user,item\na,x\na,y\n")
    (tmp_path / "link.csv").symlink_to("r.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for line, says in {
        "r.csv --train link.csv --test b --last 1": "would replace the input",
        "r.csv --train a --test ./a --last 1": "both --train and --test",
        "r.csv --train a.csv --test b --last 1 --output a.csv": "also the file of --train",
        "r.csv --train a --test nowhere/b --last 1": "nowhere/b",
        "r.csv --train a --test b --from 3": "no row for the test",
        "r.csv --train a --test b --fraction 1": "between 0 and 1",
        "r.csv --train a --test b --by time --last 1": "--last goes only with",
        "late.csv --train a --test b --by time": 'late.csv:3: the time "2024-02-30"',
        "r.csv --train a --test b --by time --time-column 2": "both the item and the time",
        "untimed.csv --train a --test b --last 1": "--time-column",
    }.items():
        assert says in hibana(f"split {line}", status=2).stderr
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("separator", "early", "late", "written", "extent"),
    [
        ("\t", "2.000,5", ["1.250", "3.500"], ["1250", "3500"], ["1250", "3500"]),
        (",", '"2.000,5"', ["1.250", '"1,250"'], ["1250", '"1,2500"'], ["1.25", "1250"]),
        (",", '"2,000.5"', ['"1,250"', "1.250"], ['"1250"', "1.250"], ["1.25", "1250"]),
        (";", "2,5", ["1,250", "3"], ["1,2500", "3"], ["1.25", "3"]),
        (";", "2,5", ["1,250", "3,5"], ["1,250", "3,5"], ["1.25", "3.5"]),
        (";", "2.5", ["1.250", "3"], ["1.2500", "3"], ["1.25", "3"]),
        ("\t", "2.5", ["1.250", "950"], ["1.2500", "950"], ["1.25", "950"]),
        ("\t", "2.5", ["1.250", "3.125"], ["1.250", "3.125"], ["1.25", "3.125"]),
    ],
)
def test_a_value_means_the_same_without_the_row_that_shows_its_mark(
    hibana, write, tmp_path, separator, early, late, written, extent
):
    def table(values, first):
        rows = [["1.250", f"i{n}", value, str(n)] for n, value in enumerate(values, first)]
        return "".join(separator.join(row) + "\n" for row in [HEADER.split(","), *rows])

    write("r", table([early, *late], 0))
    hibana("split r --train a --test b --from 1")
    assert (tmp_path / "a").read_text() == table([early], 0)
    assert (tmp_path / "b").read_text() == table(written, 1)
    facts = {row["property"]: row["value"] for row in hibana("info b").rows}
    assert [facts["lowest value"], facts["highest value"]] == extent


@pytest.mark.parametrize("first", ["2,5", "950"])
def test_a_value_that_the_whole_table_leaves_in_doubt_is_refused(hibana, write, tmp_path, first):
    top = "user\titem\tplays\n"
    write("r", top + f"a\tx\t{first}\n" * 300 + "a\ty\t1.250\n")
    line = "split r --train a --test b --last 1 --time-column none"
    message = hibana(line, status=2).stderr
    assert 'r:302: value "1.250" could have a thousands separator' in message
    for flags, value in [("--decimal comma", "1250"), ("--value-column none", "1.250")]:
        hibana(f"{line} {flags}")
        assert (tmp_path / "b").read_text() == f"{top}a\ty\t{value}\n"
