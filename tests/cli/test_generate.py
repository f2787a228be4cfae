"""The generators, and the samples that they made."""

import re
import statistics
from collections import Counter, defaultdict
from decimal import Decimal

import pytest

# Each is large enough for more than one block.
SIZES = {"road": 70_000, "social": 2**17, "backbone": 70_000, "ratings": 300_000, "text": 5_000_000}


def links(output):
    return [tuple(map(int, line.split(","))) for line in output.stdout.splitlines()[1:]]


def reached(pairs, start):
    neighbours = defaultdict(list)
    for a, b in pairs:
        neighbours[a].append(b)
        neighbours[b].append(a)
    seen, stack = {start}, [start]
    while stack:
        fresh = set(neighbours[stack.pop()]) - seen
        seen |= fresh
        stack += fresh
    return seen


@pytest.mark.parametrize("kind", SIZES)
def test_the_bytes_depend_on_the_seed_and_not_on_the_layout(hibana, kind):
    def digest(flags):
        return hash(hibana(f"generate {kind} --size {SIZES[kind]} {flags}").stdout)

    expected = digest("--master local[1] --partitions 1")
    assert digest("") == expected
    assert digest("--partitions 7") == expected
    assert digest("--seed 2") != expected


@pytest.mark.parametrize("kind", SIZES)
@pytest.mark.parametrize("size", [0, 10**15])
def test_a_size_out_of_range_is_refused(hibana, kind, size):
    assert "the size must be from" in hibana(f"generate {kind} --size {size}", status=2).stderr


def test_roads_are_a_sparse_two_way_grid_listed_by_start(hibana):
    rows = links(hibana("generate road --size 22500"))
    assert set(rows) == {(b, a, cost) for a, b, cost in rows}
    assert len(set(rows)) == len(rows)
    starts = [row[0] for row in rows]
    assert starts == sorted(starts)
    assert max(starts) < 22500
    assert max(Counter(starts).values()) == 4
    assert len(rows) / 22500 == pytest.approx(4 * (0.62 * 15 / 16 + 1 / 16), rel=0.02)
    assert statistics.median(row[2] for row in rows) == pytest.approx(1020, rel=0.05)
    assert len(reached((row[:2] for row in rows), starts[len(starts) // 2])) > 0.95 * 22500


def test_a_social_network_is_two_way_and_has_hubs(hibana):
    rows = links(hibana("generate social --size 4000"))
    assert len(rows) == 16 * 4096
    assert Counter(rows) == Counter((b, a, cost) for a, b, cost in rows)
    assert [row[0] for row in rows] == sorted(row[0] for row in rows)
    assert {row[2] for row in rows} == set(range(1, 256))
    # The top hub is the vertex that takes the likelier half, at 76%, at each of 12 levels.
    top = max(Counter(row[0] for row in rows).values())
    assert top == pytest.approx(len(rows) * 0.76**12, rel=0.1)


@pytest.mark.parametrize("size", [3, 4, 10, 50])
def test_a_backbone_survives_the_loss_of_any_router(hibana, size):
    rows = links(hibana(f"generate backbone --size {size}"))
    assert all(cost > 0 for *_, cost in rows)
    assert len({frozenset(row[:2]) for row in rows}) == len(rows)
    for lost in range(size):
        left = [(a, b) for a, b, _ in rows if lost not in (a, b)]
        assert reached(left, (lost + 1) % size) == set(range(size)) - {lost}


@pytest.mark.parametrize("size", [1, 100, 280_000])
def test_there_are_as_many_ratings_as_asked_for_and_no_pair_twice(hibana, size):
    rows = hibana(f"generate ratings --size {size}").rows
    assert len({(row["user"], row["item"]) for row in rows}) == len(rows) == size
    assert {float(row["rating"]) for row in rows} <= {stars / 2 for stars in range(1, 11)}


def test_ratings_have_tastes_that_a_model_can_learn(hibana, write):
    header, *rows = hibana("generate ratings --size 100000").stdout.splitlines(keepends=True)
    write("test.csv", header + "".join(rows[::10]))
    write("train.csv", header + "".join(row for i, row in enumerate(rows) if i % 10))
    hibana("train train.csv --model m")
    metrics = {row["metric"]: row for row in hibana("evaluate m test.csv").rows}
    assert float(metrics["ndcg@10"]["value"]) > 2 * float(metrics["ndcg@10"]["baseline"])


@pytest.mark.parametrize("size", [2, 3, 1000, 2**22 + 1])
def test_text_has_as_many_bytes_as_asked_for(hibana, size):
    text = hibana(f"generate text --size {size}").stdout
    assert len(text) == size
    assert all(re.fullmatch("[a-z]+( [a-z]+)*", line) for line in text.split("\n")[:-1])


def test_words_follow_zipfs_law(hibana):
    counts = Counter(hibana("generate text --size 3000000").stdout.split()).most_common(100)
    assert counts[9][1] / counts[99][1] == pytest.approx(10, rel=0.2)


@pytest.mark.parametrize("kind", ["road", "backbone"])
def test_options_respell_the_same_network(hibana, kind):
    line = f"generate {kind} --size 900"
    plain = links(hibana(line))
    respelt = hibana(f"{line} --shuffle-ids --string-ids --decimal-costs").rows
    assert [Decimal(row["cost"]) * 100 for row in respelt] == [cost for *_, cost in plain]
    names = {(a, row["from"]) for (a, _, _), row in zip(plain, respelt, strict=True)}
    names |= {(b, row["to"]) for (_, b, _), row in zip(plain, respelt, strict=True)}
    assert len(names) == len(dict(names)) == len({name for _, name in names})
    assert sum(name == f"v{number}" for number, name in names) < 10


def test_an_edge_list_has_spaces_and_no_header(hibana, tmp_path):
    hibana("generate road --size 100 --output g.wel")
    table = hibana("generate road --size 100").stdout
    assert (tmp_path / "g.wel").read_text() == table.split("\n", 1)[1].replace(",", " ")


def test_the_samples_are_what_their_page_says(hibana, root):
    page = (root / "datasets" / "README.md").read_text()
    recipes = re.findall(r"`samples/(\S+)` \|.*`hibana (generate .*)`", page)
    assert len(recipes) == 3
    for name, line in recipes:
        assert hibana(line).stdout == (root / "datasets" / "samples" / name).read_text()
