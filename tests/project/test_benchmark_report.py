"""How the benchmarks judge a row and write it down. None of this needs the peers."""

import pytest
from harness import measure, report


def test_sides_take_turns_and_the_median_counts():
    clock = iter([1, 10, 9, 20, 2, 90])
    assert measure.interleave(3, lambda: next(clock), lambda: next(clock)) == [2, 20]


def test_a_near_miss_is_a_miss_and_does_not_round_up_to_the_target():
    result = measure.speedup(0.1, "GAP", 0.1999, target=2)
    assert (result.hibana, result.ratio, result.verdict) == ("100 ms", "1.99x", "**missed**")
    assert measure.speedup(0.1, "GAP", 0.2, target=2).verdict == "met"


def test_answers_that_differ_stop_the_row():
    with pytest.raises(measure.DisagreementError, match="reached: 5 against 6"):
        measure.agree("reached", 5, 6)


def test_a_run_replaces_only_its_own_rows(write):
    page = write("page.md", "# Title\n")
    order = ["first", "second", "third"]
    old = {"third": measure.Result("3 s"), "second": measure.Result("2 s")}
    report.update(page, old, order, {"CPU": "one"})
    page.write_text(page.read_text() + "\nMethod\n")
    new = {"first": measure.Result("1 s"), "second": measure.Result("5 s")}
    report.update(page, new, order, {"Spark": "4"})
    cells = [line.split(" | ")[:2] for line in page.read_text().splitlines() if "---" not in line]
    assert cells == [
        ["# Title"],
        [""],
        ["| Row", "Hibana"],
        ["| first", "1 s"],
        ["| second", "5 s"],
        ["| third", "3 s"],
        [""],
        ["| Part", "As measured |"],
        ["| CPU", "one |"],
        ["| Spark", "4 |"],
        [""],
        ["Method"],
    ]
