"""A trained recommender."""

from functools import cached_property
from typing import Any, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from hibana import _columns, _native
from hibana._paths import path_text
from hibana._wording import worded
from hibana.context import application
from hibana.errors import InputError
from hibana.ml import _questions as ask
from hibana.ml._options import Method, Reading, StrPath, choice, rating_columns
from hibana.ml._questions import History, Id, Ids, Items
from hibana.ml._scratch import Scratch
from hibana.ml._tables import Kind, Table, columns_of, is_path, source_of
from hibana.ml.results import (
    Evaluation,
    Explanation,
    Factors,
    Fit,
    Matches,
    Metric,
    Recommendations,
    Summary,
    record,
)

__all__ = ["Model"]

_Axis, _ListKind = _native.ml.Axis, _native.ml.ListKind


class Model:
    """A model's folder, mapped into memory. It never changes, and threads may share it."""

    def __init__(
        self,
        native: _native.ml.Model,
        folder: str,
        user_ids: Kind,
        item_ids: Kind,
        scratch: Scratch | None = None,
    ) -> None:
        """Use `fit` or `Model.open`."""
        self._native, self._scratch = native, scratch
        self._folder = _native.storage.absolute(folder)
        self._kinds = (user_ids, item_ids)

    @staticmethod
    def open(folder: StrPath, *, user_ids: Kind = None, item_ids: Kind = None) -> Model:
        """Ids come back as `int` if all of a side's are integers; `user_ids=str` keeps text."""
        path = path_text(folder)
        return Model(_native.ml.Model.open(path), path, user_ids, item_ids)

    @worded
    def save(self, folder: StrPath, *, overwrite: bool = False) -> None:
        """The folder appears whole or not at all. `overwrite` replaces only a model."""
        self._native.save(path_text(folder), overwrite)

    def verify(self) -> int:
        """Checks every byte, and returns their number."""
        return self._native.verify()

    def __repr__(self) -> str:
        fits = " and ".join(f"{fit.method} rank {fit.rank}" for fit in self.fits.values())
        return f"<Model of {self.summary.users} users and {self.summary.items} items, {fits}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the files, so that it outlives the folder."""
        copy = Scratch()
        self.save(copy.folder)
        files = {file.name: file.read_bytes() for file in copy.folder.iterdir()}
        return _unpickled, (files, *self._kinds)

    @cached_property
    def summary(self) -> Summary:
        return record(Summary, self._native.summary)

    @cached_property
    def fits(self) -> dict[Method, Fit]:
        """The settings of each method that was fitted."""
        found = (self._native.fit(method) for method in _native.ml.Method)
        fits = [record(Fit, fit) for fit in found if fit is not None]
        return {fit.method: fit for fit in fits}

    @cached_property
    def users(self) -> NDArray[Any]:
        """The id of each row of the factors: integers ascending, then text."""
        return self._ids(_Axis.users, self._kinds[0])

    @cached_property
    def items(self) -> NDArray[Any]:
        return self._ids(_Axis.items, self._kinds[1])

    def factors(self, method: Method | None = None) -> Factors:
        """By default those that `recommend` uses. Explicit rows end in two columns for biases."""
        chosen = choice(_native.ml.Method, "method", method or next(iter(self.fits)))
        if chosen.name not in self.fits:
            raise InputError(f"the model has no {method} fit")
        return Factors(*self._native.factors(chosen))

    @overload
    def predict(self, users: Id, items: Id, /) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, users: Ids, items: Ids, /) -> NDArray[np.float32]: ...
    @overload
    def predict(self, pairs: Table, /, **reading: Unpack[Reading]) -> NDArray[np.float32]: ...
    @worded
    def predict(self, users: Any, items: Any = None, /, **reading: Any) -> Any:
        """The rating of a pair, of each pair of two columns, or of each row of a table.

        One id goes with every id of the other side. Unknown ids get the mean and the known bias.
        Without an explicit fit, the result is a preference.
        """
        if items is None:
            chosen = rating_columns({**reading, "value_column": "none"})
            if is_path(users):
                return _native.ml.predict(application(), self._native, path_text(users), chosen)
            table = columns_of(users, chosen)
            sides = table.users, table.items
        elif isinstance(users, ask.ONE_ID) and isinstance(items, ask.ONE_ID):
            pair = ask.spelling(users, "user"), ask.spelling(items, "item")
            return self._native.predict_one(*pair)
        else:
            sides = ask.column(users, "user"), ask.column(items, "item")
        left, right = map(self._native.rows, _Axis, (side.native for side in sides), strict=True)
        if items is not None and isinstance(users, ask.ONE_ID):
            left = left.repeat(len(right))
        elif isinstance(items, ask.ONE_ID):
            right = right.repeat(len(left))
        if len(left) != len(right):
            raise InputError(f"there are {len(left)} users and {len(right)} items; pair them up")
        return self._native.predict(left, right)

    def recommend(
        self,
        users: Ids | None = None,
        n: int = 10,
        *,
        allow: Items | None = None,
        deny: Items | None = None,
        history: History | None = None,
        **reading: Unpack[Reading],
    ) -> Recommendations:
        """The `n` best unseen items of a user, of each of several, or of everyone.

        An unknown user gets the most popular. A `history` is folded in: the user's factors are
        solved for it, and the model does not change.
        """
        # One list takes some 20 microseconds, so each further call here would show.
        unfiltered = allow is None and deny is None
        rule = ask.NO_FILTER if unfiltered else ask.item_filter(self._native, allow, deny)
        if type(n) is not int or not 0 < n < 2**30:
            n = ask.length(n)
        if type(users) in ask.USUAL_IDS and history is None and not reading:
            lists = self._native.recommend_one(str(users), n, rule)
            return Recommendations(lists, users, self.items)
        if history is not None:
            found, kind = ask.histories(self._native, history, users, reading)
            lists = found.recommend(ask.engine_for(len(found)), self._native, n, rule)
            asked = _columns.id_array(found.users(), kind)
            return Recommendations(lists, asked, self.items)
        if reading:
            raise TypeError(f"there is no option {next(iter(reading))} without a history")
        asked, rows = self._rows(_Axis.users, users)
        lists = self._rank(_ListKind.recommend, rows, n, rule)
        return Recommendations(lists, asked, self.items)

    def similar(
        self,
        items: Ids | None = None,
        n: int = 10,
        *,
        allow: Items | None = None,
        deny: Items | None = None,
    ) -> Matches:
        """The `n` items whose factors have the highest cosine with each item's."""
        asked, rows = self._known_items(items)
        rule = ask.item_filter(self._native, allow, deny)
        return Matches(self._rank(_ListKind.similar, rows, n, rule), asked, self.items)

    def audience(self, items: Ids | None = None, n: int = 10) -> Matches:
        """For each item, the `n` users with the highest score who have not seen it."""
        asked, rows = self._known_items(items)
        lists = self._rank(_ListKind.audience, rows, n, ask.NO_FILTER)
        return Matches(lists, asked, self.users)

    def explain(
        self,
        user: Id,
        item: Id,
        reasons: int | None = None,
        *,
        history: History | None = None,
        **reading: Unpack[Reading],
    ) -> Explanation:
        """What each of the user's past items, or the first `reasons`, adds to an item's score."""
        past = _native.ml.History(ask.spelling(user, "user"))
        if history is not None:
            past = ask.histories(self._native, history, user, reading)[0].first()
        count = None if reasons is None else ask.length(reasons, "reasons")
        score, base, rows, *terms = self._native.explain(past, ask.spelling(item, "item"), count)
        return Explanation(score, base, self.items[rows], *np.array(terms, np.float32))

    @worded
    def evaluate(
        self,
        test: Table,
        n: int = 10,
        *,
        relevant_from: float | None = None,
        **reading: Unpack[Reading],
    ) -> Evaluation:
        """Judges predictions, and lists of `n` items, by ratings that the model has not seen."""
        chosen = rating_columns(reading)
        source, _, _ = source_of(test, chosen)
        found = _native.ml.evaluate(
            application(), self._native, source, chosen, ask.length(n), relevant_from
        )
        metrics = {
            name: Metric(metric.value, metric.baseline)
            for group in (found.errors, found.ranking)
            for name in dir(group)
            if isinstance(metric := getattr(group, name), _native.ml.Metric)
        }
        return Evaluation(found.rows, found.cold_rows, **metrics)

    def _ids(self, axis: _native.ml.Axis, kind: Kind) -> NDArray[Any]:
        ids = _columns.id_array(self._native.ids(axis), kind)
        ids.flags.writeable = False
        return ids

    def _rows(self, axis: _native.ml.Axis, ids: Ids | None) -> tuple[NDArray[Any], NDArray[Any]]:
        """The ids as given, or all of them, and their rows."""
        if ids is None:
            everyone = self.users if axis is _Axis.users else self.items
            return everyone, np.arange(len(everyone), dtype=np.uint32)
        column = ask.column(ids, axis.name.removesuffix("s"))
        return ask.as_given(column), self._native.rows(axis, column.native)

    def _known_items(self, items: Ids | None) -> tuple[NDArray[Any], NDArray[Any]]:
        asked, rows = self._rows(_Axis.items, items)
        for item in asked[rows == _native.ml.unknown_row][:1].tolist():
            raise InputError(f"the model does not know the item {item!r}")
        return asked, rows

    def _rank(
        self, kind: _native.ml.ListKind, rows: NDArray[Any], n: int, rule: _native.ml.ItemFilter
    ) -> _native.ml.RankedLists:
        if engine := ask.engine_for(len(rows)):
            return _native.ml.rank(engine, self._native, kind, rows, ask.length(n), rule)
        return self._native.rank(kind, rows, ask.length(n), rule)


def _unpickled(files: dict[str, bytes], user_ids: Kind, item_ids: Kind) -> Model:
    scratch = Scratch()
    scratch.folder.mkdir()
    for name, content in files.items():
        (scratch.folder / name).write_bytes(content)
    path = str(scratch.folder)
    return Model(_native.ml.Model.open(path), path, user_ids, item_ids, scratch)
