"""Parquet tables, as pandas, DuckDB and Spark write them, give what the same CSV gives."""

import random
import shutil
from datetime import timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

LINKS = {"from": [1, 2, 3_000_000_000], "to": [2, 3_000_000_000, -4], "cost": [0.1, 0.2, 7.0]}


@pytest.fixture
def save(tmp_path):
    def save_table(name, columns, **settings):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(columns), tmp_path / name, **settings)

    return save_table


@pytest.fixture
def costs(hibana):
    def from_first(path, flags=""):
        rows = hibana(f"distances {path} --from 1 --directed {flags}").rows
        return {row["vertex"]: row["cost"] for row in rows}

    return from_first


EXPECTED = {"-4": "7.3", "1": "0", "2": "0.1", "3000000000": "0.3"}


def test_ids_and_costs_of_any_type_come_back_as_written(save, costs):
    texts = {name: [str(value) for value in values] for name, values in LINKS.items()}
    ids = [
        lambda name: pa.array(LINKS[name]),
        lambda name: pa.array(LINKS[name], pa.float64()),
        lambda name: pa.array(map(Decimal, texts[name]), pa.decimal128(38, 10)),
        lambda name: pa.array(texts[name], pa.large_string()),
        lambda name: pa.array([*texts[name], "unused"]).dictionary_encode()[:3],
    ]
    exact = [Decimal(cost) for cost in texts["cost"]]
    values = [
        pa.array(LINKS["cost"]),
        pa.array(LINKS["cost"], pa.float32()),
        pa.array(exact, pa.decimal128(38, 18)),
        pa.array(exact, pa.decimal128(5, 2)),
        pa.array(texts["cost"]),
    ]
    codecs = ["snappy", "zstd", "gzip", "brotli", "lz4"]
    for column, cost, codec in zip(ids, values, codecs, strict=True):
        table = {"cost": cost, "to": column("to"), "from": column("from")}
        save("g.parquet", table, compression=codec, row_group_size=2)
        assert costs("g.parquet") == EXPECTED


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_float_is_its_shortest_spelling(save, write, costs, kind):
    draw = random.Random(1)
    values = [
        kind(round(draw.uniform(0, 10 ** draw.randrange(7)), draw.randrange(9)))
        for _ in range(5000)
    ]
    ends = range(2, 5002)
    save("g.parquet", {"from": [1] * 5000, "to": ends, "cost": np.array(values)})
    lines = (
        f"1,{end},{np.format_float_positional(cost, trim='-')}\n"
        for end, cost in zip(ends, values, strict=True)
    )
    write("g.csv", "from,to,cost\n" + "".join(lines))
    assert costs("g.parquet") == costs("g.csv")


def test_the_samples_give_the_same_answers_as_parquet(hibana, root, tmp_path):
    for name in ("metro-links", "metro-demands", "ratings"):
        shutil.copy(root / "datasets" / "samples" / f"{name}.csv", tmp_path)
        table = pd.read_csv(tmp_path / f"{name}.csv")
        table.index = table.index.to_numpy() ** 2  # An index that pandas has to store.
        table.to_parquet(tmp_path / f"{name}.parquet", row_group_size=1 + len(table) // 5)

    def answers(ending):
        hibana(f"train ratings.{ending} --model {ending} --rank 3 --iterations 2")
        lines = [
            "failures metro-links.{0} metro-demands.{0} --undirected",
            "matrix metro-links.{0} --pairs metro-demands.{0} --undirected",
            "predict {0} ratings.{0} --partitions 7",
        ]
        return [hibana(line.format(ending)).stdout for line in lines]

    assert answers("parquet") == answers("csv")
    facts = {row["property"]: row["value"] for row in hibana("info ratings.parquet").rows}
    assert (facts["format"], facts["value column"]) == ("Parquet", "rating")
    assert "separator" not in facts


def test_parts_may_differ_in_order_and_type_and_lie_in_folders_of_keys(save, costs, tmp_path):
    save("parts/a.parquet", {name: values[:2] for name, values in LINKS.items()})
    save("parts/b.parquet", {"Cost": [7], "to": ["-4"], "note": [[1]], "from": [3e9]})
    save("parts/empty.parquet", pa.table(LINKS)[:0])
    assert costs("parts") == costs("parts/*.parquet") == EXPECTED
    links = duckdb.from_arrow(pa.table(LINKS))
    links.to_parquet(str(tmp_path / "keyed"), partition_by=["from"])
    pd.DataFrame(LINKS).to_parquet(tmp_path / "twice", partition_cols=["cost", "to"])
    assert costs("keyed") == costs("twice") == EXPECTED


def test_columns_with_no_usual_name_go_by_the_rules_for_text(hibana, save, costs):
    save("bare.parquet", dict(zip(["_c0", "_c1", "_c2"], LINKS.values(), strict=True)))
    assert costs("bare.parquet") == EXPECTED
    save("km.parquet", {"from": LINKS["from"], "to": LINKS["to"], "km": ["0.1", "0.2", "7"]})
    assert '"km" could be the cost' in hibana("distances km.parquet --from 1", status=2).stderr
    assert costs("km.parquet", "--weight km") == EXPECTED


@pytest.mark.parametrize(
    ("column", "values", "message"),
    [
        ("cost", [1, None, None], 'row 2: column "cost": the cost is missing'),
        ("cost", [1, 2, float("nan")], 'row 3: column "cost": the cost is missing'),
        ("cost", [1, float("inf"), 1], 'row 2: column "cost": cost "inf" is not a number'),
        ("cost", ["1", "2", "far"], 'row 3: column "cost": cost "far" is not a number'),
        ("cost", [[1]] * 3, 'the column "cost" holds lists'),
        ("to", [1, None, 2.0], 'row 2: column "to": the end is missing'),
        ("to", [1, 2, 2.0**60], 'row 3: column "to": end "1.152921504606847e+18" is a float'),
        ("to", ["a", "b" * 2**21, "c"], 'row 2: column "to": the end is past the limit'),
    ],
    ids=range(8),
)
def test_a_bad_cell_is_named_by_file_row_and_column(hibana, save, column, values, message):
    save("g.parquet", LINKS | {column: values}, row_group_size=1)
    assert (
        f"g.parquet: {message}"
        in hibana("distances g.parquet --from 1 --directed", status=2).stderr
    )


def test_bad_rows_are_skipped_and_listed_on_request(hibana, save, tmp_path):
    users = [None if n in (3, 4, 9) else f"u{n}" for n in range(10)]
    save("r.parquet", {"user": users, "item": range(10), "time": range(10)}, row_group_size=4)
    hibana("split r.parquet --from 6 --train a.parquet --test b.parquet --skip-bad-rows bad.csv")
    sides = [pq.read_table(tmp_path / f"{side}.parquet")["item"].to_pylist() for side in "ab"]
    assert sides == [[0, 1, 2, 5], [6, 7, 8]]
    assert pd.read_csv(tmp_path / "bad.csv")["line"].tolist() == [4, 5, 10]


def test_lists_and_titles_may_be_parquet(hibana, save, write):
    save("g.parquet", LINKS)
    save("sites.parquet", {"site": [2, 1]})
    rows = hibana("matrix g.parquet --from sites.parquet --to sites.parquet --directed").rows
    assert [row["cost"] for row in rows] == ["0", "inf", "0.1", "0"]
    write("r.csv", "user,item\na,7\nb,7\nb,#8\nb,9\n")
    hibana("train r.csv --model m")
    save("items.parquet", {"id": [1], "title": ["Eight, a\nsequel"], "product": ["#8"]})
    rows = hibana("recommend m --user a --allow items.parquet --titles items.parquet").rows
    assert [(row["item"], row["title"]) for row in rows] == [("#8", "Eight, a\nsequel")]


@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_each_kind_of_snappy_page_is_copied_whole(hibana, save, tmp_path, version):
    draw = random.Random(3)
    rows = range(3000)
    columns = {
        "user": [f"u{n // 9}" for n in rows],
        "item": rows,
        "noise": [draw.randbytes(8) for _ in rows],
        "absent": pa.nulls(3000, pa.float64()),
        "tags": [None if n < 1500 else [n % 5] * (n % 3) for n in rows],
    }
    settings = {"data_page_size": 500, "write_batch_size": 100, "use_dictionary": ["user", "tags"]}
    save("r.parquet", columns, data_page_version=version, write_page_checksum=True, **settings)
    hibana("split r.parquet --train a.parquet --test b.parquet")
    sides = pa.concat_tables(pq.read_table(tmp_path / f"{side}.parquet") for side in "ab")
    assert sides.sort_by("item").to_pydict() == pa.table(columns).to_pydict()


def test_a_result_has_a_dictionary_only_where_values_repeat(hibana, star, tmp_path):
    star([f"v{n}" for n in range(3000)])
    hibana("distances g.csv --from s --directed --output out.parquet")
    group = pq.read_metadata(tmp_path / "out.parquet").row_group(0)
    assert [group.column(n).has_dictionary_page for n in range(3)] == [False, True, True]


def test_a_snappy_page_that_is_damaged_is_refused(hibana, save, write, tmp_path):
    save("g.parquet", {"from": ["Saskatchewan"] * 50, "to": range(50)}, use_dictionary=False)
    whole = (tmp_path / "g.parquet").read_bytes()
    copy = whole.index(b"Saskatchewan\xfe") + len("Saskatchewan")
    before_the_start = b"\xff\xff"
    write("g.parquet", whole[: copy + 1] + before_the_start + whole[copy + 3 :])
    assert "Snappy data is corrupt" in hibana("components g.parquet", status=2).stderr


def test_a_file_that_is_cut_off_or_among_text_is_refused(hibana, save, write, tmp_path):
    save("parts/a.parquet", LINKS)
    for size in (0, 4, 300):
        write("cut.parquet", (tmp_path / "parts/a.parquet").read_bytes()[:size])
        assert (
            "cut.parquet: the Parquet file is cut off"
            in hibana("info cut.parquet", status=2).stderr
        )
    write("parts/b.csv", "from,to\n1,2\n")
    assert "give parts of one format" in hibana("info parts", status=2).stderr


def test_split_keeps_every_column_as_it_is(hibana, tmp_path):
    draw = random.Random(3)
    rows = 5000
    table = pd.DataFrame(
        {
            "user": [draw.randrange(99) for _ in range(rows)],
            "item": [f"{n:05}" for n in range(rows)],
            "time": pd.to_datetime(
                [draw.randrange(10**9) for _ in range(rows)], unit="s", utc=True
            ).as_unit("us"),
            "tags": [draw.choice([None, [], [{"a": n}] * 3]) for n in range(rows)],
            "kind": [draw.choice("ab") for _ in range(rows)],
        }
    )
    table.to_parquet(tmp_path / "r.parquet", row_group_size=3000)
    table.to_parquet(tmp_path / "keyed", partition_cols=["kind"])
    whole = pq.read_table(tmp_path / "r.parquet").to_pylist()
    late = [row["time"] >= pd.Timestamp("1990-01-01", tz="UTC") for row in whole]
    for source in ("r.parquet", "keyed"):
        hibana(f"split {source} --from 1990-01-01 --train a.parquet --test b.parquet")
        for name, side in [("a.parquet", False), ("b.parquet", True)]:
            written = pq.read_table(tmp_path / name).sort_by("item").to_pylist()
            assert written == [row for row, test in zip(whole, late, strict=True) if test == side]
    refusal = hibana("split r.parquet --train a.csv --test b.csv", status=2).stderr
    assert "end it with .parquet" in refusal


def test_an_export_has_the_ids_and_the_factors_of_the_other_formats(hibana, write, tmp_path):
    write("r.csv", 'user,item,rating\n007,"a,b",5\n7,café,1\n7,"a,b",4\n')
    hibana("train r.csv --model m --rank 3 --values ratings")
    hibana("export m --output n --format npy")
    assert len(hibana("export m --output p --format parquet").rows) == 6
    for side in ("user", "item"):
        ids = np.load(tmp_path / f"n/{side}s.npy").tolist()
        assert pd.read_parquet(tmp_path / f"p/{side}s.parquet")[side].tolist() == ids
        for fit in ("implicit", "explicit"):
            table = pd.read_parquet(tmp_path / f"p/{fit}-{side}s.parquet")
            assert table[side].tolist() == ids
            assert np.array_equal(
                np.stack(table["features"]), np.load(tmp_path / f"n/{fit}-{side}s.npy")
            )


@pytest.fixture
def spark(real_spark):
    real_spark.conf.set("spark.sql.session.timeZone", "UTC")
    yield real_spark
    real_spark.conf.unset("spark.sql.session.timeZone")


def test_spark_and_hibana_read_each_others_files(spark, hibana, tmp_path):
    spark.sql(
        """SELECT id % 3 AS user, concat('0', id) AS item, cast(id / 2 AS decimal(9, 1)) AS rating,
           timestamp_seconds(id * 86400) AS time FROM range(6)"""
    ).write.partitionBy("user").parquet(str(tmp_path / "r"))
    hibana("split r --from 1970-01-05 --train a.parquet --test b.parquet")
    test = spark.read.parquet(str(tmp_path / "b.parquet"))
    assert [
        tuple(row) for row in test.selectExpr("user", "item", "rating", "day(time)").collect()
    ] == [
        ("1", "04", Decimal("2.0"), 5),
        ("2", "05", Decimal("2.5"), 6),
    ]
    hibana("train r --model m --rank 2 --implicit")
    hibana("export m --output f --format parquet")
    factors = spark.read.parquet(str(tmp_path / "f/implicit-users.parquet"))
    assert factors.dtypes == [("user", "string"), ("features", "array<float>")]
    assert [(row.user, len(row.features)) for row in factors.collect()] == [
        ("0", 2),
        ("1", 2),
        ("2", 2),
    ]


def test_sparks_quotes_and_intervals_read_back(spark, hibana, tmp_path):
    ids = ['12"', '"Al" Y', '5", long', "C:\\dir\\", "a,\\b\\", '\\"', 'one"\ntwo']
    cells = ", ".join(f"string(X'{name.encode().hex()}')" for name in ids)
    links = spark.sql(
        f"SELECT 's' AS source, explode(array({cells})) AS target, INTERVAL 90 SECONDS AS cost"
    )
    links.drop("cost").write.csv(str(tmp_path / "text"), header=True)
    links.write.parquet(str(tmp_path / "typed"))
    for path, cost in [("text", "1"), ("typed", "90")]:
        rows = hibana(f"distances {path} --from s --directed").rows
        assert {row["vertex"]: row["cost"] for row in rows} == {"s": "0"} | dict.fromkeys(ids, cost)


def test_split_keeps_sparks_intervals_beside_the_keys_of_folders(spark, hibana, tmp_path):
    spark.sql(
        "SELECT id AS user, 'a' AS item, INTERVAL 90 SECONDS AS rating, id AS time, "
        "string(id % 2) AS day FROM range(4)"
    ).coalesce(1).write.partitionBy("day").parquet(str(tmp_path / "r"))
    hibana("split r --from 2 --train a.parquet --test b.parquet")
    rows = spark.read.parquet(str(tmp_path / "a.parquet")).select("rating", "day").collect()
    assert sorted(rows) == [(timedelta(seconds=90), day) for day in "01"]
    links = "a.parquet --from-column user --to-column item --weight rating --directed"
    assert hibana(f"route {links} 0 a").rows[0]["cost"] == "90"


def test_split_refuses_parts_whose_durations_differ_in_unit(hibana, save):
    for unit in ("ms", "ns"):
        watched = pa.array([5, 6], pa.duration(unit))
        save(f"r/{unit}.parquet", {"user": [1, 2], "item": [unit] * 2, "rating": watched})
    refusal = hibana("split r --by random --train a.parquet --test b.parquet", status=2).stderr
    assert "ns.parquet: the columns or their types differ" in refusal


@pytest.mark.parametrize(
    ("log", "kind"),
    [
        ("_delta_log/0.json", "Delta Lake"),
        (".hoodie/a", "Hudi"),
        ("metadata/v1.metadata.json", "Iceberg"),
    ],
)
def test_a_table_whose_log_hides_old_files_is_refused(hibana, save, write, log, kind):
    save("g/data/day=1/old.parquet", LINKS)
    save("g/data/day=1/new.parquet", LINKS)
    write(f"g/{log}", "")
    for path in ("g/data", "g/data/day=1", "g/*/*/*.parquet"):
        assert kind in hibana("info", path, status=2).stderr
    hibana("info g/data/day=1/new.parquet")


def test_durations_are_seconds_whatever_their_unit(save, costs):
    for row, (unit, ticks) in enumerate([("ms", 100), ("ns", 200_000_000), ("s", 7)]):
        part = {name: values[row : row + 1] for name, values in LINKS.items()}
        save(f"g/{unit}.parquet", part | {"cost": pa.array([ticks], pa.duration(unit))})
    assert costs("g") == EXPECTED


def test_a_named_range_index_is_a_column(hibana, costs, tmp_path):
    index = pd.RangeIndex(1, 7, 2, name="from")
    frame = pd.DataFrame({"to": [3, 5, 7], "cost": pd.to_timedelta([1, 2, 4], "min")}, index)
    frame.to_parquet(tmp_path / "g.parquet", row_group_size=2)
    assert costs("g.parquet") == {"1": "0", "3": "60", "5": "180", "7": "420"}

    index = pd.RangeIndex(5000, 0, -1, name="item")
    frame = pd.DataFrame({"user": index % 7, "spent": pd.to_timedelta(index, "s")}, index)
    frame.to_parquet(tmp_path / "r.parquet", row_group_size=3000)
    hibana("split r.parquet --train a.parquet --test b.parquet --last 9 --time-column none")
    halves = pd.concat(pd.read_parquet(tmp_path / f"{half}.parquet") for half in "ab")
    assert halves.set_index("item").sort_index(ascending=False).equals(frame)
