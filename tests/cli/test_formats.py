"""Graph files that are no tables."""

import gzip
from compression import zstd

import pytest

# One network: 1-2 costs 2, 2-3 costs 3, 1-3 costs 10, and 4 has no link.
FILES = {
    "GML": """# made for this test
Creator "a [test]"
graph
[
  edge [ source 1 target 2 weight 2 graphics [ weight 9 ] ]
  node [ id 1 ] node [ id 2 ] node [ id 3 ] node [ id 4 ]
  edge [ source 2 target 3 weight 3.0 ] edge [ source 1 target 3 weight 1e1 ]
]""",
    "GraphML": """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="k" for="edge" attr.name="cost"><default>10</default></key><graph edgedefault="undirected">
<node id="1"/><node id="2"/><node id="3"/><node id="4"/>
<edge source="1" target="2"><data key="k">2</data></edge>
<edge source="2" target="3"><data key="k">3</data></edge><edge source="1" target="3"/>
</graph></graphml>""",
    "METIS": "% comment\n4 3 001\n2 2 3 10\n1 2 3 3\n2 3 1 10\n\n",
    "Matrix Market": "% saved again\n%%MatrixMarket matrix coordinate real symmetric\n4 4 3\n"
    "2 1 2\n3 2 3\n3 1 10\n",
    "node-link JSON": """{"directed": false, "nodes": [{"id": 1}, {"id": 2}, {"id": 3}, {"id": 4}],
"links": [{"source": 1, "target": 2, "weight": 2}, {"source": 2, "target": 3, "weight": 3.0},
{"source": 1, "target": 3, "weight": 10}]}""",
    "SNDlib native": "?SNDlib native format\nNODES (\n1 ( 0 0 )\n2\n3\n4\n)\nLINKS (\n"
    "a ( 1 2 ) 0 0 2 7 ( )\nb ( 2 3 ) 0 0 3 7 ( 1 2 )\nc ( 1 3 ) 0 0 10 7 ( )\n)\n",
    "SNDlib XML": """<?xml version="1.0"?><network><networkStructure>
<nodes><node id="1"/><node id="2"/><node id="3"/><node id="4"/></nodes><links>
<link><source>1</source><target>2</target><routingCost>2</routingCost></link>
<link><source>2</source><target>3</target><routingCost>3</routingCost></link>
<link><source>1</source><target>3</target><routingCost>10</routingCost></link>
</links></networkStructure></network>""",
    "REPETITA": "NODES 4\nlabel x y\n1 0 0\n2 0 0\n3 0 0\n4 0 0\n\nEDGES 3\n"
    "label src dest weight bw delay\na 0 1 2 9 9\nb 1 2 3 9 9\nc 0 2 10 9 9\n",
    "TNTP": "<NUMBER OF NODES> 4\n<NUMBER OF LINKS> 3\n<END OF METADATA>\n~ a comment\n"
    "1 2 9 9 2 ;\n2 3 9 9 3\n1 3 9 9 10;\n",
}


def properties(output):
    return {row["property"]: row["value"] for row in output.rows}


@pytest.mark.parametrize("name", FILES)
def test_formats_are_known_by_content_even_gzipped_with_windows_line_ends(hibana, write, name):
    write("plain", FILES[name])
    write("packed", gzip.compress(("\ufeff" + FILES[name].replace("\n", "\r\n")).encode()))
    found = properties(hibana("info plain"))
    assert [found[key] for key in ("format", "vertices", "links")] == [name, "4", "3"]
    assert hibana("distances packed --from 1").column("cost") == ["0", "2", "5", "inf"]


@pytest.mark.parametrize("name", FILES)
def test_formats_may_be_in_utf16_and_packed_with_zstd(hibana, write, name):
    write("packed", zstd.compress(FILES[name].encode("utf-16")))
    assert hibana("distances packed --from 1").column("cost") == ["0", "2", "5", "inf"]


def changed(name, old, new):
    assert old in FILES[name]
    return FILES[name].replace(old, new, 1)


BROKEN = [
    (FILES["GML"][:-1], 'g:3: the list "graph" has no closing'),
    (changed("GML", "target 2", "target 8"), 'g:5: the link ends at "8"'),
    (changed("GML", "id 4", "id 3"), 'g:6: vertex "3" was declared already'),
    (changed("GML", "weight 3.0", ""), 'g:7: the link has no "weight"'),
    (FILES["GML"].replace("weight", "dist"), '"dist" could be the cost; choose it with --weight'),
    (changed("GraphML", "</edge>", "</egde>"), "g:4: bad XML: mismatched tag"),
    (changed("GraphML", ">3<", ">far<"), 'g:5: cost "far" is not a number'),
    (changed("GraphML", "<edge ", '<edge directed="both" '), "g:4: directed is true or false"),
    (f'<graphml><key id="k"><default>{"x" * 5000}</default></key><graph/></graphml>', "4,096"),
    ("<graphml>" + "<a>" * 100_000, "g:1: elements are nested past the limit"),
    (changed("Matrix Market", "4 4 3", "4 4 99999999999"), "g:3: declares 99999999999 entries"),
    (changed("Matrix Market", "4 4 3", "2000000000 2000000000 3"), "past the limit"),
    (changed("node-link JSON", "3.0", "3.0.0"), "g:2: bad JSON"),
    (changed("node-link JSON", '"source": 2,', ""), "g: links[1]: "),
    (FILES["SNDlib native"][:-2], 'g:8: the section "LINKS" never ends'),
    (changed("REPETITA", "b 1 2", "b 1 4"), 'g:11: vertex "4" is not one of the 4'),
    (changed("TNTP", "2 3 9 9 3\n", ""), "g:2: declares 3 links, but the file has 2"),
    ("DEMANDS 1\nlabel src dest bw\nd 0 1 1\n", "holds demands, not links"),
]


@pytest.mark.parametrize(("text", "message"), BROKEN, ids=[message for _, message in BROKEN])
def test_a_broken_file_gets_its_place_and_cause(hibana, write, text, message):
    write("g", text)
    assert message in hibana("distances g --from 1", status=2).stderr


def test_a_table_with_short_rows_is_no_adjacency_list(hibana, write):
    write("g.txt", "1 2 5\n2 3 4\n3 4\n4\n")
    assert "rows differ in length" in hibana("route g.txt 1 4", status=2).stderr


def test_a_metis_edge_must_be_listed_at_both_ends(hibana, write):
    write("g.graph", "3 2\n2\n1 3\n\n")
    assert "g.graph:3: vertex 2 lists 3, but line 4" in hibana("info g.graph", status=2).stderr


def test_a_metis_file_may_lose_its_final_blank_lines_but_no_others(hibana, write):
    write("g.graph", "4 1\n2\n1")
    assert properties(hibana("info g.graph"))["isolated vertices"] == "2"
    write("g.graph", "4 2\n2\n1 3")
    assert "g.graph:1: declares 4 vertices" in hibana("info g.graph", status=2).stderr


def cities(third):
    return f"""graph [ node [ id 7 label "K&#246;ln &amp; Bonn" Longitude 0 Latitude 0 ]
    node [ id 8 label "Aix" Longitude 1 Latitude 0 ] node [ id 9 label "{third}" lon 1 lat 90 ]
    edge [ source 7 target 8 ] edge [ source 8 target 9 name "north" ] ]"""


def test_unique_labels_name_vertices_in_output_and_ids_still_find_them(hibana, write):
    write("g", cities("Pole"))
    assert hibana("route g 7 Pole --weight km").rows == [
        # 91 degrees of a great circle
        {"cost": "10118.752", "hops": "2", "path": "Köln & Bonn > Aix > Pole", "links": "1 > north"}
    ]
    assert hibana("pagerank g").column("vertex") == ["Aix", "Köln & Bonn", "Pole"]
    assert hibana("components g").column("component") == ["Aix"] * 3


def test_repeated_labels_leave_ids_in_output_and_list_their_candidates(hibana, write):
    write("g", cities("Aix"))
    assert hibana("route g 'Köln & Bonn' 9").column("path") == ["7 > 8 > 9"]
    assert 'use one of the ids "8", "9"' in hibana("route g 7 Aix", status=2).stderr


def test_routes_start_and_end_in_zones_but_never_pass_through(hibana, write):
    write("g", "<FIRST THRU NODE> 3\n" + FILES["TNTP"])
    assert hibana("distances g --from 1").column("cost") == ["0", "2", "10", "inf"]
    assert hibana("route g 2 3").column("links") == ["2"]


def test_graphalytics_files_bring_their_vertices_and_direction(hibana, write):
    write("g.e", "2 1 0.5\n")
    write("g.v", "1\n2\n3\n")
    write("g.properties", "graph.g.directed = false\ngraph.g.meta.edges = 1\n")
    assert hibana("distances g.e --from 1").column("cost") == ["0", "0.5", "inf"]
    write("lists", "1 2 3\n2\n3 4\n")
    assert hibana("distances lists --from 1").column("cost") == ["0", "1", "1", "2"]


def test_dimacs_files_take_km_from_the_coordinates_beside_them(hibana, write):
    write("g.gr", "p sp 2 1\na 1 2 7\n")
    write("g.co", "p aux sp co 2\nv 1 0 0\nv 2 0 1000000\n")
    assert hibana("route g.gr 1 2 --weight km").column("cost") == ["111.195"]


def test_info_lists_bridges_and_cut_vertices(hibana, write):
    write("g.csv", "from,to,name\na,b,one\na,b,two\nb,c,spur\n")
    listed = hibana("info g.csv --undirected --list").stdout.splitlines()
    assert listed[-4:] == ["bridges,1", "cut vertices,1", "bridge,spur", "cut vertex,b"]
