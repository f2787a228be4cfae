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


def chain(start, count, cost=""):
    return "".join(f"{n},{n + 1}{cost}\n" for n in range(start, start + count))


@pytest.mark.parametrize(
    ("first", "again", "cost"),
    [
        ("from,to\n", "source,target\n", ""),
        ("from,to\n", '"Source ID","Target ID"\r\n', ""),
        ("Von,Nach\n", "\ufeffsrc, dst\n", ""),
        ("", "node1,node2\n", ""),
        ("from,to,cost\n", "source,target,weight\n", ",1"),
        ("from,to,cost (ms)\n", "A-End,Z-End,Metric [ms]\n", ",1"),
    ],
)
def test_a_header_in_other_words_is_no_link(hibana, write, first, again, cost):
    parts = [first + chain(0, 300, cost), again + chain(300, 300, cost)]
    write("joined", "".join(parts))
    write("parts/1.csv", parts[0])
    write("parts/2.csv", parts[1])
    for path in ("joined", "parts"):
        assert hibana(f"components {path} --directed").column("vertex") == [*map(str, range(601))]
        assert hibana(f"distances {path} --from 0 --directed").column("cost")[-1] == "600"


@pytest.mark.parametrize(
    ("again", "flags"),
    [
        ("target,source,weight", ""),
        ("weight,source,target", ""),
        ("id,source,target", ""),
        ("source,target", ""),
        ("source,target,km", ""),
        ("source,target,weight (km)", ""),
        ("source,target,weight", "--from-column to --to-column from"),
    ],
)
def test_a_header_in_other_words_must_keep_the_columns(hibana, write, again, flags):
    write("g", f"from,to,cost (min)\n{chain(0, 300, ',1')}{again}\n1,2,3\n")
    line = f"distances g --from 0 --directed --skip-bad-rows rejects.csv {flags}"
    assert "g:302: this line is a header whose columns" in hibana(line, status=2).stderr


def test_usual_headings_are_ids_if_other_rows_have_them(hibana, write):
    write("g", "from,to\na,b\nstart,end\nb,start\n")
    assert hibana("components g --directed").column("vertex") == ["a", "b", "end", "start"]
    write("pairs", "from,to\na,b\nstart,end\n")
    assert hibana("matrix g --directed --pairs pairs").column("cost") == ["1", "1"]


def test_among_names_two_usual_headings_alone_are_in_doubt(hibana, write):
    write("g", "from,to\na,b\nstart,end\n")
    assert "g:3: this line could be a header" in hibana("components g --directed", status=2).stderr
    write("g", 'from,to\na,b\n"start",end\n')
    assert hibana("components g --directed").column("vertex") == ["a", "b", "end", "start"]


def test_demands_may_have_a_header_in_other_words(hibana, write):
    write("g", "from,to,cost,capacity\na,b,1,10\n")
    write("clean", "from,to,volume\na,b,1\nb,a,2\n")
    write("joined", "from,to,volume\na,b,1\norigin,destination,trips\nb,a,2\n")
    clean, joined = (hibana(f"traffic g {name} --undirected") for name in ("clean", "joined"))
    assert joined.rows == clean.rows


@pytest.mark.parametrize("value", ["", ",4"])
def test_split_leaves_out_a_header_in_other_words(hibana, write, tmp_path, value):
    rows = [f"u{n % 7},i{n}{value}" for n in range(60)]
    first, again = "user,item" + ",rating" * bool(value), "Customer,Movie" + ",Stars" * bool(value)
    write("r.csv", "\n".join([first, *rows[:30], again, *rows[30:], ""]))
    hibana("split r.csv --train a.csv --test b.csv")
    sides = [(tmp_path / name).read_text().splitlines()[1:] for name in ("a.csv", "b.csv")]
    assert sorted(sides[0] + sides[1]) == sorted(rows)


@pytest.mark.parametrize(
    "rows",
    [
        "from,to\nnode1,node2\nnode3,node4\nnode4,node5\n",
        "source,target\nid3,id4\nid1,id2\nid2,id1\n",
        "from,to,name\nstart,A,y\nstart,end,link\nB,end,z\n",
    ],
)
def test_links_that_only_look_like_headers_are_kept(hibana, write, rows):
    write("g", rows)
    assert {"property": "links", "value": "3"} in hibana("info g --directed").rows


@pytest.mark.parametrize(
    ("first", "second", "command"),
    [
        ("from,to,cost,capacity", "source,target,weight,delay", "pagerank {} --directed"),
        (
            "from,to,cost,weight",
            "from,to,weight,cost",
            "distances {} --from 1 --directed --weight cost",
        ),
        ("user,item,rating,x", "user,item,plays,x", "train {} --model m --value-column rating"),
    ],
)
def test_columns_that_may_mean_something_else_are_not_joined(hibana, write, first, second, command):
    parts = [f"{first}\n1,2,3,4\n", f"{second}\n2,3,4,5\n"]
    write("joined", "".join(parts))
    write("parts/1.csv", parts[0])
    write("parts/2.csv", parts[1])
    for path in ("joined", "parts"):
        assert "header" in hibana(command.format(path), status=2).stderr
