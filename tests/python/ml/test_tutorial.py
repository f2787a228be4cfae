"""One program on real PySpark and on Hibana, with only the import changed."""

from pathlib import Path

import pytest

TUTORIAL = Path(__file__).with_name("tutorial.py")


def report_on(package, films, folder):
    source = TUTORIAL.read_text().replace("from pyspark", f"from {package}")
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.argv", [TUTORIAL.name, str(films), str(folder)])
        exec(compile(source, TUTORIAL, "exec"), names)
    return names["report"]


@pytest.fixture(scope="module")
def films(ratings, tmp_path_factory):
    path = tmp_path_factory.mktemp("films") / "films.csv"
    names = {"name": ratings.user.map("u{}".format), "title": ratings.item.map("f{}".format)}
    table = ratings.assign(**names, fold=ratings.index % 5).drop(columns=["user", "item"])
    table.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def on_spark(real_spark, films):
    return report_on("pyspark", films, films.parent)


def test_a_tutorial_finds_what_it_does_on_spark(on_spark, spark, films, tmp_path):
    ours = report_on("hibana", films, tmp_path)
    assert {**ours, "metrics": None} == {**on_spark, "metrics": None}
    assert ours["metrics"] == pytest.approx(on_spark["metrics"], rel=0.05)
