#include <random>

#include "fixture.hpp"

namespace hibana::testing {
namespace {

using ParquetReading = WithParquet;
INSTANTIATE_TEST_SUITE_P(, ParquetReading, every_master());

using Texts = std::vector<std::string>;

TEST_P(ParquetReading, AColumnOfAnotherTypeConvertsWhereNothingIsLost) {
  python(R"(
from datetime import date, datetime
from decimal import Decimal as D
from uuid import UUID
moments = [datetime(1969, 12, 31, 23, 59, 59, 250000), datetime(9999, 12, 31)]
table = pa.table({
    "whole": [7.0, -1e15], "digits": ["12", "007"], "small": pa.array([255, 0], pa.uint8()),
    "wide": pa.array([2**32 - 1, 1], pa.uint32()), "half": pa.array([0.5, 3], pa.float16()),
    "price": pa.array([D("-0.050"), D(12)], pa.decimal128(38, 3)),
    "day": [date(2024, 2, 29), date(1, 1, 1)], "moment": moments,
    "key": pa.array([UUID(int=255 << 120).bytes] * 2, pa.uuid()),
    "place": [{"x": 1, "tags": ["a"]}, None], "nothing": [None, None],
    "kind": pa.array([None, None], pa.string()), 'Height (m)': [1.5, 2]})
pq.write_table(table, "t.parquet", store_decimal_as_integer=True)
pq.write_table(table, "spark.parquet", use_deprecated_int96_timestamps=True)
)");
  const auto texts = [&](const char* column) { return read<std::string>("t.parquet", {column}); };
  EXPECT_EQ(texts("whole"), (Texts{"7", "-1000000000000000"}));
  EXPECT_EQ(texts("digits"), (Texts{"12", "007"}));
  EXPECT_EQ(texts("price"), (Texts{"-0.05", "12"}));
  EXPECT_EQ(texts("day"), (Texts{"2024-02-29", "0001-01-01"}));
  EXPECT_EQ(texts("moment"), (Texts{"1969-12-31T23:59:59.25", "9999-12-31T00:00:00"}));
  EXPECT_EQ(read<std::string>("spark.parquet", {"moment"}), texts("moment"));
  EXPECT_EQ(texts("key")[0], "ff000000-0000-0000-0000-000000000000");
  using Longs = std::tuple<long, long, long, long>;
  EXPECT_THAT(read<Longs>("t.parquet", {"whole", "digits", "small", "wide"}),
              ElementsAre(Longs{7, 12, 255, 4294967295}, Longs{-1'000'000'000'000'000, 7, 0, 1}));
  using Reals = std::tuple<double, double, double>;
  EXPECT_THAT(read<Reals>("t.parquet", {"half", "price", "height"}),
              ElementsAre(Reals{0.5, -0.05, 1.5}, Reals{3, 12, 2}));
  using Gaps = std::tuple<std::optional<int>, std::optional<Texts>, std::optional<Texts>,
                          std::optional<std::string>>;
  EXPECT_THAT(read<Gaps>("t.parquet", {"place.x", "place.tags", "nothing", "kind"}),
              ElementsAre(Gaps{1, Texts{"a"}, {}, {}}, Gaps{}));
}

TEST_P(ParquetReading, ABadCellIsNamedByFileRowAndColumnWhateverThePartitions) {
  python(R"(
table = pa.table({"age": [1, 2, 3, None, 5, None], "big": [1, 2, 2**31, 4, -5, 6],
                  "real": [1, 2.5, 3, 4, 5, 6], "lost": [2.0**53] * 6, "list": [[1]] * 6,
                  "raw": [b"\xff"] * 6, "pairs": [[{"a": 1, "b": 2}]] * 6})
pq.write_table(table, "t.parquet", row_group_size=2)
)");
  for (const int parts : {1, 3}) {
    EXPECT_THAT(refusal<int>("t.parquet", {"age"}, parts),
                HasSubstr("t.parquet: row 4: column \"age\": the value is missing"));
  }
  EXPECT_THAT(refusal<int>("t.parquet", {"big"}),
              HasSubstr("row 3: column \"big\": \"2147483648\""));
  EXPECT_THAT(refusal<unsigned long>("t.parquet", {"big"}), HasSubstr("row 5: "));
  EXPECT_THAT(refusal<int>("t.parquet", {"real"}), HasSubstr("\"2.5\" is not a whole number"));
  EXPECT_THAT(refusal<long>("t.parquet", {"lost"}), HasSubstr("is not a whole number"));
  EXPECT_THAT(refusal<int>("t.parquet", {"list"}), HasSubstr("a list is not a whole number"));
  EXPECT_THAT(refusal<Texts>("t.parquet", {"age"}), HasSubstr("is not a list"));
  EXPECT_THAT(refusal<std::string>("t.parquet", {"raw"}), HasSubstr("is not UTF-8"));
  EXPECT_THAT(refusal<Texts>("t.parquet", {"pairs"}), HasSubstr("lists of structs"));
  EXPECT_THAT(refusal<std::optional<int>>("t.parquet", {"aeg"}),
              HasSubstr("no column \"aeg\"; the columns are \"age\", \"big\""));
}

TEST_P(ParquetReading, FoldersOfKeysAreColumnsAndLaterPartsMayHaveMore) {
  python(R"(
import os
tables = {"t/year=2023/city=a%2Fb": {"n": [1]},
          "t/year=2024/city=__HIVE_DEFAULT_PARTITION__": {"new": [9], "n": [2]}}
for folder, table in tables.items():
    os.makedirs(folder)
    pq.write_table(pa.table(table), folder + "/0.parquet")
)");
  using Row = std::tuple<int, int, std::optional<std::string>, std::optional<int>>;
  for (const char* path : {"t", "t/*/*/*.parquet"}) {
    EXPECT_THAT(read<Row>(path, {"n", "year", "city", "new"}),
                ElementsAre(Row{1, 2023, "a/b", {}}, Row{2, 2024, {}, 9}));
  }
  EXPECT_THAT(refusal<int>("t", {"new"}), HasSubstr("0.parquet: there is no column \"new\""));
  EXPECT_THAT(refusal<int>("t/year=2023", {"year"}), HasSubstr("no column \"year\""));
}

TEST_P(ParquetReading, ACutOffOrDamagedFileIsRefusedOrReadRightly) {
  using Row = std::pair<std::string, int>;
  std::vector<Row> rows;
  for (int i = 0; i < 300; ++i) rows.emplace_back(std::to_string(i % 7), i);
  context.parallelize(rows, 1).save_as_parquet_file(folder.path("good"), {"name", "n"});
  const std::string good = folder.read("good/part-00000.parquet");
  for (const std::size_t size : {0UZ, 3UZ, 11UZ, good.size() / 2, good.size() - 1}) {
    folder.write("cut.parquet", good.substr(0, size));
    EXPECT_THAT(refusal<Row>("cut.parquet", {"name", "n"}),
                HasSubstr("cut.parquet: the Parquet file is cut off"));
  }
  folder.write("text.csv", "name,n\na,1\n");
  EXPECT_THAT(refusal<Row>("text.csv", {"name", "n"}), HasSubstr("is no Parquet file"));

  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::string bad = good;
    bad[random() % bad.size()] ^= static_cast<char>(1 + (random() % 255));
    folder.write("bad.parquet", bad);
    try {
      EXPECT_TRUE(read<Row>("bad.parquet", {"name", "n"}, 1) == rows) << trial;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("bad.parquet: "));
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_P(ParquetReading, DeepNestingAndEndlessListsAreRefused) {
  python(R"(
deep = 1
for _ in range(70): deep = {"a": deep}
pq.write_table(pa.table({"deep": [deep], "n": [1]}), "deep.parquet", store_schema=False)
size = 2**24 + 1
endless = pa.ListArray.from_arrays([0, size], pa.repeat(True, size))
pq.write_table(pa.table({"list": endless}), "endless.parquet")
)");
  EXPECT_THAT(refusal<int>("deep.parquet", {"n"}), HasSubstr("past a limit"));
  EXPECT_THAT(refusal<std::vector<bool>>("endless.parquet", {"list"}), HasSubstr("past the limit"));
}

}  // namespace
}  // namespace hibana::testing
