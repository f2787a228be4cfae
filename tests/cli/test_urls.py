"""URLs that need no server. tests/s3 and tests/hdfs have the rest."""

LINKS = "from,to,cost\na,b,1\n"


def test_a_file_url_is_a_local_path(hibana, write, tmp_path):
    write("parts/0.csv", LINKS)
    url = f"file://{tmp_path}"
    hibana(f"save '{url}/p*/{{0,1}}.csv' --directed --output {url}/saved")
    hibana(f"distances {url}/saved --from a --output {url}/costs.csv")
    assert (tmp_path / "costs.csv").read_text() == hibana("distances saved --from a").stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["costs.csv", "parts", "saved"]


def test_a_file_url_cannot_hide_that_the_output_is_the_input(hibana, write):
    path = write("g.csv", LINKS)
    said = hibana(f"pagerank g.csv --output file://{path}", status=2).stderr
    assert "would replace the input" in said


def test_an_unknown_scheme_is_named_without_the_rest_of_its_url(hibana):
    said = hibana("info ftp://me:hush@host/g.csv", status=2).stderr
    assert "ftp:// is no storage that Hibana knows" in said
    assert "s3://" in said
    assert "hush" not in said
