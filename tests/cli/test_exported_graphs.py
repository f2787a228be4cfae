"""Graph files as other programs write them."""

import json
import math

import networkx as nx
import pytest
import scipy.io

# Each file has these links, undirected: Köln-Bonn costs 2, Bonn-Aix 3 and Köln-Aix 10.
LINKS = [("Köln", "Bonn", 2), ("Bonn", "Aix", 3), ("Köln", "Aix", 10)]
NAMES = ["Köln", "Bonn", "Aix"]
NUMBERED = [(NAMES.index(a), NAMES.index(b), cost) for a, b, cost in LINKS]


def each(template, rows):
    return "\n".join(template.format(*row) for row in rows)


def yed():
    label = '<data key="d0"><y:ShapeNode><y:NodeLabel>{1}<y:LabelModel/></y:NodeLabel>'
    node = '<node id="n{0}">' + label + "</y:ShapeNode></data></node>"
    edge = '<edge source="n{}" target="n{}"><data key="d1"><y:PolyLineEdge><y:EdgeLabel>{}'
    return f"""<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<graphml xmlns:y="http://www.yworks.com/xml/graphml">
<key for="node" id="d0" yfiles.type="nodegraphics"/>
<key for="edge" id="d1" yfiles.type="edgegraphics"/><graph edgedefault="undirected">
<node id="g" yfiles.foldertype="group">{label.format(0, "Rhine")}</y:ShapeNode></data>
<graph id="g:">{each(node, enumerate(NAMES))}</graph></node>
{each(edge + "</y:EdgeLabel></y:PolyLineEdge></data></edge>", NUMBERED)}</graph></graphml>"""


def graphml(keys="", weight="weight"):
    edge = '<edge source="{}" target="{}"><data key="' + weight + '">{}</data></edge>'
    nodes = each('<node id="{1}"/>', enumerate(NAMES))
    return f"<graphml>{keys}<graph>{nodes}{each(edge, LINKS)}</graph></graphml>"


def gml(edge):
    nodes = each('node [ id {} label "{}" ]', enumerate(NAMES)).replace("ö", "&ouml;")
    return f'Creator\t"yFiles"\ngraph\n[\n{nodes}\n{each(edge, NUMBERED)}\n]'


def node_link(nodes, links, **more):
    return json.dumps({"nodes": list(nodes), "edges": list(links), **more})


def weighted(links, start="source", end="target"):
    return ({start: a, end: b, "weight": cost} for a, b, cost in links)


SHARED_KEY = '<key id="k" for="edge" attr.name="weight"/><key id="k" for="node" attr.name="hue"/>'
EXPORTS = {
    "GML with named entities": gml("edge [ source {} target {} weight {} ]"),
    "Gephi's GML": gml("edge [ source {} target {} weight {}.0 directed 0 ]"),
    "GraphML with no keys": graphml(),
    "GraphML with a key for nodes and for edges": graphml(SHARED_KEY, "k"),
    "GraphML after blank lines": '\n\n  <?xml version="1.0"?>' + graphml(),
    "D3 by position": node_link(({"id": name} for name in NAMES), weighted(NUMBERED)),
    "D3 by name": node_link(({"name": name} for name in NAMES), weighted(LINKS)),
    "D3 after a layout": node_link(
        ({"id": name} for name in NAMES),
        weighted(({"id": a}, {"id": b}, cost) for a, b, cost in LINKS),
    ),
    "vis.js": node_link(({"id": name} for name in NAMES), weighted(LINKS, "from", "to")),
    "rustworkx": node_link(
        ({"id": i, "data": {"label": name}} for i, name in enumerate(NAMES)),
        ({"source": a, "target": b, "data": {"weight": str(cost)}} for a, b, cost in NUMBERED),
    ),
    "Graphology": node_link(
        ({"key": name} for name in NAMES),
        ({"source": a, "target": b, "attributes": {"weight": cost}} for a, b, cost in LINKS),
        options={"type": "undirected"},
    ),
}


def assert_is_the_triangle(hibana, flags=""):
    (row,) = hibana(f"route g Aix Köln {flags}").rows
    assert (row["cost"], row["path"]) == ("5", "Aix > Bonn > Köln")


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_labels_and_costs(hibana, write, name):
    write("g", EXPORTS[name])
    assert_is_the_triangle(hibana)


def test_a_yed_drawing_gives_its_labels_and_the_vertices_in_its_groups(hibana, write):
    write("g", yed())
    assert '"label" could be the cost' in hibana("route g Aix Köln", status=2).stderr
    assert_is_the_triangle(hibana, "--weight label")


@pytest.mark.parametrize(
    "save",
    [nx.write_gml, nx.write_graphml, lambda g, p: p.write_text(json.dumps(nx.node_link_data(g)))],
    ids=["GML", "GraphML", "JSON"],
)
def test_networkx_may_write_numbers_that_are_missing_or_infinite(hibana, tmp_path, save):
    graph = nx.MultiGraph()
    graph.add_weighted_edges_from(LINKS, capacity=math.nan, note="NaN [", limit=-math.inf)
    save(graph, tmp_path / "g")
    assert_is_the_triangle(hibana)
    assert hibana("matrix g").column("cost").count("5") == 2

    nx.set_edge_attributes(graph, math.nan, "weight")
    save(graph, tmp_path / "g")
    assert "cost" in hibana("route g Aix Köln", status=2).stderr.replace("weight", "cost")


def test_an_attribute_that_one_link_lacks_could_still_be_the_cost(hibana, write):
    write("g", gml("edge [ source {} target {} length {} ]").replace("length 10", ""))
    assert '"length" could be the cost' in hibana("route g Aix Köln", status=2).stderr


def test_links_may_not_differ_in_direction(hibana, write):
    write("g", gml("edge [ source {0} target {1} directed {0} ]"))
    assert "g:8: directed and undirected edges are mixed" in hibana("info g", status=2).stderr


def test_scipy_may_write_unsigned_costs_but_no_dense_matrix(hibana, tmp_path):
    graph = nx.Graph()
    graph.add_weighted_edges_from(LINKS)
    matrix = nx.to_scipy_sparse_array(graph, dtype="uint32")
    scipy.io.mmwrite(tmp_path / "g.mtx", matrix)
    assert hibana("distances g.mtx --from 1").column("cost") == ["0", "2", "5"]
    scipy.io.mmwrite(tmp_path / "g.mtx", matrix.toarray())
    assert "save it as a sparse one" in hibana("info g.mtx", status=2).stderr


def test_a_dimacs_comment_needs_no_blank(hibana, write):
    write("g", "c=====\np sp 2 1\nc-----\na 1 2 7\n")
    assert hibana("route g 1 2").column("cost") == ["7"]


@pytest.mark.parametrize(
    ("declared", "real"),
    [
        ("ISO-8859-1", "latin-1"),
        ("windows-1252", "cp1252"),
        ("utf8", "utf-8"),
        ("UTF-16", "utf-16"),
        ("utf-16", "utf-8"),  # .NET writes this.
        ("UTF-8", "utf-16"),  # An editor has saved the last two again.
        ("ISO-8859-1", "utf-8-sig"),
    ],
)
def test_xml_is_in_the_encoding_of_its_mark_or_else_of_its_declaration(
    hibana, write, declared, real
):
    write("g", (f"<?xml version='1.0' encoding='{declared}'?>\n" + graphml()).encode(real))
    assert_is_the_triangle(hibana)


@pytest.mark.parametrize("step", [1, -1])
def test_a_graphml_key_for_nodes_and_one_for_edges_may_share_an_id(hibana, write, step):
    keys = [
        '<key id="k" for="node" attr.name="label"/>',
        '<key id="k" for="edge" attr.name="cost"/>',
    ]
    write(
        "g",
        f'<graphml>{"".join(keys[::step])}<graph edgedefault="directed">'
        '<node id="1"><data key="k">Ulm</data></node><node id="2"><data key="k">Kiel</data></node>'
        '<edge source="1" target="2"><data key="k">7</data></edge></graph></graphml>',
    )
    assert hibana("route g Ulm Kiel").column("cost") == ["7"]
