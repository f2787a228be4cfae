"""Backslashes inside quotes, which Spark doubles and standard CSV does not."""

import csv
import gzip
import random

import pytest

SPARKS_NAME = "part-0000{}-1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed-c000.csv"
PAIR = r'"a,\\b",z'
ONE, TWO = r"a,\b", r"a,\\b"
FAR = "x,y\n" * 30_000


def vertices(hibana, path, flags=""):
    return hibana(f"components {path} --directed {flags}").column("vertex")


@pytest.mark.parametrize("above", ["", FAR], ids=["top", "far"])
@pytest.mark.parametrize(
    ("sign", "meant"),
    [(r'"5\" nail",z', ONE), ('"5"" nail",z', TWO), (r'"C:\dir,",z', TWO), ('"word",z', TWO)],
)
def test_the_rest_of_a_file_shows_what_two_backslashes_mean(hibana, write, above, sign, meant):
    text = f"from,to\n{above}{PAIR}\n{FAR}{sign}\n"
    write("g.csv", text)
    write("g.gz", gzip.compress(text.encode(), 1))
    for path in ("g.csv", "g.gz"):
        assert {ONE, TWO}.intersection(vertices(hibana, path)) == {meant}


def test_a_file_that_shows_nothing_needs_the_flag(hibana, write):
    write("g", f"from,to\nx,y\n{PAIR}\n")
    refusal = hibana("components g --directed --skip-bad-rows rejects", status=2).stderr
    assert "g:3: " in refusal
    assert "--backslash-escapes" in refusal
    assert ONE in vertices(hibana, "g", "--backslash-escapes yes")
    assert TWO in vertices(hibana, "g", "--backslash-escapes no")


def test_doubt_in_a_spare_column_does_not_matter(hibana, write):
    write("g", f'from,to,note\nx,y,"{TWO}"\n')
    assert vertices(hibana, "g") == ["x", "y"]


def test_each_part_has_its_own_escape(hibana, write):
    names = [SPARKS_NAME.format(0), "standard.csv", SPARKS_NAME.format(1)]
    for name, row in zip(names, [PAIR, r'"\\host\a,b",z', PAIR], strict=True):
        write(name, f"from,to\n{row}\n")
    assert vertices(hibana, ",".join(names)) == [r"\\host\a,b", ONE, "z"]


def test_the_ids_that_exist_settle_a_list(hibana, write):
    write("g", f'from,to\n"{ONE}",z\n')
    write("list", f'"{TWO}"\n')
    assert hibana("matrix g --directed --from list --to list").column("from") == [ONE]


def test_results_read_back_with_two_backslashes(hibana, write, tmp_path):
    write("g", f"from,to\n{PAIR}\n")
    write("list", "z\n")
    hibana("matrix g --undirected --backslash-escapes no --from list --output out.csv")
    assert vertices(hibana, "out.csv") == [TWO, "z"]
    with (tmp_path / "out.csv").open(newline="") as file:
        assert ["z", TWO, "1"] in list(csv.reader(file))


@pytest.mark.parametrize("name", [SPARKS_NAME.format(0), "renamed.csv"])
def test_split_writes_sparks_rows_as_standard_csv(hibana, write, tmp_path, name):
    draw = random.Random(4)
    items = ["," + "".join(draw.choices("\\\\x", k=3)) + str(n) for n in range(40)] + ['5" nail']
    rows = [[f"u{n % 5}", item, "4"] for n, item in enumerate(items)]
    escaped = str.maketrans({"\\": "\\\\", '"': '\\"'})
    lines = (f'{user},"{item.translate(escaped)}",4\n' for user, item, _ in rows)
    write(name, "user,item,rating\n" + "".join(lines))
    hibana(f"split {name} --train a.csv --test b.csv --fraction 0.5")
    found = []
    for side in ("a.csv", "b.csv"):
        with (tmp_path / side).open(newline="") as file:
            own = list(csv.reader(file))[1:]
        read = vertices(hibana, side, "--from-column user --to-column item")
        assert set(read) == {cell for row in own for cell in row[:2]}
        found += own
    assert sorted(found) == sorted(rows)
