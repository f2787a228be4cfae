"""`hibana save`, whose folder gives the answers of the file that it came from."""

import gzip

import pytest

FILES = {
    "cables.csv": "from,to,cost,name,capacity,groups\n"
    "1,2,0.1,west,10,duct\n2,3,0.2,,20,duct|x\n1,3,0.3,007,,\n3,oslo,5,n,5,\n3,3,1,loop,1,\n",
    "doubles.csv": "from,to,cost\n1,2,0.12345678901234567890123\n2,1,1e20\n2,3,1\n3,2,1\n",
    "negative.csv": "from,to,cost\n1,2,4\n2,1,4\n2,3,-1\n3,2,2\n",
    "arcs.gr": "p sp 4 3\na 1 2 5\na 2 3 5000000000\na 3 1 0\n",
    "plain.graph": "4 2\n2\n1 3\n2\n\n",
    "labels.gml": 'graph [ node [ id 1 label "A" x 1 y 2 ] node [ id 3 label "C" x 2 y 3 ]\n'
    "edge [ source 1 target 3 ] ]\n",
}
FLAGS = {"cables.csv": "--undirected", "labels.gml": "--weight km"}
QUESTIONS = [
    "distances {} --from 1",
    "distances {} --from 1 --weight hops",
    "route {} 1 3",
    "route {} 1 3 --k 3",
    "pagerank {}",
    "components {}",
]


@pytest.mark.parametrize("name", FILES)
def test_a_folder_answers_as_its_file_did(hibana, write, name):
    path = write(name, FILES[name])
    flags = FLAGS.get(name, "")
    hibana(f"save {name} --output saved {flags} --partitions 3")
    wanted = {}
    for question in QUESTIONS:
        clash = "--weight" in flags and question.split()[0] in ("pagerank", "components")
        own = "" if clash or ("--weight" in flags and "--weight" in question) else flags
        wanted[question] = hibana(f"{question.format(name)} {own}").stdout
    counts = hibana(f"info {name} --list {flags}").rows
    path.unlink()
    for question, answer in wanted.items():
        assert hibana(question.format("saved")).stdout == answer
    assert hibana("route saved 1 3 --partitions 3").stdout == wanted["route {} 1 3"]
    found = hibana("info saved --list").rows
    assert found[0] == {"property": "format", "value": "saved network"}
    start = [row["property"] for row in counts].index("vertices")
    assert found[start - len(counts) :] == counts[start:]


def test_capacities_and_groups_are_kept(hibana, write):
    write("g.csv", FILES["cables.csv"])
    write("d.csv", "from,to,volume\n1,oslo,4\n")
    hibana("save g.csv --undirected --output saved")
    question = "failures {} d.csv --undirected --fail links,groups"
    assert hibana(question.format("saved")).stdout == hibana(question.format("g.csv")).stdout


def test_a_direction_in_doubt_stays_so_and_a_stated_one_is_fixed(hibana, write):
    write("g.txt", "a b\nb c\n")
    hibana("save g.txt --output open")
    assert "--undirected" in hibana("route open c a", status=2).stderr
    assert hibana("route open c a --undirected").column("cost") == ["2"]
    assert hibana("route open c a --directed").column("cost") == ["inf"]
    hibana("save g.txt --undirected --output fixed")
    assert "drop --directed" in hibana("route fixed c a --directed", status=2).stderr
    assert "--weight takes" in hibana("route fixed c a --weight delay", status=2).stderr


def test_only_a_saved_network_is_replaced(hibana, write):
    write("g.txt", "a b\n")
    notes = write("mine/notes.txt", "keep")
    assert "notes.txt" in hibana("save g.txt --output mine --overwrite", status=2).stderr
    assert notes.read_text() == "keep"
    assert "already exists" in hibana("save g.txt --output g.txt --overwrite", status=2).stderr
    hibana("save g.txt --output saved")
    assert "already exists" in hibana("save g.txt --output saved", status=2).stderr
    hibana("save saved --undirected --output saved --overwrite")
    assert hibana("route saved b a").column("cost") == ["1"]


@pytest.mark.parametrize("part", ["_facts", "_links/part-00001", "_graph/part-00001"])
def test_a_damaged_file_is_named(hibana, write, tmp_path, part):
    write("g.csv", FILES["cables.csv"])
    hibana("save g.csv --undirected --output saved")
    content = bytearray((tmp_path / "saved" / part).read_bytes())
    content[-15] ^= 1
    write(f"saved/{part}", bytes(content))
    assert f"{part}: the file is damaged" in hibana("route saved 1 3", status=2).stderr


def test_the_stored_sample_of_version_1_opens(hibana, root):
    folder = root / "tests/graph/stored/version-1/network"
    assert hibana("route", folder, 1, "oslo").stdout.splitlines()[1] == "5.3,2,1 > 3 > oslo,007 > n"
    assert hibana("route", folder, 1, 2, "--without", "duct").column("cost") == ["inf"]


def test_a_huge_first_line_is_judged_by_its_start(hibana, write):
    padding = "x" * (17 << 20)
    text = f'{{"note": "{padding}", "nodes": [{{"id": 1}}], "links": []}}'
    for path in write("one", text), write("one.json.gz", gzip.compress(text.encode(), 1)):
        assert hibana("info", path).column("value")[0] == "node-link JSON"
    write("junk", padding)
    assert "limit of 1048576 bytes" in hibana("route junk a b", status=2).stderr


def test_an_empty_folder_can_be_saved_to_and_a_result_kept_in_it(hibana, write, tmp_path):
    write("g.csv", "from,to,cost\na,b,2\n")
    (tmp_path / "saved").mkdir()
    hibana("save g.csv --directed --output saved")
    hibana("distances saved --from a --output saved/costs.csv")
    assert hibana("route saved a b").column("cost") == ["2"]
