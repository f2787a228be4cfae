"""Commands whose executors leave as soon as they are idle."""

import pytest

EAGER = (
    "--master local-cluster --conf hibana.dynamic.enabled=true --conf hibana.dynamic.min=0 "
    "--conf hibana.dynamic.max=3 --conf hibana.dynamic.idle=0s"
)


@pytest.fixture
def master():
    return "local[2]"


def test_a_graph_command_gives_the_local_answer_and_tells_of_no_loss(hibana, root):
    line = f"distances {root}/datasets/samples/backbone.csv --undirected --from Alder"
    assert hibana(f"{line} {EAGER}") == hibana(line)


def test_training_gives_the_local_model(hibana, root):
    for model, flags in (("fixed", ""), ("elastic", EAGER)):
        hibana(f"train {root}/datasets/samples/ratings.csv --model {model} {flags}")
    lists = [hibana(f"recommend {model}").rows for model in ("fixed", "elastic")]
    assert lists[0]
    assert lists[0] == lists[1]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("min=-1", "hibana.dynamic.min takes a whole number from 0 to 128"),
        ("min=4", "hibana.dynamic.min is 4, which is more than hibana.dynamic.max, 3"),
        ("idle=soon", "hibana.dynamic.idle takes a time"),
    ],
)
def test_bad_bounds_are_refused(hibana, root, setting, message):
    line = f"pagerank {root}/datasets/samples/backbone.csv --undirected {EAGER}"
    assert message in hibana(f"{line} --conf hibana.dynamic.{setting}", status=2).stderr
