"""Files as people save them, and the flags for what a file cannot say."""

import csv
import gzip
import unicodedata
from collections import Counter
from compression import zstd

import pytest

LINKS = "from,to,cost\nUlm,Köln,0.5\nKöln,Kiel,2\nUlm,Kiel,7\n"
RATINGS = "user,item,rating\nann,Thé,5\nann,Rum,1\nbo,Thé,4\nbo,Gin,3\ncy,Rum,2\n"
ROUTE = "route g Ulm Kiel --directed "


def rejects_in(folder, name="bad.csv"):
    with (folder / name).open(newline="") as file:
        return [(int(row["line"]), row["row"]) for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("\ufeffWeight, Src, DST\r\n0.5, Ulm, Köln\r\n2, Köln, Kiel\r\n", ""),
        (LINKS.replace(",", ";").replace(".", ","), ""),
        ("sep=|\n" + LINKS.replace(",", "|"), ""),
        ('Plan,,,\n,,,\nfrom,to,cost,memo\nUlm,Köln,0.5,"new,\nsoon"\n\nKöln,Kiel,2,\n,,,\n', ""),
        (LINKS.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"), ""),
        (zstd.compress(LINKS.encode("utf-32")), ""),
        (LINKS.encode("cp1252"), "--encoding windows-1252"),
        ("km;bis;ab\n0,500;Köln;Ulm\n2;Kiel;Köln\n", "--from-column ab --to-column 2 --weight km"),
    ],
    ids=["marked", "commas", "hint", "title", "utf-16", "zstd", "cp1252", "columns"],
)
def test_a_saved_table_gives_the_clean_route(hibana, write, content, flags):
    write("g", content)
    (route,) = hibana(ROUTE + flags).rows
    assert (route["cost"], route["path"]) == ("2.5", "Ulm > Köln > Kiel")


def test_parts_may_each_be_packed_their_own_way(hibana, write):
    write("g/part-0.csv.zst", zstd.compress("from,to,cost\nUlm,Köln,0.5\n".encode()))
    write("g/part-1.csv.gz", gzip.compress("from,to,cost\nKöln,Kiel,2\n".encode()))
    write("g/_SUCCESS", "")
    assert hibana(ROUTE).column("cost") == ["2.5"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("from,to,delay,km\nUlm,Kiel,1,2\n", ["delay", "km", "--weight"]),
        ("from,to,cost\nUlm,Bonn,1\nBonn,Kiel,\n", ["g:3", "missing"]),
        ("from;to;cost\nUlm;Kiel;1.250\n", ["g:2", "--decimal"]),
        ("Von,Nach\nUlm,Bonn\nBonn,Kiel\n", ["g:1", "--header"]),
        (LINKS.encode("cp1252"), ["g:2", "--encoding"]),
        ("from,to\nUlm,KIEL\n", ['"KIEL"']),
        (gzip.compress(LINKS.encode())[:-12], ["g: the gzip archive is cut off"]),
        (zstd.compress(LINKS.encode())[:-4], ["g: the zstd archive is cut off"]),
    ],
    ids=["costs", "missing", "mark", "header", "encoding", "vertex", "gzip", "zstd"],
)
def test_doubt_and_damage_are_named(hibana, write, content, words):
    write("g", content)
    message = hibana(ROUTE, status=2).stderr
    assert [word for word in words if word not in message] == []


def test_a_quoted_item_comes_back_as_written(hibana, write):
    write("r", 'Date,User ID,Film,Stars\n2023-01-05 08:00,a,"Up,\nAway",4.5\n2023-01-06,b,Jaws,2\n')
    hibana("train r --model m")
    assert hibana("recommend m --user b").column("item") == ["Up,\nAway"]


@pytest.mark.parametrize("command", ["distances g --directed --from", "route g --directed Ulm"])
def test_a_typed_name_finds_its_other_unicode_form(hibana, write, command):
    write("g", unicodedata.normalize("NFD", LINKS))
    assert unicodedata.normalize("NFD", "Köln") in hibana(command, "Köln").stdout


def test_lists_and_titles_find_items_in_their_other_unicode_form(hibana, write):
    write("r", RATINGS)
    write("allow", unicodedata.normalize("NFD", "Thé\n"))
    write("titles", unicodedata.normalize("NFD", "item,title\nThé,Tea\n"))
    hibana("train r --model m")
    (row,) = hibana("recommend m --user cy --allow allow --titles titles").rows
    assert (row["item"], row["title"]) == ("Thé", "Tea")


def test_a_flag_may_be_for_one_of_several_tables(hibana, write):
    write("g", LINKS)
    write("d", "Menge;Ziel;Start\n1.000;Köln;Ulm\n".encode("latin-1"))
    flags = "--encoding demands=latin1 --decimal demands=comma --volume-column Menge"
    loads = hibana(f"traffic g d --directed {flags} --to-column demands=Ziel").column("load")
    assert sorted(map(float, loads)) == [0, 0, 1000]
    assert "no table that it suits" in hibana(ROUTE + "--header costs=no", status=2).stderr


def test_a_list_of_vertices_may_be_a_column_of_a_table(hibana, write):
    write("g", LINKS)
    write("v", "Sites\n\nRegion;Node\nSouth;Ulm\n;\nWest;Köln\n".encode("utf-16"))
    write("w", "7,Kiel\n")
    rows = hibana("matrix g --directed --from v --to w --id-column to=2").rows
    assert [(row["from"], row["cost"]) for row in rows] == [("Ulm", "2.5"), ("Köln", "2")]


@pytest.mark.parametrize("command", ["distances", "distances --without Bonn"])
def test_skipped_links_leave_no_vertices_behind(hibana, write, tmp_path, command):
    write("g", LINKS + "Kiel,Nowhere,n/a\nBonn,Ulm,1\n,,4\n")
    done = hibana(f"{command} g --from Ulm --directed --skip-bad-rows bad.csv --partitions 2")
    assert set(done.column("vertex")) | {"Bonn"} == {"Ulm", "Köln", "Kiel", "Bonn"}
    assert done.stderr.count("g: skipped 2 bad rows, listed in bad.csv") == 1
    assert rejects_in(tmp_path) == [(5, "Kiel,Nowhere,n/a"), (7, ",,4")]


def test_a_demand_for_an_unknown_vertex_can_be_skipped(hibana, write, tmp_path):
    write("g", LINKS)
    write("d", "from,to,volume\nUlm,Bonn,1\nUlm,Köln,2\n")
    loads = hibana("traffic g d --directed --skip-bad-rows demands=bad.csv").column("load")
    assert sorted(map(float, loads)) == [0, 0, 2]
    assert rejects_in(tmp_path) == [(2, "Ulm,Bonn,1")]
    assert "would replace" in hibana("traffic g d --skip-bad-rows d", status=2).stderr


def test_rejects_replace_only_earlier_rejects(hibana, write, tmp_path):
    write("g", LINKS + "Ulm,Bonn,\n")
    other = write("other.csv", LINKS)
    assert "no list of rejects" in hibana("info --skip-bad-rows other.csv g", status=2).stderr
    assert other.read_text() == LINKS
    for earlier in ("", 'file,line,cause,row\n"h",1,"old","x"\n'):
        write("bad.csv", earlier)
        hibana("info --skip-bad-rows bad.csv g")
        assert rejects_in(tmp_path) == [(5, "Ulm,Bonn,")]


def test_rejects_go_nowhere_that_a_result_would_replace(hibana, write):
    write("g", LINKS)
    write("r", RATINGS)
    hibana("train r --model m")
    for line in (
        ROUTE + "--output o.csv --skip-bad-rows graph=o.csv",
        "train r --model m/ --overwrite --skip-bad-rows m/bad.csv",
        "evaluate m r --skip-bad-rows m/model.json",
        "save g --directed --output s --skip-bad-rows s",
    ):
        assert "choose another path" in hibana(line, status=2).stderr
    hibana("check m")


def test_skipped_ratings_are_in_no_count(hibana, write, tmp_path):
    write("r", RATINGS + "di,Ale,\n")
    facts = {r["property"]: r["value"] for r in hibana("info r --skip-bad-rows bad.csv").rows}
    assert (facts["users"], facts["items"], facts["ratings"]) == ("3", "3", "5")
    assert rejects_in(tmp_path) == [(7, "di,Ale,")]


def test_info_says_why_ratings_cannot_be_read(hibana, write):
    write("r", "user;item;rating\nann;Rum;1.250\n")
    assert "--decimal" in hibana("info r", status=2).stderr
    write("r", "1;2;1.250\n")
    assert "--decimal" in hibana("info r --weight hops").stderr


def test_ditto_marks_hide_no_title(hibana, write):
    write("r", RATINGS)
    write("titles", 'item,title,shop\nGin,Dry gin,"\nThé,Tea,"\n')
    hibana("train r --model m")
    assert set(hibana("recommend m --user cy --titles titles").column("title")) == {
        "Dry gin",
        "Tea",
    }


def test_a_network_with_units_in_its_capacities_is_saved_for_routes(hibana, write):
    write("links", "from,to,cost,capacity\nUlm,Kiel,2.5,10G\n")
    write("d", "from,to,volume\nUlm,Kiel,1\n")
    hibana("save links --output g --directed")
    assert hibana(ROUTE).column("cost") == ["2.5"]
    assert "a capacity that is not a number" in hibana("traffic g d", status=2).stderr


@pytest.mark.parametrize(
    ("early", "late", "flags"),
    [
        ("02/03/2024", "13/03/2024", ""),
        ("12/31/23 11:00 PM", "1/2/24 12:30 AM", ""),
        ("02.01.2024 9:00", "01.02.2024", ""),
        ("9-Dec-23", "February 1st, 2024", ""),
        ("Fri, 01 Mar 2024 10:00:00 +0200", "Fri Mar  1 09:00:00 2024", ""),
        ("01/02/2024", "02/01/2024", "--dates month-first"),
        ("02/01/2024", "01/02/2024", "--dates day-first"),
    ],
)
def test_usual_dates_are_put_in_order(hibana, write, tmp_path, early, late, flags):
    write("r", f'user;item;date\nann;"new\none";{late}\nann;old;{early}\n')
    hibana(f"split r --train a --test b --last 1 {flags}")
    assert (tmp_path / "b").read_text() == f'user;item;date\nann;"new\none";{late}\n'


def test_a_day_that_could_be_a_month_is_refused(hibana, write):
    write("r", "user,item,date\nann,a,01/02/2024\nann,b,02/01/2024\n")
    message = hibana("split r --train a --test b --last 1", status=2).stderr
    assert "r:2" in message
    assert "--dates" in message


@pytest.mark.parametrize(
    ("path", "separator", "header"),
    [
        ("amazon-digital-music/rating.txt", ",", False),
        ("filmtrust/ratings.txt", None, False),
        ("lastfm-2k/user_artists.dat", None, True),
        ("ml-100k/u.data", None, False),
        ("ml-100k/u1.base", None, False),
        ("ml-100k/u1.test", None, False),
        ("ml-1m/ratings.csv.gz", ",", True),
        ("ml-latest-small/ratings.csv", ",", True),
        ("movietweetings-10k/ratings.dat", "::", False),
        ("movietweetings-100k/ratings.dat", "::", False),
    ],
)
def test_public_ratings_have_the_counts_of_a_plain_split(hibana, data, path, separator, header):
    file = data / "ratings" / path
    content = gzip.decompress(file.read_bytes()) if path.endswith(".gz") else file.read_bytes()
    rows = [line.split(separator) for line in content.decode().splitlines()[header:]]
    facts = {row["property"]: row["value"] for row in hibana("info", file).rows}
    counted = [len({row[0] for row in rows}), len({row[1] for row in rows}), len(rows)]
    assert [int(facts[name]) for name in ("users", "items", "ratings")] == counted


@pytest.mark.parametrize("name", ["hongloumeng-24264-0.txt", "ulysses-4300-0.txt"])
def test_public_texts_have_the_counts_of_a_plain_split(program, build, data, tmp_path, name):
    file = data / "text" / name
    program(build / "bin" / "word_count")("", file, "out")
    found = [
        line for part in tmp_path.glob("out/part-*") for line in part.read_bytes().splitlines()
    ]
    words = Counter(file.read_bytes().removeprefix("\ufeff".encode()).split())
    assert found
    assert sorted(found) == sorted(b"%b\t%d" % each for each in words.items() if each[1] >= 10)
