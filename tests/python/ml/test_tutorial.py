"""Programs on real PySpark and on Hibana, with only the import changed."""

from pathlib import Path

import pytest


def report_on(tutorial, package, films, folder):
    source = tutorial.read_text().replace("from pyspark", f"from {package}")
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.argv", [tutorial.name, str(films), str(folder)])
        exec(compile(source, tutorial, "exec"), names)
    return names["report"]


@pytest.fixture(scope="module")
def films(ratings, tmp_path_factory):
    path = tmp_path_factory.mktemp("films") / "films.csv"
    names = {"name": ratings.user.map("u{}".format), "title": ratings.item.map("f{}".format)}
    table = ratings.assign(**names, fold=ratings.index % 5).drop(columns=["user", "item"])
    table.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module", params=["tutorial.py", "rdd_tutorial.py"])
def tutorial(request):
    return Path(__file__).with_name(request.param)


@pytest.fixture(scope="module")
def on_spark(tutorial, real_spark, films):
    return report_on(tutorial, "pyspark", films, films.parent)


def test_a_tutorial_finds_what_it_does_on_spark(tutorial, on_spark, spark, films, tmp_path):
    ours = report_on(tutorial, "hibana", films, tmp_path)
    assert {**ours, "metrics": None} == {**on_spark, "metrics": None}
    assert ours["metrics"] == pytest.approx(on_spark["metrics"], rel=0.05)
