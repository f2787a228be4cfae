"""Columns of ids and numbers on their way to native code and back."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hibana import _columns
from hibana.errors import InputError

INTEGERS = [3, -7, 3, 0]
TEXT = ["b", "007", "7", "Zürich"]
FORMS = {
    "list": lambda values: values,
    "generator": iter,
    "numpy": np.array,
    "strided": lambda values: np.repeat(np.array(values), 2)[::2],
    "objects": lambda values: np.array(values, object),
    "series": lambda values: pd.Series(values, index=[9, 8, 7, 6]),
    "nullable": lambda values: pd.Series(values).convert_dtypes(),
    "categorical": lambda values: pd.Series(values, dtype="category"),
    "arrow": pa.array,
    "slice": lambda values: pa.array(values[-1:] + values)[1:],
    "chunks": lambda values: pa.chunked_array([values[:1], values[:0], values[1:]]),
    "dictionaries": lambda values: pa.chunked_array(
        [pa.array(part).dictionary_encode() for part in (values[:2], values[2:])]
    ),
}


def round_trip(values):
    ids = _columns.ids(values, "user")
    return _columns.id_array(ids.native.values(), ids.kind).tolist()


@pytest.mark.parametrize("values", [INTEGERS, TEXT, ["1", "2", "3", "4"]])
@pytest.mark.parametrize("form", FORMS)
def test_ids_come_back_as_they_were_given(form, values):
    assert round_trip(FORMS[form](values)) == values


@pytest.mark.parametrize(
    "values",
    [
        np.array([1, 200], np.uint8),
        np.array([1, 2**32 - 1], ">u4"),
        np.array([-(2**63), 2**63 - 1, 5]),
        np.array([2**64 - 1, 5], np.uint64),
        [2**64 - 1, 5],
        np.array([1.0, 2.0**52]),
        range(3, 9, 2),
        [Decimal(10**18), Decimal(-4)],
    ],
)
def test_integers_of_any_width_keep_their_value(values):
    assert round_trip(values) == [int(value) for value in values]


def test_other_layouts_of_text_are_read():
    assert round_trip(pa.array(TEXT, pa.string_view())) == TEXT
    assert round_trip(np.array(TEXT, np.dtypes.StringDType())) == TEXT
    assert round_trip(pd.Categorical(["a", "a", "a"], ["", "a"])) == ["a", "a", "a"]


@pytest.mark.parametrize(
    "values",
    [
        [1, 2, None],
        ["a", "b", None],
        ["a", "b", ""],
        ["a", "b", float("nan")],
        np.array([1, 2, np.nan]),
        np.ma.MaskedArray([1, 2, 3], [0, 0, 1]),
        pd.Series([1, 2, None], dtype="Int64"),
        pd.Series(["a", "b", None], dtype="category"),
        pd.Series(["a", "b", ""], dtype="category"),
        pa.chunked_array([["a"], ["b", ""]]),
    ],
)
def test_a_missing_id_is_refused_by_row(values):
    with pytest.raises(InputError, match="row 2: the user is missing"):
        _columns.ids(values, "user")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([1.0, 1.5], "row 1: the user is no exact integer"),
        ([1.0, 2.0**53], "row 1: the user is no exact integer"),
        ([1, "a"], "row 1: .* all numbers or all text"),
        (["a", "\ud800"], "row 1: the user is no valid Unicode"),
        ([1, (2, 3)], r"row 1: the user is \(2, 3\)"),
        ([True, False], "type bool"),
        ([2**64], "past 64 bits"),
        ([b"a"], "type binary"),
        (np.zeros((2, 2), int), "one dimension"),
    ],
)
def test_what_is_no_id_is_named(values, cause):
    with pytest.raises(InputError, match=cause):
        _columns.ids(values, "user")


def test_numbers_are_read_where_they_lie():
    values = np.arange(5.0)
    for column in (values, pd.Series(values, copy=False), pa.array(values)):
        assert np.shares_memory(_columns.number_array(column, "cost"), values)
    assert _columns.number_array([Decimal("0.1"), Decimal("2")], "cost").tolist() == [0.1, 2]


def test_numbers_of_several_types_may_share_a_list():
    assert _columns.number_array([Decimal("0.5"), 2**70, 1.5], "cost").tolist() == [0.5, 2**70, 1.5]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (None, "missing"),
        (np.nan, "missing"),
        (-np.inf, "too large"),
        (10**400, "too large"),
        ("n/a", "'n/a', which is no number"),
    ],
    ids=["none", "nan", "inf", "huge", "text"],
)
def test_a_number_that_is_not_finite_is_refused_by_row(bad, cause):
    with pytest.raises(InputError, match=f"row 1: the cost is {cause}"):
        _columns.numbers([1.0, bad], "cost")
