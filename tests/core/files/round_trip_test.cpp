#include <fmt/format.h>
#include <rapidcheck.h>

#include <bit>
#include <cmath>
#include <limits>

#include "fixture.hpp"
#include "hibana/text.hpp"

namespace hibana::testing {
namespace {

struct Row {
  std::string name;
  std::int64_t count;
  double weight;
  bool flag;
  std::optional<Text> note;
  std::optional<int> rank;
};

const std::vector<std::string> headings = {"name", "count", "weight", "flag", "note", "rank"};

std::string hex(std::string_view bytes) {
  std::string out;
  for (const char byte : bytes) out += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return out;
}

/// As oracle.py lists rows. It tells -0 from 0, and finds NaN equal to itself.
std::string listing(const std::vector<Row>& rows) {
  std::string out;
  for (const Row& row : rows) {
    const auto weight = std::bit_cast<std::array<char, 8>>(row.weight);
    out += fmt::format("x{} {} {} {:d} {} {}\n", hex(row.name), row.count,
                       std::isnan(row.weight) ? "nan" : hex({weight.data(), weight.size()}),
                       row.flag, row.note ? "x" + hex(*row.note) : "-",
                       row.rank ? std::to_string(*row.rank) : "-");
  }
  return out;
}

int below(int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); }

std::string awkward_text() {
  static const std::vector<std::string> pieces = {
      "a", " ", ",", ";", "\t", "\"", "\\", "\r", "\n", "\r\n", "#", "é", "\uFEFF", "NaN", {'\0'}};
  std::string text;
  for (int left = below(6); left > 0; --left) text += *rc::gen::elementOf(pieces);
  return text;
}

template <class T>
T any_bits() {
  return *rc::gen::resize(100, rc::gen::arbitrary<T>());
}

std::vector<Row> awkward_rows() {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::vector<Row> rows(static_cast<std::size_t>(below(20)));
  for (Row& row : rows) {
    const auto weight = std::bit_cast<double>(any_bits<std::uint64_t>());
    row = {awkward_text(), any_bits<std::int64_t>(),
           *rc::gen::element(weight, weight, -0.0, 3.0, 5e-324, -infinity, std::nan("")),
           below(2) == 0};
    if (below(3) > 0) row.note = awkward_text();
    if (below(3) > 0) row.rank = any_bits<int>();
  }
  return rows;
}

class RoundTrips : public WithFiles {
 protected:
  std::string oracle(const std::string& action, const std::string& path) {
    const auto command = fmt::format("python3 '{}/tests/core/files/oracle.py' {} '{}' '{}'",
                                     HIBANA_SOURCE_DIR, action, path, folder.path("listing"));
    EXPECT_EQ(std::system(command.c_str()), 0);
    return folder.read("listing");
  }
};
INSTANTIATE_TEST_SUITE_P(, RoundTrips, every_master());

TEST_P(RoundTrips, EveryFormatGivesBackTheRowsAtAnyPartitionCount) {
  EXPECT_TRUE(rc::check([&] {
    const auto rows = awkward_rows();
    const auto data = context.parallelize(rows, 1 + below(4));
    const int partitions = 1 + below(24);
    const CsvOptions options{.separator = *rc::gen::element(',', ';', '\t', '|'),
                             .header = below(3) > 0};
    const std::string csv = fresh(), json = fresh(), binary = fresh();
    data.save_as_csv_file(csv, headings, options);
    data.save_as_json_lines_file(json, headings);
    data.save_as_binary_file(binary);
    const auto read =
        context.csv_file<Row>(csv, headings, partitions, options.header ? CsvOptions{} : options);
    RC_ASSERT(listing(read.collect()) == listing(rows));
    RC_ASSERT(listing(context.json_lines_file<Row>(json, headings, partitions).collect()) ==
              listing(rows));
    RC_ASSERT(listing(context.binary_file<Row>(binary).collect()) == listing(rows));
  }));
}

TEST_P(RoundTrips, RowsThatLookEmptyOrLikeTheHeaderAreKept) {
  using Note = std::optional<std::string>;
  const std::vector<Note> notes = {{}, "", " ", {}, "a", "\n\n", {}, {}};
  const std::vector<std::pair<Note, Note>> pairs = {{}, {"", ""}, {"a", "b"}, {{}, " "}, {}};
  context.parallelize(notes, 2).save_as_csv_file(folder.path("notes"), {"a"});
  context.parallelize(pairs, 2).save_as_csv_file(folder.path("pairs"), {"a", "b"}, {'\t'});
  for (const int partitions : {1, 2, 30}) {
    EXPECT_EQ(context.csv_file<Note>(folder.path("notes"), {"a"}, partitions).collect(), notes);
    const auto read =
        context.csv_file<std::pair<Note, Note>>(folder.path("pairs"), {"a", "b"}, partitions);
    EXPECT_EQ(read.collect(), pairs);
  }
}

TEST_P(RoundTrips, AFieldThatLooksLikeManyRowsMaySpanManyPartitions) {
  using Note = std::optional<std::string>;
  std::string lookalike;
  while (lookalike.size() < 300'000) lookalike += "a row\r\n\"and another\"\n";
  const std::vector<Note> notes = {"first", lookalike, "last"};
  context.parallelize(notes, 1).save_as_csv_file(folder.path("out"), {"note"});
  EXPECT_TRUE(context.csv_file<Note>(folder.path("out"), {"note"}, 13).collect() == notes);
}

TEST_P(RoundTrips, JsonKeepsListsIdsAndTheEndsOfEachNumberType) {
  using Lists = std::tuple<Id, std::pair<std::uint64_t, float>,
                           std::optional<std::vector<std::vector<std::optional<Text>>>>>;
  const std::vector<std::string> names = {"id", "a \"b\"", "c", "lists"};
  const std::vector<Lists> rows = {
      {"007", {~std::uint64_t{0}, 7.038531e-26F}, {{{}, {"[", std::nullopt}, {}}}},
      {"7", {0, std::numeric_limits<float>::max()}, std::nullopt}};
  context.parallelize(rows, 1).save_as_json_lines_file(folder.path("out"), names);
  EXPECT_THAT(folder.read("out/part-00000"),
              ::testing::StartsWith(R"({"id":"007","a \"b\"":18446744073709551615,)"
                                    R"("c":7.038531e-26,"lists":[[],["[",null],[]]})"));
  EXPECT_TRUE(context.json_lines_file<Lists>(folder.path("out"), names).collect() == rows);
}

TEST_P(RoundTrips, PythonAndHibanaReadEachOthersFiles) {
  const std::string expected = oracle("write csv", folder.path("python.csv"));
  ASSERT_EQ(std::ranges::count(expected, '\n'), 600);
  ASSERT_EQ(oracle("write json", folder.path("python.json")), expected);
  for (const int partitions : {1, 2, 37}) {
    const auto csv = context.csv_file<Row>(folder.path("python.csv"), headings, partitions);
    const auto json =
        context.json_lines_file<Row>(folder.path("python.json"), headings, partitions);
    EXPECT_EQ(listing(csv.collect()), expected);
    EXPECT_EQ(listing(json.collect()), expected);
    if (partitions != 2) continue;
    json.save_as_csv_file(folder.path("csv"), headings);
    csv.save_as_json_lines_file(folder.path("json"), headings);
  }
  EXPECT_EQ(oracle("read csv", folder.path("csv")), expected);
  EXPECT_EQ(oracle("read json", folder.path("json")), expected);
}

}  // namespace
}  // namespace hibana::testing
