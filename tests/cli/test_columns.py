"""How headers and columns are told from data, and what is refused as ambiguous."""

import pytest

ROWS = "".join(f"v{n},v{n + 1},1\n" for n in range(300))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("a,b,km\nx,y,1\n", "b,a,km\nz,y,2\n"),
        ("a,b,km\nx,y,1\n", "c,d,km\nz,y,2\n"),
        ("# from to cost\nx y 1\n", "# to from cost\nz y 2\n"),
    ],
)
def test_a_part_may_not_change_the_header(hibana, write, first, second):
    write("p/1.txt", first)
    write("p/2.txt", second)
    assert "the header differs" in hibana("components p --directed", status=2).stderr


@pytest.mark.parametrize("second", ["a,b,km\ny,z,2\n", "A,B,KM\ny,z,2\n", "y,z,2\n"])
def test_a_part_may_repeat_or_omit_an_unusual_header(hibana, write, second):
    write("p/1.csv", "A,B,km\nx,y,1\n")
    write("p/2.csv", second)
    found = hibana("distances p --from x --directed --weight km").rows
    assert {row["vertex"]: row["cost"] for row in found} == {"x": "0", "y": "1", "z": "3"}


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("components t.csv", "id,u,v,cost\n1,2,3,10\n", '"id", "u", "v" could be the start'),
        ("components t.csv", "edge,u,v\n1,7,8\n2,8,9\n3,7,9\n", 'right one "from"'),
        ("train t.csv --model m", "order_id,buyer,thing,rating\n1,ann,pen,4\n", "--user-column"),
    ],
)
def test_ids_are_not_guessed_from_among_spare_columns(hibana, write, command, text, message):
    write("t.csv", text)
    assert message in hibana(command, status=2).stderr


def test_chosen_headings_mark_the_header_of_a_table_of_text(hibana, write):
    write("r.csv", "buyer,thing\nann,pen\nbob,ink\n")
    hibana("train r.csv --model m --user-column buyer --item-column thing")
    found = hibana("recommend m").rows
    assert [(row["user"], row["item"]) for row in found] == [("ann", "ink"), ("bob", "pen")]


@pytest.mark.parametrize("mark", "#%")
def test_a_late_row_that_looks_like_a_comment_is_refused(hibana, write, mark):
    write("g.csv", f"from,to,cost\n{ROWS}{mark}tag,v0,1\n")
    message = f'g.csv:302: this could be a row or a comment; quote "{mark}tag"'
    assert message in hibana("components g.csv --directed", status=2).stderr


@pytest.mark.parametrize("path", ["p/2.csv", "p"])
def test_a_first_row_that_looks_like_a_comment_gets_a_notice(hibana, write, path):
    write("p/1.csv", ROWS)
    write("p/2.csv", f"#tag,v0,1\n{ROWS}#late,v0,1\n")
    assert "2.csv:1: skipping lines" in hibana(f"components {path} --directed").stderr


@pytest.mark.parametrize(
    ("comment", "cost"), [("u v timestamp", "1"), ("u v weight", "17"), ("made from maps", "17")]
)
def test_a_comment_with_one_known_name_is_the_header(hibana, write, comment, cost):
    write("g.txt", f"# {comment}\n1 2 17\n")
    assert hibana("route g.txt 1 2 --directed").column("cost") == [cost]


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("train t.csv --model m --user-column 1 --item-column 1", "user,item\na,b\n"),
        ("route t.csv 1 2 --directed --weight from", "from,to,cost\n1,2,3\n"),
        ("route t.csv 1 2 --directed --weight 2", "1,2,3\n"),
    ],
)
def test_a_column_cannot_have_two_roles(hibana, write, command, text):
    write("t.csv", text)
    assert "cannot be both" in hibana(command, status=2).stderr
