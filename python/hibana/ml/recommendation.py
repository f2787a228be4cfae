"""MLlib's `ALS` and `ALSModel`. docs/python-recommenders.md lists the differences."""

from functools import partial
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hibana._absent import refusal
from hibana._native import storage
from hibana.errors import InputError
from hibana.ml import _partitions
from hibana.ml._conversions import at_least, boolean, integer, one_of, real, text
from hibana.ml._options import Settings, StrPath
from hibana.ml._questions import length
from hibana.ml.base import Estimator, Transformer, column_named, refuse_taken
from hibana.ml.model import Model
from hibana.ml.param import Declared
from hibana.ml.training import fit
from hibana.ml.util import Saveable, params_file
from hibana.sql import DataFrame, SparkSession
from hibana.sql import types as sql
from hibana.sql._compute.kinds import to_arrow

__all__ = ["ALS", "ALSModel"]
__getattr__ = refusal(__name__)

_KINDS = {"int": int, "str": str}


class _Predicting(Saveable):
    userCol = Declared(text, "user", "the column of users: integers or text")
    itemCol = Declared(text, "item", "the column of items: integers or text")
    predictionCol = Declared(text, "prediction", "the column that transform adds")
    coldStartStrategy = Declared(one_of("nan", "drop"), "nan", "for an unknown user or item")
    blockSize = Declared(at_least(1, integer), 4096, "ignored")

    getUserCol, setUserCol = userCol.accessors()
    getItemCol, setItemCol = itemCol.accessors()
    getPredictionCol, setPredictionCol = predictionCol.accessors()
    getColdStartStrategy, setColdStartStrategy = coldStartStrategy.accessors()
    getBlockSize, setBlockSize = blockSize.accessors()


class ALSModel(Transformer, _Predicting):
    """Predictions and lists as DataFrames. `model` is the same model with Hibana's own calls."""

    def __init__(self, model: Model, parent: ALS | None = None) -> None:
        super().__init__()
        self.model, self._parent = model, parent

    @property
    def rank(self) -> int:
        *_, predicting = self.model.fits.values()
        return predicting.rank

    @property
    def userFactors(self) -> DataFrame:
        """The columns `id` and `features`."""
        return self._factors(of_users=True)

    @property
    def itemFactors(self) -> DataFrame:
        return self._factors(of_users=False)

    def recommendForAllUsers(self, numItems: int) -> DataFrame:
        """Each user's best items, which as in MLlib include those already rated."""
        return self._best(None, length(numItems, "numItems"), of_users=True)

    def recommendForAllItems(self, numUsers: int) -> DataFrame:
        return self._best(None, length(numUsers, "numUsers"), of_users=False)

    def recommendForUserSubset(self, dataset: DataFrame, numItems: int) -> DataFrame:
        """A row for each distinct user of `dataset` whom the model knows."""
        return self._best(dataset, length(numItems, "numItems"), of_users=True)

    def recommendForItemSubset(self, dataset: DataFrame, numUsers: int) -> DataFrame:
        return self._best(dataset, length(numUsers, "numUsers"), of_users=False)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Also opens a model that `hibana train` or `hibana.ml.fit` stored."""
        return super().load(path) if storage.is_file(params_file(path)) else cls(Model.open(path))

    # PySpark has no public way to a fitted model's settings, so programs ask
    # `model._java_obj.parent().getRegParam()`.
    @property
    def _java_obj(self) -> Self:
        return self

    def parent(self) -> ALS | None:
        """The estimator, as it was set for this fit. None for a loaded model."""
        return self._parent

    def _transform(self, dataset: DataFrame) -> DataFrame:
        refuse_taken(dataset, self.getPredictionCol(), "predictionCol")
        user = column_named(dataset, self.getUserCol(), "userCol")
        item = column_named(dataset, self.getItemCol(), "itemCol")
        added = sql.StructField(self.getPredictionCol(), sql.FloatType(), False)
        drop = self.getColdStartStrategy() == "drop"
        shared = _partitions.Shared(self.model)
        predict = partial(_partitions.predict, shared, (user, item, added.name), drop)
        # As in MLlib, numeric ids come out as integers. A bigint stays, for an unknown id.
        sides = {user: self.model.users, item: self.model.items}
        fields = [
            sql.StructField(field.name, _type_of(sides[field.name]))
            if field.name in sides
            and isinstance(field.dataType, sql.NumericType)
            and not isinstance(field.dataType, sql.LongType)
            and sides[field.name].dtype != object
            else field
            for field in dataset.schema.fields
        ]
        return dataset.mapInArrow(predict, sql.StructType([*fields, added]))

    def _factors(self, *, of_users: bool) -> DataFrame:
        ids = self.model.users if of_users else self.model.items
        features = sql.StructField("features", sql.ArrayType(sql.FloatType(), False))
        schema = sql.StructType([sql.StructField("id", _type_of(ids)), features])
        side = _partitions.Side(
            _partitions.Shared(self.model), of_users, pa.schema(to_arrow(schema))
        )
        return _session().range(len(ids)).mapInArrow(side.factors, schema)

    def _best(self, subset: DataFrame | None, count: int, *, of_users: bool) -> DataFrame:
        sides = [("userCol", self.model.users), ("itemCol", self.model.items)]
        (param, ids), (other_param, others) = sides if of_users else reversed(sides)
        name = self.getOrDefault(param)
        entry = sql.StructType().add(self.getOrDefault(other_param), _type_of(others))
        lists = sql.ArrayType(entry.add("rating", sql.FloatType()))
        schema = sql.StructType().add(name, _type_of(ids), False).add("recommendations", lists)
        if subset is None:
            asked = _session().range(len(ids))
        else:
            asked = subset.select(column_named(subset, name, param)).distinct()
        shared = _partitions.Shared(self.model)
        side = _partitions.Side(
            shared, of_users, pa.schema(to_arrow(schema)), by_id=subset is not None
        )
        return asked.mapInArrow(partial(side.best, count), schema)

    def _store(self, folder: str) -> list[str | None]:
        self.model.save(folder, overwrite=True)  # It is new, but S3 fills a staged one in place.
        return [kind.__name__ if kind else None for kind in self.model._kinds]

    @classmethod
    def _restore(cls, folder: str, state: Any) -> Self:
        users, items = map(_KINDS.get, state)
        return cls(Model.open(folder, user_ids=users, item_ids=items))


class ALS(Estimator[ALSModel], _Predicting):
    """Alternating least squares, with MLlib's parameters, defaults and loss."""

    rank = Declared(at_least(1, integer), 10, "the number of factors")
    maxIter = Declared(at_least(1, integer), 10, "the number of iterations")
    regParam = Declared(at_least(0, real), 0.1, "regularisation, for each rating of a row")
    implicitPrefs = Declared(boolean, False, "whether the values are counts and not ratings")
    alpha = Declared(at_least(0, real), 1.0, "a count's confidence is 1 + alpha * |count|")
    nonnegative = Declared(boolean, False, "whether no factor may be below zero")
    ratingCol = Declared(text, "rating", "the column of values; if empty, each is 1")
    seed = Declared(integer, 0, "seeds the first factors")
    numUserBlocks = Declared(at_least(1, integer), 10, "ignored")
    numItemBlocks = Declared(at_least(1, integer), 10, "ignored")
    checkpointInterval = Declared(integer, 10, "ignored")
    intermediateStorageLevel = Declared(text, "MEMORY_AND_DISK", "ignored")
    finalStorageLevel = Declared(text, "MEMORY_AND_DISK", "ignored")

    getRank, setRank = rank.accessors()
    getMaxIter, setMaxIter = maxIter.accessors()
    getRegParam, setRegParam = regParam.accessors()
    getImplicitPrefs, setImplicitPrefs = implicitPrefs.accessors()
    getAlpha, setAlpha = alpha.accessors()
    getNonnegative, setNonnegative = nonnegative.accessors()
    getRatingCol, setRatingCol = ratingCol.accessors()
    getSeed, setSeed = seed.accessors()
    getNumUserBlocks, setNumUserBlocks = numUserBlocks.accessors()
    getNumItemBlocks, setNumItemBlocks = numItemBlocks.accessors()
    getCheckpointInterval, setCheckpointInterval = checkpointInterval.accessors()
    getIntermediateStorageLevel, setIntermediateStorageLevel = intermediateStorageLevel.accessors()
    getFinalStorageLevel, setFinalStorageLevel = finalStorageLevel.accessors()

    def setNumBlocks(self, value: int) -> Self:
        return self.setParams(numUserBlocks=value, numItemBlocks=value)

    def _fit(self, dataset: DataFrame) -> ALSModel:
        roles = ["user", "item"] + ["rating"] * bool(self.getRatingCol())
        names = [column_named(dataset, self.getOrDefault(f"{r}Col"), f"{r}Col") for r in roles]
        table = dataset.select(*(dataset[n].alias(r) for n, r in zip(names, roles, strict=True)))
        if ("rating", "string") in table.dtypes:
            raise InputError(
                f'the ratingCol "{names[2]}" is text; cast("float") it, or read with inferSchema'
            )
        ratings = table.toArrow()
        if not self.getRatingCol():
            ratings = ratings.append_column("rating", [np.ones(len(ratings), np.float32)])
        settings: Settings = {
            "iterations": self.getMaxIter(),
            "lambda_exponent": 1,
            "nonnegative": self.getNonnegative(),
            "seed": self.getSeed() % 2**64,
        }
        implicit = self.getImplicitPrefs()
        if implicit:
            settings |= {"only": "implicit", "confidence": "linear", "values": "counts"}
        else:
            settings |= {"only": "explicit", "biases": False, "values": "ratings"}
            settings["duplicates"] = "mean"
        model = fit(
            ratings,
            rank=self.getRank(),
            lambda_=max(self.getRegParam(), 1e-6),
            alpha=self.getAlpha() if implicit else None,
            **settings,
        )
        return ALSModel(model, self)._inherit(self)


def _type_of(ids: NDArray[Any]) -> sql.DataType:
    """MLlib's ids are 32-bit integers. Others take the type that they need."""
    if ids.dtype == object:
        return sql.StringType()
    return sql.IntegerType() if ids[0] >= -(2**31) and ids[-1] < 2**31 else sql.LongType()


def _session() -> SparkSession:
    return SparkSession.builder.getOrCreate()
