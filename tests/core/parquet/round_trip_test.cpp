#include <rapidcheck.h>

#include <filesystem>

#include "fixture.hpp"
#include "hibana/io/atomic_output.hpp"

namespace hibana::testing {
namespace {

using ParquetRoundTrips = WithParquet;
INSTANTIATE_TEST_SUITE_P(, ParquetRoundTrips, every_master());

using Nest = std::optional<std::vector<std::vector<std::optional<int>>>>;
using Row = std::tuple<Id, std::pair<std::int64_t, std::uint64_t>, float, std::optional<double>,
                       bool, Nest>;
const std::vector<std::string> names = {"id", "count", "size", "share", "cost", "flag", "nest"};
const std::vector<Row> rows = {
    {"007", {INT64_MIN, UINT64_MAX}, 0.5F, 0.1, true, {{{}, {1, std::nullopt}, {}}}},
    {"é\n", {7, 0}, -2.0F, std::nullopt, false, std::nullopt},
    {"", {0, 1}, 0.0F, 1e300, true, Nest(std::in_place)}};
const std::string python_rows = R"(
rows = [("007", -2**63, 2**64 - 1, 0.5, 0.1, True, [[], [1, None], []]),
        ("é\n", 7, 0, -2.0, None, False, None),
        ("", 0, 1, 0.0, 1e300, True, [])]
schema = pa.schema(dict(id=pa.string(), count=pa.int64(), size=pa.uint64(), share=pa.float32(),
                        cost=pa.float64(), flag=pa.bool_(), nest=pa.list_(pa.list_(pa.int32()))))
table = pa.table(list(zip(*rows)), schema=schema)
)";

TEST_P(ParquetRoundTrips, ArrowDuckDbAndHibanaReadEachOthersFiles) {
  context.parallelize(rows, 4).save_as_parquet_file(folder.path("ours"), names);
  EXPECT_TRUE(std::filesystem::exists(folder.path("ours/part-00003.parquet")));
  EXPECT_TRUE(std::filesystem::exists(folder.path("ours/_SUCCESS")));
  python(python_rows + R"(
import duckdb
assert pq.read_table("ours").equals(table)
assert duckdb.sql("from 'ours/*.parquet'").fetchall() == rows
duckdb.sql("copy (from 'ours/*.parquet') to 'duck.parquet'")
pq.write_table(table.select(table.column_names[::-1]), "arrow.parquet", row_group_size=1)
pq.write_table(table, "old.parquet", use_compliant_nested_type=False, data_page_version="2.0")
)");
  for (const char* name : {"ours", "duck.parquet", "arrow.parquet", "old.parquet"}) {
    EXPECT_TRUE(read<Row>(name, names) == rows) << name;
  }
}

TEST_P(ParquetRoundTrips, NestedListsComeBackAtAnyPartitionCount) {
  const auto below = [](int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); };
  int run = 0;
  EXPECT_TRUE(rc::check([&] {
    std::vector<std::pair<Nest, int>> nests(static_cast<std::size_t>(below(12)));
    for (auto& [nest, number] : nests) {
      number = below(1000);
      if (below(4) == 0) continue;
      for (auto& list : nest.emplace(below(4))) {
        for (int left = below(4); left > 0; --left) {
          list.push_back(below(3) == 0 ? std::nullopt : std::optional(left));
        }
      }
    }
    const std::string name = std::to_string(++run);
    context.parallelize(nests, 1 + below(3)).save_as_parquet_file(folder.path(name), {"a", "b"});
    RC_ASSERT((read<std::pair<Nest, int>>(name, {"a", "b"}, 1 + below(5)) == nests));
  }));
}

TEST_P(ParquetRoundTrips, AListMaySpanPagesAndAFileManyRowGroups) {
  const std::vector<std::vector<std::string>> lists = {
      {"a"}, std::vector(300'000, std::string("bc")), {}};
  context.parallelize(lists, 1).save_as_parquet_file(folder.path("lists"), {"list"});
  EXPECT_TRUE(read<std::vector<std::string>>("lists", {"list"}) == lists);

  context.range(0, 2'200'000, 1, 1).save_as_parquet_file(folder.path("long"), {"n"});
  const auto numbers = context.parquet_file<long>(folder.path("long"), {"n"}, 2);
  EXPECT_EQ(numbers.reduce(std::plus{}), 2'200'000L * 2'199'999 / 2);
  const auto sizes = numbers.glom().map([](const auto& part) { return part.size(); }).collect();
  EXPECT_THAT(sizes, ::testing::Each(::testing::Gt(1'000'000U)));
}

TEST_P(ParquetRoundTrips, ASaveThatFailsLeavesNothing) {
  const auto bytes = context.parallelize(std::vector<std::string>{"good", "caf\xE9"}, 2);
  EXPECT_THAT([&] { bytes.save_as_parquet_file(folder.path("out"), {"name"}); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("not UTF-8")));
  EXPECT_THROW(bytes.save_as_parquet_file(folder.path("out"), {"a", "b"}), InputError);
  EXPECT_FALSE(std::filesystem::exists(folder.path("out")));
}

TEST_P(ParquetRoundTrips, TheWritersDecimalsAreExact) {
  OutputFile file(folder.path("costs.parquet"));
  ParquetWriter out({{"cost", ParquetType::decimal, 0, 3}},
                    [&](std::string_view bytes) { file.write(bytes); });
  out.decimal({3, 1}).decimal({-12'340, 4}).null().decimal({999'999'999'999'999'999, -17});
  EXPECT_THROW(out.decimal({1, 4}), InputError);
  EXPECT_THROW(out.decimal({1, -35}), InputError);
  EXPECT_THROW(out.text("0.3"), std::logic_error);
  out.finish();
  python(R"(
from decimal import Decimal as D
costs = pq.ParquetFile("costs.parquet").read()["cost"].to_pylist()
assert costs == [D("0.3"), D("-1.234"), None, D("999999999999999999e17")], costs
)");
}

TEST_P(ParquetRoundTrips, ArrowStartsNoThread) {
  context.parallelize(rows, 2).save_as_parquet_file(folder.path("out"), names);
  EXPECT_TRUE(read<Row>("out", names) == rows);
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(thread.path() / "comm") >> name;
    EXPECT_THAT(name, ::testing::Not(::testing::ContainsRegex("jemalloc|arrow")));
  }
  EXPECT_EQ(std::getenv("JE_ARROW_MALLOC_CONF"), nullptr);
}

}  // namespace
}  // namespace hibana::testing
