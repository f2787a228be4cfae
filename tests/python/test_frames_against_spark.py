"""DataFrame programs give the same columns, types and rows on Hibana as on real PySpark."""

import contextlib
import datetime
import decimal
import importlib
import io
import math
import os
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hibana.errors import InputError
from hibana.sql import SparkSession

LONG = bool(os.environ.get("HIBANA_LONG_TESTS"))
LISTED = Path(__file__).with_name("frame_programs.txt").read_text().splitlines()
LISTED = [line for line in LISTED if line and not line.startswith("#")]
DAY = datetime.date(2020, 2, 27)
NOON = datetime.datetime(2021, 3, 27, 12, tzinfo=datetime.UTC)
VALUES = {
    "i": (pa.int32(), [0, 1, -1, 2, 3, 7, -15, 100]),
    "n": (pa.int64(), [0, 1, 2, -3, 25, 10**10]),
    "x": (pa.float64(), [0.0, -0.0, 1.0, 2.5, -1.005, 1e-4, 12345678.9, math.nan, math.inf]),
    "s": (pa.string(), ["", "a", "Ab c", " b ", "12", "-3.5", "straße", "x,y", "日本"]),
    "p": (pa.bool_(), [True, False]),
    "d": (pa.date32(), [DAY + datetime.timedelta(n) for n in (0, 2, 3, 400)]),
    "t": (pa.timestamp("us", "UTC"), [NOON + datetime.timedelta(n) for n in (0, 0.5, 1.00001)]),
    "m": (pa.decimal128(6, 2), list(map(decimal.Decimal, ("0", "1.25", "-30.5", "9999.99")))),
    "v": (pa.list_(pa.int32()), [[], [1], [2, None, 1], [3, 3]]),
}

# For each type, the ways to write a value of it. `{I}` stands for any integer expression.
FORMS = {
    "I": """c('i'); c('N'); F.lit(2); ({I} + {I}); ({I} - 3); ({I} % {I}); (-{I}); F.abs({I});
        F.length({S}); F.year({D}); F.dayofweek({D}); F.datediff({D}, {D}); F.floor({X});
        {P}.cast('int'); {X}.try_cast('int'); {S}.try_cast('long'); F.hour('t'); F.size('v');
        F.coalesce({I}, {I}); F.when({P}, {I}).otherwise({I}); F.greatest({I}, {I})""",
    "X": """c('x'); F.lit(0.5); ({X} + {I}); ({X} * {X}); F.try_divide({I}, {X}); ({X} % 2);
        ({I} / 4);
        F.sqrt({X}); F.log({X}); F.round({X}, 2); {S}.try_cast('double'); F.least({X}, {X});
        c('m').cast('double'); F.when({I} != 0, 1 / c('i'))""",
    "S": """c('s'); F.lit('a'); F.upper({S}); F.trim({S}); F.concat({S}, {S}); {I}.cast('string');
        F.concat_ws('-', {S}, {S}); F.substring({S}, 2, 2); {S}.substr(-2, 1);
        c('x').cast('string');
        F.regexp_replace({S}, '[a-c]', '_'); F.lpad({S}, 3, '*'); c('t').cast('string');
        F.date_format({D}, 'd MMM yy'); c('v').cast('string'); F.when({P}, {S}); F.initcap({S})""",
    "P": """c('p'); ({I} > {I}); ({X} == {X}); ({X} <= {X}); ({X} > {I}); ({S} < {S}); ({S} != {S});
        ({P} & {P}); ({P} | {P}); (~{P}); {X}.isNull(); F.isnan({X}); {I}.isin(1, 2, None);
        {X}.isin(0.0, float('nan')); {S}.like('_b%'); {S}.contains({S}); {X}.eqNullSafe({X});
        {I}.between(0, 3); ({D} >= '2020-02-29'); (c('m') > {I}); F.array_contains('v', {I})""",
    "D": """c('d'); F.date_add({D}, 2); F.to_date('t'); F.coalesce({D}, {D})""",
    "A": """F.count('*'); F.count({X}); F.sum({I}); F.sum({X}); F.avg({I}); F.min({X}); F.max({X});
        F.max({S}); F.min({D}); F.countDistinct({X}); F.countDistinct({I}, {S}); F.stddev({I});
        F.sum('m'); F.avg('m'); F.sort_array(F.collect_list({I})); F.size(F.collect_set({S}));
        F.median({I}); (F.max({I}) - F.min({I}))""",
    "E": "({I} + 0); {X}; {S}; {P}; {D}",
    "K": "c('i'); c('x'); c('s'); c('p'); c('v'); c('m'); {P}",
    "O": "{E}.asc(); {E}.desc(); {X}.asc_nulls_last(); {X}.desc_nulls_first()",
    "J": "'inner'; 'left'; 'right'; 'full'; 'semi'; 'anti'",
    "C": "i; x; s; d",
    "F": """a; a.filter({P}); a.repartition(3); a.withColumn('i', {I}).filter({P}); a.union(b);
        a.dropna(thresh=8); a.fillna(1).fillna('z'); a.orderBy({O}, 'id').limit(25)""",
    "PROGRAM": """{F}.select('id', {I}, {I}, {X}, {X}, {S}, {S}, {P}, {P}, {P}, {D});
        {F}.groupBy({K}).agg({A}, {A}, {A}, {A}); {F}.agg({A}, {A}, {A}, {A});
        ordered({F}.orderBy({O}, {O}, 'id').select('id')); {F}.select({K}, {K}).distinct();
        {F}.join(b.select('i', 'x', 's', 'd', c('id').alias('other')), ['{C}'], {J});
        (f := {F}).join(z, [f.{C} == z.z{C}, f.n <= z.zn], {J}).select('id', 'x');
        (f := {F}).join(z, f.x.eqNullSafe(z.zx) & (f.i == z.zn), {J})""",
}
FORMS = {name: [form.strip() for form in forms.split(";")] for name, forms in FORMS.items()}


def written(kind, chance, depth=0):
    """A random piece of a program. Deep down, only the first, simplest forms are taken."""
    form = chance.choice(FORMS[kind][: 1 if depth > 3 else None])
    if "{C}" in form:
        form = form.replace("{C}", chance.choice(FORMS["C"]))
    first, *rest = form.split("{")
    pieces = (piece.split("}") for piece in rest)
    return first + "".join(written(inner, chance, depth + 1) + text for inner, text in pieces)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("tables"), random.Random(1)
    for name, first in (("a", 0), ("b", 100)):
        columns = {"id": pa.array(range(first, first + 60))}
        for column, (kind, values) in VALUES.items():
            columns[column] = pa.array(chance.choices([*values, None], k=60), kind)
        pq.write_table(pa.table(columns), folder / f"{name}.parquet")
    return folder


def plain(value):
    """Sums in another order differ in their last digits."""
    if isinstance(value, float):
        return f"{value + 0.0:.10g}"
    return [plain(item) for item in value] if isinstance(value, tuple | list) else value


def outcome(program, session, package, folder):
    functions = importlib.import_module(f"{package}.sql.functions")

    def rows_of(frame):
        columns = [(x.name, x.dataType.simpleString()) for x in frame.schema]
        return columns, plain(frame.collect())

    def file(text):
        (folder / "input").write_text(text, newline="")
        return str(folder / "input")

    names = {"spark": session, "F": functions, "c": functions.col, "ordered": rows_of, "file": file}
    names |= {"T": importlib.import_module(f"{package}.sql.types"), "datetime": datetime}
    if (package, id(session)) not in TABLES:
        a, b = (session.read.parquet(str(folder / f"{name}.parquet")) for name in "ab")
        z = b.toDF(*(f"z{name}" for name in b.columns))
        TABLES[package, id(session)] = session, {"a": a, "b": b, "z": z}
    names |= TABLES[package, id(session)][1]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        result = eval(program, names)
    if type(result).__name__ == "DataFrame":
        columns, rows = rows_of(result)
        return columns, sorted(rows, key=repr)
    return printed.getvalue(), plain(result)


TABLES = {}


@pytest.fixture
def compare(sc, real_spark, folder):
    from pyspark.errors import PySparkException

    def run(program, settings):
        ours = SparkSession(sc)
        ours.conf.set("spark.sql.shuffle.partitions", 2)  # or tables this small would have one
        for key, value in settings.items():
            ours.conf.set(key, value)
            real_spark.conf.set(key, value)
        try:
            expected = outcome(program, real_spark, "pyspark", folder)
        except PySparkException:
            with pytest.raises(InputError):
                outcome(program, ours, "hibana", folder)
        else:
            assert outcome(program, ours, "hibana", folder) == expected, (program, settings)
        finally:
            for key in settings:
                real_spark.conf.unset(key)

    return run


@pytest.mark.parametrize("master", ["local[2]"])
@pytest.mark.parametrize("program", LISTED, ids=lambda program: program[:60])
def test_a_listed_program_gives_what_spark_gives(compare, program):
    program, lenient, _ = program.partition("  # without ANSI")
    compare(program, {"spark.sql.ansi.enabled": not lenient})


@pytest.mark.parametrize("master", ["local[2]"])
@pytest.mark.parametrize("seed", range(500 if LONG else 24))
def test_a_random_program_gives_what_spark_gives(compare, seed):
    chance = random.Random(seed)
    settings = {
        "spark.sql.ansi.enabled": chance.random() < 0.5,
        "spark.sql.session.timeZone": chance.choice(["UTC", "Europe/Berlin"]),
        "spark.sql.autoBroadcastJoinThreshold": chance.choice(["-1", "10m"]),
    }
    compare(written("PROGRAM", chance), settings)


@pytest.mark.parametrize("master", ["local[2]"])
@pytest.mark.parametrize("everything", [False, True])
def test_sparks_backslashes_read_back_under_any_name(spark, real_spark, tmp_path, everything):
    draw = random.Random(3)
    texts = [
        "x" + "".join(draw.choices('\\\\",\né', k=draw.randint(0, 4))) + "y" for _ in range(200)
    ]
    path = tmp_path / "parts"
    theirs = real_spark.sql(
        "select inline(arrays_zip(:a, :b))", args={"a": texts[::2], "b": texts[1::2]}
    )
    theirs.write.csv(str(path), quoteAll=everything)
    (part,) = path.glob("*.csv")
    rows = list(zip(texts[::2], texts[1::2], strict=True))
    assert spark.read.csv(str(part)).collect() == rows
    assert spark.read.csv(str(part.rename(tmp_path / "renamed.csv"))).collect() == rows


@pytest.mark.parametrize("master", ["local[2]"])
@pytest.mark.parametrize(
    ("value", "name", "schema", "stored"),
    [
        ("interval '90' second", "interval second", "long", 90_000_000),
        ("interval '1-2' year to month", "interval year to month", "int", 14),
        ("array(struct(interval '1' day))", "interval day", None, None),
    ],
)
def test_sparks_intervals_are_refused_by_name(
    spark, real_spark, tmp_path, value, name, schema, stored
):
    path = str(tmp_path / "parts")
    real_spark.sql(f"select 'interval day' as id, {value} as took").write.parquet(path)
    with pytest.raises(NotImplementedError, match=f"the type {name} of the column 'took'"):
        spark.read.parquet(path)
    assert spark.read.schema("id string").parquet(path).collect() == [("interval day",)]
    if schema:
        ours, theirs = (s.read.schema(f"took {schema}").parquet(path) for s in (spark, real_spark))
        assert ours.collect() == theirs.collect() == [(stored,)]
