// Random tables in random dialects, cut at random places, read back as the rows that were written.

#include <zstd.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <random>

#include "hibana/io/table_rows.hpp"
#include "link_tables.hpp"

namespace hibana {
namespace {

class RandomTable {
 public:
  RandomTable(unsigned seed, int count, bool by_spark = false)
      : random_(seed), by_spark_(by_spark) {
    if (one_in(2)) text += "\xEF\xBB\xBF";
    if (separator_.size() == 1 && one_in(4)) text += "sep=" + separator_ + ending_;
    if (one_in(4)) text += "Links" + ending_ + ending_;
    add_row({"From", "TO", "cost (ms)", "note"});
    for (int row = 0; row < count; ++row) {
      const std::string from = id();
      const std::string to = id();
      const std::string whole = std::to_string(random_() % 5000);
      const std::string fraction = one_in(2) ? "" : pick({"5", "25", "0625"});
      add_row({from, to, fraction.empty() ? whole : whole + mark_ + fraction,
               one_in(2) ? "" : words()});
      rows.push_back(from + ">" + to + "=" + whole + (fraction.empty() ? "" : "." + fraction));
      if (one_in(30)) text += pick({"", "# a remark, \"with a quote"}) + ending_;
    }
    if (one_in(2)) text.resize(text.size() - ending_.size());
  }

  bool one_in(unsigned cases) { return random_() % cases == 0; }

  std::string text;
  Rows rows;

 private:
  std::string pick(std::initializer_list<std::string> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  /// Much of what could pass for a table's own syntax.
  std::string words() {
    std::string made;
    for (auto left = random_() % 6; left > 0; --left) {
      made += pick({"a", "7", "é", "北", "😀", " ", "\"", "\"", by_spark_ ? "\\" : "#", "\n",
                    ending_, separator_});
    }
    return made;
  }

  std::string id() { return one_in(3) ? "v" + words() : std::to_string(random_() % 1000); }

  void add_row(const std::array<std::string, 4>& fields) {
    for (const std::string& field : fields) {
      if (&field != fields.data()) text += separator_;
      const bool needs_quotes = field.find_first_of("\r\n " + separator_) != std::string::npos ||
                                field.starts_with('"') || (by_spark_ && field.contains('"')) ||
                                (field.empty() && separator_ == " ");
      if (!needs_quotes && !always_quoted_) {
        text += field;
        continue;
      }
      text += '"';
      for (const char c : field) {
        if (c == '"' || c == '\\') text += by_spark_ ? '\\' : '"';
        text += c;
      }
      text += '"';
    }
    text += ending_;
  }

  std::mt19937 random_;
  bool by_spark_;
  std::string separator_ = pick({",", "\t", ";", "|", "::", " "});
  std::string ending_ = pick({"\n", "\r\n", "\r"});
  std::string mark_ = pick({".", ","});
  bool always_quoted_ = one_in(3);
};

std::string as_utf16(const std::string& text) {
  auto wide = boost::locale::conv::utf_to_utf<char16_t>(text);
  if (!wide.starts_with(u'\uFEFF')) wide.insert(0, 1, u'\uFEFF');
  return {reinterpret_cast<const char*>(wide.data()), 2 * wide.size()};
}

std::string as_zstd(const std::string& text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
  return packed;
}

TEST_F(Tables, SmallRandomTablesReadBackFromEveryCut) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const RandomTable table(seed, 12);
    ASSERT_EQ(read(table.text, table.text.size()), table.rows) << "seed " << seed << "\n"
                                                               << table.text;
  }
}

TEST_F(Tables, RandomTablesWithSparksEscapesReadBackFromEveryCut) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const RandomTable table(seed, 12, true);
    const std::string path =
        folder.write("part-00000-1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed-c000.csv", table.text);
    ASSERT_EQ(read_path(path, table.text.size()), table.rows) << "seed " << seed << "\n"
                                                              << table.text;
  }
}

TEST_F(Tables, LargeRandomTablesReadBackInAnyEncodingAndArchive) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    RandomTable table(seed, seed < 18 ? 6000 : 60'000);
    std::string bytes = seed % 3 == 1 ? as_utf16(table.text) : table.text;
    if (seed % 2 == 1) bytes = as_zstd(bytes.substr(0, 999)) + as_zstd(bytes.substr(999));
    const std::size_t parts = 2 + (seed * 7 % 23);
    ASSERT_TRUE(read(bytes, parts) == table.rows) << "seed " << seed;

    const TablePlan plan = plan_table(folder.path("t.csv"), link_columns());
    std::size_t written = 0;
    read_written_rows(plan, 1, parts, [&](std::string_view) { ++written; });
    ASSERT_EQ(written, read_part(plan, 1, parts).size()) << "seed " << seed;
  }
}

TEST_F(Tables, AFieldFullOfRowsStaysOneFieldWhereverItIsCut) {
  std::string note;
  while (note.size() < longest_table_line - 100) note += "x,y,9,z\n";
  const std::string row = "a,b,1,\"" + note + "\"\n";
  EXPECT_EQ(read("from,to,cost,note\n" + row + row + row, 17), Rows(3, "a>b=1"));
  EXPECT_THAT(error_in("from,to,cost,note\na,b,1,\"" + note + note + "\"\n"),
              ::testing::HasSubstr("t.csv:2: a quote is not closed"));
}

TEST_F(Tables, QuotesThatCouldAllOpenOrCloseAreTracedToTheStart) {
  std::string text = "from,to,cost,note\n";
  for (int row = 0; row < 100'000; ++row) text += "a,b,1,\"\nx,\"\n";
  EXPECT_TRUE(read(text, 7) == Rows(100'000, "a>b=1"));
}

}  // namespace
}  // namespace hibana
