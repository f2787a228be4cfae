"""Graph files that are past a limit are refused before they cost memory."""

import gzip

import pytest


def endless(start, line):
    """A gzip file in which the lines after `start` are more than the cap."""
    mebibyte = gzip.compress((line * ((1 << 20) // len(line))).encode(), 1)
    return gzip.compress(start.encode()) + mebibyte * 400


def with_doctype(declarations, content):
    return f"<!DOCTYPE graphml [{declarations}]>\n<graphml>{content}</graphml>"


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
LONG = "x" * 1_000_000
MANY = 10_000
PAST_A_LIMIT = {
    "XML nesting": (endless("<graphml>\n", "<a>\n"), "g:101: elements are nested past the limit"),
    "JSON nesting": (endless('{"nodes":\n', "[\n"), "g:101: values are nested past the limit"),
    "GML nesting": (endless("graph [\n", "a [\n"), "g:101: lists are nested past the limit"),
    "a GML string": (endless('graph [ a "\n', "text\n"), "g:1: the string is past the limit"),
    "entities in entities": (with_doctype(LAUGHS, "&e12;"), "g:2: entities expand past the limit"),
    "one entity many times": (
        with_doctype(f'<!ENTITY e "{LONG}">', "&e;" * MANY),
        "g:2: entities expand past the limit",
    ),
    "an entity in another file": (
        with_doctype('<!ENTITY e SYSTEM "links.xml">', "&e;"),
        "g:2: an entity refers to another file",
    ),
    "an entity that is not declared": (
        '<!DOCTYPE graphml SYSTEM "graphml.dtd"><graphml>&ouml;</graphml>',
        'g:1: the entity "ouml" is not declared',
    ),
    "a default in the DOCTYPE": (
        with_doctype(f'<!ATTLIST a b CDATA "{LONG}">', "<a/>" * MANY),
        'g:1: the DOCTYPE gives "b" a default',
    ),
    "a GraphML key's name": (
        f'<graphml><key id="k" attr.name="{LONG}"/><graph><node id="1">'
        + '<data key="k">1</data>' * MANY
        + "</node></graph></graphml>",
        "limit of 1,024 bytes",
    ),
    "a JSON key": (f'{{"nodes": [{{"{LONG}": {[1] * MANY}}}], "edges": []}}', "limit of 1,024"),
    "an id": (f'graph [ node [ id "{LONG}" ] ]', "limit of 65,536 bytes"),
    "a label": (f"NODES 1\n{LONG} 0 0\nEDGES 0\n", "limit of 65,536 bytes"),
    "DIMACS vertices": ("p sp 2000000000 1\na 1 2 3\n", "vertices are past the limit"),
    "DIMACS links": ("p sp 2000000000 1000000000\na 1 2 3\n", "declares 1000000000 links"),
    "METIS vertices": ("2000000000 1\n2\n1\n", "vertices are past the limit"),
    "METIS weights": ("2 1 10 999999999999\n2\n1\n", "a weight that the header promises"),
    "Matrix Market entries": (
        "%%MatrixMarket matrix coordinate pattern general\n2000000000 2000000000 2000000000\n1 2\n",
        "declares 2000000000 entries",
    ),
    "REPETITA rows": ("NODES 999999999999\na 0 0\nEDGES 0\n", "declares 999999999999 rows"),
    "TNTP nodes": (
        "<NUMBER OF NODES> 2000000000\n<NUMBER OF LINKS> 1\n1 2 3 4 5\n",
        "vertices are past the limit",
    ),
}


@pytest.mark.parametrize("command", ["distances --from=1", "matrix"])
@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_under_a_memory_cap(
    refusal_under_a_memory_cap, write, name, command
):
    content, message = PAST_A_LIMIT[name]
    file = write("g.metis" if name.startswith("METIS") else "g", content)
    assert message in refusal_under_a_memory_cap(command, file.name)
