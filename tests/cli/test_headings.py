"""Headings that could be taken for one another, or for rows."""

import pandas as pd
import pytest

UNITS = "from,to,cost (km),cost (min)\na,b,1,20\n"
DISTANCES = "distances g --from a --directed "


def test_a_chosen_heading_is_told_from_its_like_by_the_unit(hibana, write):
    write("g", UNITS)
    assert hibana(DISTANCES + "--weight 'Cost [MIN]'").column("cost") == ["0", "20"]
    assert "each of the columns" in hibana(DISTANCES + "--weight cost", status=2).stderr
    assert "no column" in hibana(DISTANCES + "--weight 'cost (EUR)'", status=2).stderr


def test_a_chosen_heading_must_be_that_of_one_column(hibana, write):
    write("g", "from,to,km,km,delay (ms)\na,b,1,2,3\n")
    assert "position" in hibana(DISTANCES + "--weight km", status=2).stderr
    assert hibana(DISTANCES + "--weight Delay").column("cost") == ["0", "3"]


def test_parts_must_agree_in_their_units(hibana, write):
    write("g/1.csv", UNITS)
    write("g/2.csv", "from,to,cost (min),cost (km)\nb,c,40,2\n")
    assert "header differs" in hibana(DISTANCES + "--weight 3", status=2).stderr
    write("g/2.csv", "From,To,Cost [km],Cost [min]\nb,c,2,40\n")
    assert hibana(DISTANCES + "--weight 3").column("cost") == ["0", "1", "3"]


def test_parquet_parts_must_agree_in_their_units(hibana, write):
    for start, end, cost in [("a", "b", "cost (s)"), ("b", "c", "cost (ms)")]:
        part = pd.DataFrame({"from": [start], "to": [end], cost: [1]})
        write(f"g/{start}.parquet", part.to_parquet())
    assert "cost (ms)" in hibana(DISTANCES, status=2).stderr
    assert "missing" in hibana(DISTANCES + "--weight 'cost (s)'", status=2).stderr


@pytest.mark.parametrize(
    "content",
    [
        "0,1\na,b\nb,c\n",
        ",0,1,2\n0,a,b,1\n1,b,c,2\n",
        "#,Router A,Router B\n1,a,b\n2,b,c\n",
        "Exported:,2024-05-31,\nVon,Nach,Kosten\na,b,1\nb,c,2\n",
        ",Plan,,\n,,,\n,Von,Nach,cost\n,a,b,1\n,b,c,2\n",
        "from,to\n----,--\na,b\nb,c\n",
        " from | to\n------+----\n a | b\n b | c\n(2 rows)\n",
        "| from | to |\n|:---|---|\n| a | b |\n| b | c |\n",
        '"V1" "V2"\n"1" "a" "b"\n"2" "b" "c"\n',
        "Links\na,b\nb,c\n",
    ],
    ids=[
        "pandas",
        "indexed",
        "numbered",
        "note",
        "indented",
        "sqlcmd",
        "psql",
        "markdown",
        "R",
        "title",
    ],
)
def test_nothing_above_the_rows_becomes_a_link(hibana, write, content):
    write("g/1.csv", content)
    write("g/2.csv", content)
    assert hibana("components g --directed").column("vertex") == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("content", "vertices"),
    [("0,1,2\n1,2,5\n2,3,1\n", ["0", "1", "2", "3"]), ("a,b\nc,d,x\nb,c,1\nc,d,2\n", list("abcd"))],
)
def test_rows_that_resemble_a_header_or_a_note_stay_rows(hibana, write, content, vertices):
    write("g", content)
    assert hibana("components g --directed").column("vertex") == vertices


def test_a_header_in_the_middle_is_no_link(hibana, write):
    write("g", "from,to,cost\na,b,1\nFROM,To,Cost\nb,c,2\n")
    assert hibana("components g --directed").column("vertex") == ["a", "b", "c"]
    write("g", "from,to,cost\na,b,1\ncost,to,from\n2,c,b\n")
    assert "g:3: this line repeats" in hibana("components g --directed", status=2).stderr


def test_split_passes_over_what_is_no_row(hibana, write, tmp_path):
    write("r", "user|item\n----+----\nann|a\n(1 row)\nUSER|Item\n----+----\nann|b\n(1 row)\n")
    hibana("split r --train a --test b --last 1 --time-column none")
    assert (tmp_path / "b").read_text() == "user|item\n----+----\nann|b\n"


@pytest.mark.parametrize(
    "header", ["# as1|as2|relationship|source", "AS1|AS2|rel|source", "# as0|as1|type|x"]
)
def test_as_relationships_may_be_headed_either_way(hibana, write, header):
    write("g", header + "\n1|2|-1|bgp\n2|3|0|mlp\n")
    assert hibana("distances g --from 1 --directed").column("cost") == ["0", "1", "2"]
