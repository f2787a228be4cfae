"""CSV that Hibana writes reads back with no flag under any name, here and in other tools."""

import csv
import json
import random
import re

import duckdb
import pandas as pd
import pytest

pytestmark = pytest.mark.parametrize("master", ["threads"], indirect=True)
PIECES = ["\\\\", "\\\\", "\\", ",", ",", '"', "\n", " ", "#", "é", "x", ";", "---", "\ufeff"]
#: What leaves no sign of the writer in a file: no quote, and backslashes only in pairs.
TELLING_NOTHING = ["\\\\", ",", "x", "\n"]
#: In quotes it could as well be ditto marks, so it is refused whoever wrote it.
LIKE_A_DITTO = re.compile(r" *(,.*)?\n")


def nasty_pairs(seed):
    """For an even seed every field needs quotes, but in one late row for every fourth."""
    draw = random.Random(seed)
    pieces, start = (PIECES, "") if seed % 2 else (TELLING_NOTHING, "x,")
    count = 2 * draw.choice([2, 8, 40])
    ids = {start + "".join(draw.choices(pieces, k=draw.randint(1, 4))) for _ in range(4 * count)}
    ids = {one for one in ids if not LIKE_A_DITTO.match(one)}
    ids = draw.sample(sorted(ids), min(count, len(ids) // 2 * 2))
    pairs = [*zip(ids[::2], ids[1::2], strict=True), (r"a,\\b", r"c,\\d")]
    return pairs + [("y", "z")] * (seed % 4 == 0)


def write_pairs(path, pairs, header=("from", "to"), quoting=csv.QUOTE_ALL):
    with path.open("w", newline="") as file:
        csv.writer(file, quoting=quoting).writerows([header, *pairs])


def agreed_rows(path):
    """As Python, pandas and DuckDB all read them."""
    with path.open(newline="") as file:
        rows = [tuple(row) for row in csv.reader(file)][1:]
    assert list(pd.read_csv(path, dtype=str, na_filter=False).itertuples(index=False)) == rows
    standard = {"sep": ",", "quotechar": '"', "escapechar": '"', "header": True}
    assert duckdb.read_csv(str(path), all_varchar=True, **standard).fetchall() == rows
    return rows


@pytest.fixture
def check(hibana, tmp_path):
    """Gives a file's rows, once Hibana has found the same ids in its first two columns."""

    def rows_of(name):
        path = (tmp_path / name).rename(tmp_path / "renamed.csv")
        rows = agreed_rows(path)
        start, end = pd.read_csv(path, nrows=0).columns[:2]
        found = hibana(f"components renamed.csv --directed --from-column {start} --to-column {end}")
        assert set(found.column("vertex")) == {cell for row in rows for cell in row[:2]}
        return rows

    return rows_of


@pytest.mark.parametrize("seed", range(12))
def test_a_result_reads_back(hibana, check, tmp_path, seed):
    pairs = nasty_pairs(seed)
    write_pairs(tmp_path / "g.csv", pairs)
    hibana("components g.csv --directed --backslash-escapes no --output out.csv")
    assert sorted(row[0] for row in check("out.csv")) == sorted(sum(pairs, ()))


@pytest.mark.parametrize("quoted", [5, 40_000])
def test_the_mark_is_the_same_however_far_down_the_doubt_is(hibana, check, tmp_path, quoted):
    pairs = [(n, n) for n in range(20_000)] + [(f",{n:020}",) * 2 for n in range(quoted)]
    write_pairs(tmp_path / "g.csv", [*pairs, (r"a,\\b", r"a,\\b")])
    line = "components g.csv --directed --backslash-escapes no"
    hibana(f"{line} --output out.csv --partitions 1")
    assert hibana(f"{line} --partitions 7").stdout == (tmp_path / "out.csv").read_text()
    assert check("out.csv")[-1] == (r"a,\\b", r"a,\\b")


def test_a_row_that_looks_like_a_rule_reads_back(hibana, check, write):
    write("g.csv", 'from,to\n"---","---"\na,b\n')
    hibana("components g.csv --directed --output out.csv")
    assert ("---", "---") in check("out.csv")


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("seed", [0, 6, 10])
def test_both_sides_of_a_split_read_back(hibana, check, tmp_path, seed, quoting):
    pairs = [(pair[0] + "\\\\" * (pair[0] != "y"), pair[1]) for pair in nasty_pairs(seed)]
    write_pairs(tmp_path / "r.csv", pairs, ("user", "item"), quoting)
    hibana("split r.csv --backslash-escapes no --train a.csv --test b.csv --fraction 0.4")
    assert sorted(check("a.csv") + check("b.csv")) == sorted(pairs)


@pytest.mark.parametrize("seed", [1, 2])
def test_exported_factors_read_back(hibana, check, tmp_path, seed):
    pairs = nasty_pairs(seed)
    write_pairs(tmp_path / "r.csv", pairs, ("user", "item"))
    hibana("train r.csv --backslash-escapes no --model m --rank 2 --iterations 1 --lambda 1")
    hibana("export m --output factors")
    users = [row[0] for row in check("factors/implicit-users.csv")]
    assert sorted(users) == sorted(user for user, _ in pairs)


def test_rejects_read_back(hibana, check, write):
    write("g.csv", "from,to,cost\na,b,1\n" + r"c,\\d,fast" + "\n")
    hibana("distances g.csv --directed --from a --skip-bad-rows bad.csv")
    (row,) = check("bad.csv")
    assert row[3] == r"c,\\d,fast"


@pytest.mark.parametrize(("seed", "plain"), [*((seed, 0) for seed in range(6)), (2, 9000)])
def test_a_renamed_part_of_a_dataset_reads_back(program, build, tmp_path, write, seed, plain):
    convert = program(build / "bin" / "convert_pairs")
    pairs = [(f"p{n}", "q") for n in range(plain)] + [(",", ",")] * plain + nasty_pairs(seed)
    write("in.json", "".join(json.dumps({"from": a, "to": b}) + "\n" for a, b in pairs))
    convert("json in.json csv parts --partitions 1")
    (part,) = tmp_path.glob("parts/part-*")
    assert agreed_rows(part.rename(tmp_path / "renamed.csv")) == pairs
    convert("csv renamed.csv json again --partitions 1")
    (part,) = tmp_path.glob("again/part-*")
    assert [tuple(json.loads(line).values()) for line in part.read_bytes().splitlines()] == pairs
