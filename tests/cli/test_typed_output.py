"""Results as workbooks and as Parquet, read back by other programs."""

import csv
import json
import math
import os
import re
import resource
import subprocess
import zipfile

import duckdb
import openpyxl
import pyarrow.parquet as pq
import pytest
from openpyxl.utils.escape import unescape

DISTANCES = "distances g.csv --from s --directed"
IDS = ["7", "007", "-0", "1e5", "=1+1", "@SUM(A1)", "TRUE", "1-2", "#N/A", "inf", "1" * 30]
IDS += [" padded ", "a\tb", "two\nlines", "<&>", "火花🔥", "a_b", "_x000D_", "x005F_ _x0041_x0042_"]


def sheet_of(path):
    return openpyxl.load_workbook(path).active


def test_ids_are_text_cells_and_costs_are_numbers(hibana, star, tmp_path):
    star(IDS)
    assert hibana(f"{DISTANCES} --output out.xlsx").stderr == ""
    sheet = sheet_of(tmp_path / "out.xlsx")
    header, *rows = sheet.iter_rows()
    assert {tuple(cell.value for cell in row) for row in rows} == {
        ("s", 0, None),
        ("far", "inf", None),
        *((name, 0.1, "s") for name in IDS),
    }
    assert {(row[0].data_type, row[0].number_format) for row in rows} == {("s", "@")}
    assert [(cell.value, cell.font.bold) for cell in header] == [
        (name, True) for name in ["vertex", "cost", "previous"]
    ]
    assert sheet.freeze_panes == "A2"
    assert sheet.column_dimensions["A"].width > 30 > sheet.column_dimensions["C"].width > 8


def test_characters_that_xml_lacks_have_the_escapes_of_a_workbook(hibana, star, tmp_path):
    ids = ["\x1b[2J", "a\rb", "\uffff", "\x01x0041_"]
    star(ids)
    hibana(f"{DISTANCES} --output out.xlsx")
    cells = sheet_of(tmp_path / "out.xlsx")["A"]
    assert {unescape(cell.value) for cell in cells} == {"vertex", "s", "far", *ids}


def test_a_cell_takes_text_up_to_excels_limit(hibana, star, tmp_path):
    star(["é" * 32_767])
    hibana(f"{DISTANCES} --output out.xlsx")
    assert "é" * 32_767 in [cell.value for cell in sheet_of(tmp_path / "out.xlsx")["A"]]
    for longer in ["x" * 32_768, "🔥" * 16_384, "_x0041_" * 300]:
        star([longer])
        assert "too long for a cell" in hibana(f"{DISTANCES} --output new.xlsx", status=2).stderr
        assert not (tmp_path / "new.xlsx").exists()


def test_rows_that_a_sheet_has_no_room_for_go_on_in_the_next(build, tmp_path):
    line = [build / "bin" / "hibana", "generate", "ratings", "--size", "1048577", "--output"]
    done = subprocess.run([*line, "out.xlsx"], cwd=tmp_path, capture_output=True, text=True)
    assert "the result is on 2 sheets" in done.stderr
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert book.read("xl/worksheets/sheet1.xml").count(b"<row ") == 1_048_576
    subprocess.run([*line, "out.csv"], cwd=tmp_path, check=True)
    header, *_, but_one, last = (tmp_path / "out.csv").read_text().splitlines()
    book = openpyxl.load_workbook(tmp_path / "out.xlsx", read_only=True)
    assert [",".join(map(str, row)) for row in book["Result 2"].values] == [header, but_one, last]
    book.close()


def test_parquet_has_ids_as_text_and_unreachable_as_infinity(hibana, star, tmp_path):
    ids = [*IDS, "\x1b[2J", "a\rb"]
    star(ids)
    hibana(f"{DISTANCES} --output out.parquet")
    table = duckdb.read_parquet(str(tmp_path / "out.parquet"))
    assert list(map(str, table.types)) == ["VARCHAR", "DOUBLE", "VARCHAR"]
    assert set(table.fetchall()) == {
        ("s", 0, None),
        ("far", math.inf, None),
        *((name, 0.1, "s") for name in ids),
    }


def test_a_result_with_no_rows_keeps_its_columns_and_types(hibana, write, tmp_path):
    write("r.csv", "user,item\nu,p\n")
    hibana("train r.csv --model m")
    hibana("recommend m --output out.parquet")
    types = pq.read_schema(tmp_path / "out.parquet").types
    assert list(map(str, types)) == ["string", "int64", "string", "double", "string"]
    hibana("recommend m --output out.xlsx")
    header = ("user", "rank", "item", "score", "basis")
    assert list(sheet_of(tmp_path / "out.xlsx").values) == [header]


@pytest.mark.parametrize("kind", ["xlsx", "parquet"])
def test_a_cost_that_no_double_holds_gets_a_notice(hibana, star, kind):
    star(["t"], cost=2**53 + 1)
    assert "1 of the costs were rounded" in hibana(f"{DISTANCES} --output out.{kind}").stderr


@pytest.mark.parametrize("kind", ["xlsx", "parquet"])
def test_an_id_that_is_not_utf8_is_refused(hibana, star, tmp_path, kind):
    star(["K\udcf6ln"])
    assert "UTF-8" in hibana(f"{DISTANCES} --output out.{kind}", status=2).stderr
    assert not (tmp_path / f"out.{kind}").exists()


def test_a_full_temporary_folder_does_not_cut_a_sheet_short(build, tmp_path):
    def run(limit):
        return subprocess.run(
            [build / "bin" / "hibana", "generate", "ratings", "--output", "out.xlsx"],
            cwd=tmp_path,
            env={**os.environ, "TMPDIR": str(tmp_path)},
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        )

    assert run(resource.RLIM_INFINITY).returncode == 0
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        size = book.getinfo("xl/worksheets/sheet1.xml").file_size
    (tmp_path / "out.xlsx").unlink()
    # The packed workbook is far smaller than either limit. The rows alone fit in the second.
    for limit in [size // 2, size - 1]:
        done = run(limit)
        assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
        assert "File too large; set TMPDIR" in done.stderr


COMMANDS = """distances L --from A --from B | route L A B | matrix L | traffic L D
traffic L D --by demand | failures L D | failures L D --by failure | compare L P D
compare L P D --by link | pagerank L | components L | communities L | clustering L
clustering L --triangles | betweenness L | betweenness L --of links
train R --model m --overwrite | predict m R | recommend m | explain m --user u1 | similar m
audience m | check m | evaluate m R | split R --train a.csv --test b.csv | generate road --size 9"""


def test_every_command_gives_the_values_of_its_json(hibana, root, tmp_path):
    samples = root / "datasets" / "samples"
    with (samples / "metro-demands.csv").open() as file:
        one, other, _ = list(csv.reader(file))[1]
    words = {"A": [one], "B": [other], "R": [samples / "ratings.csv"]}
    words |= {"L": [samples / "metro-links.csv", "--undirected"]}
    words |= {"P": [samples / "metro-plan.csv"], "D": [samples / "metro-demands.csv"]}
    for command in re.split(r"[|\n]", COMMANDS):
        line = [part for word in command.split() for part in words.get(word, [word])]
        expected = json.loads(hibana("", *line, "--format", "json").stdout)
        hibana("", *line, "--output", "out.parquet")
        found = pq.read_table(tmp_path / "out.parquet").to_pylist()
        finite = [{k: None if v == math.inf else v for k, v in row.items()} for row in found]
        assert finite == expected != [], command


def test_a_column_of_words_and_numbers_is_text_only_in_parquet(hibana, star, tmp_path):
    star(["t"])
    hibana("info g.csv --directed --output out.parquet")
    in_csv = hibana("info g.csv --directed").rows
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == in_csv
    hibana("info g.csv --directed --output out.xlsx")
    cells = dict(sheet_of(tmp_path / "out.xlsx").values)
    assert (cells["format"], cells["links"], cells["lowest cost"]) == ("table", 2, 0.1)
