"""`fit` and `tune`: the commands `train` and `tune` as calls."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, Unpack

from hibana import _native
from hibana._paths import path_text
from hibana._scratch import is_served
from hibana._wording import worded
from hibana.context import application
from hibana.ml._options import Settings, StrPath, assign
from hibana.ml._scratch import Scratch
from hibana.ml._tables import Table, source_of
from hibana.ml.model import Model
from hibana.ml.results import Trial, record

__all__ = ["Tuning", "fit", "tune"]


class Tuning(NamedTuple):
    model: Model
    #: In the order in which they ran.
    trials: list[Trial]


@worded
def fit(
    ratings: Table,
    folder: StrPath | None = None,
    *,
    rank: int | None = None,
    lambda_: float | None = None,
    alpha: float | None = None,
    warm_start: Model | StrPath | None = None,
    resume: bool = False,
    **settings: Unpack[Settings],
) -> Model:
    """Fits a recommender to a table of user, item and, optionally, value.

    The model is stored in `folder`, or else in a temporary one that lasts as long as it does.
    Settings that are left out are chosen from the data, as by `hibana train`.
    """
    if resume and folder is None:
        raise TypeError("resume needs the folder of the training that was stopped")
    options, reading = _native.ml.TrainOptions(), _native.ml.RatingOptions()
    earlier = warm_start._folder if isinstance(warm_start, Model) else warm_start
    own = {"rank": rank, "lambda_": lambda_, "alpha": alpha, "resume": resume}
    assign({**own, "warm_start": earlier, **settings}, options, reading, reading.columns)
    with _destination(folder) as (path, scratch):
        _native.ml.check_training(path, options)
        source, users, items = source_of(ratings, reading.columns)
        fitted = _native.ml.fit(application(), source, reading, path, options)
        return _kept(Model(fitted, path, users, items, scratch), path)


@worded
def tune(
    ratings: Table,
    folder: StrPath | None = None,
    *,
    rank: int | Iterable[int] = (),
    lambda_: float | Iterable[float] = (),
    alpha: float | Iterable[float] = (),
    **settings: Unpack[Settings],
) -> Tuning:
    """Tries every combination of the listed values, searches the others, and fits the best."""
    options, reading = _native.ml.TuneOptions(), _native.ml.RatingOptions()
    lists = {"rank": rank, "lambda_": lambda_, "alpha": alpha}
    assign({k: list(v) if isinstance(v, Iterable) else [v] for k, v in lists.items()}, options)
    assign(settings, options.train, reading, reading.columns)
    with _destination(folder) as (path, scratch):
        _native.ml.check_tuning(path, options)
        source, users, items = source_of(ratings, reading.columns)
        fitted, trials = _native.ml.tune(application(), source, reading, path, options)
        model = _kept(Model(fitted, path, users, items, scratch), path)
        return Tuning(model, [record(Trial, trial) for trial in trials])


@contextmanager
def _destination(folder: StrPath | None) -> Iterator[tuple[str, Scratch | None]]:
    if folder is not None:
        yield path_text(folder), None
        return
    scratch = Scratch(application().shared_folder)
    try:
        yield scratch.for_executors, scratch
    except BaseException:
        scratch.remove()  # A traceback would keep it.
        raise


def _kept(model: Model, path: str) -> Model:
    """A model outlives its context, and the folder that a driver serves does not."""
    if not is_served(path):
        return model
    scratch = Scratch()
    folder = str(shutil.move(_native.local_copy(path), scratch.folder))
    return Model(_native.ml.Model.open(folder), folder, *model._kinds, scratch)
