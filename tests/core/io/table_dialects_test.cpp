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

/// Rows whose ids are mostly quotes, backslashes, commas and line breaks.
std::pair<std::string, Rows> table_of_marks(unsigned seed, std::string_view marks, char escape) {
  std::mt19937 random(seed);
  std::string text = "from,to,cost\n";
  Rows rows(8);
  for (std::string& row : rows) {
    for (const char* after : {">", "=1"}) {
      std::string id = "v";
      for (auto left = random() % 5; left > 0; --left) id += marks[random() % marks.size()];
      row += id + after;
      const bool quoted = id.find_first_of("\",\n") != std::string::npos || random() % 2 == 0;
      if (quoted) text += '"';
      for (const char c : id) (text += c == '"' ? std::string{escape} : "") += c;
      text += quoted ? "\"," : ",";
    }
    text += "1\n";
  }
  return {text, rows};
}

TEST_F(Tables, StandardCsvFullOfBackslashesReadsBackFromEveryCut) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    const auto [text, rows] = table_of_marks(seed, "\\\\\"\",\n", '"');
    ASSERT_EQ(read(text, text.size()), rows) << text;
    ASSERT_EQ(read(text), rows) << text;
  }
}

TEST_F(Tables, QuotesEscapedByBackslashesReadBackFromEveryCutUnderAnyName) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const auto [text, rows] = table_of_marks(seed, "ab\"", '\\');
    ASSERT_EQ(read(text, text.size()), rows) << text;
    ASSERT_EQ(read(text), rows) << text;
  }
}

TEST_F(Tables, AMixOfEscapesGivesTheSameRowsOrFaultFromEveryCut) {
  constexpr std::array cells = {"a",       R"("b")",   R"("c\"")", R"("d\"e")", R"("\")", R"("")",
                                R"(",f")", R"(",\"")", R"("g)",    R"(h")",     R"(i\"")"};
  const auto outcome = [&](const std::string& text, std::size_t parts) {
    try {
      return read(text, parts);
    } catch (const InputError& error) {
      return Rows{error.what()};
    }
  };
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    std::string text = "from,to\n";
    for (int cell = 0; cell < 8; ++cell) {
      text += cells[random() % 2 == 0 ? random() % cells.size() : random() % 3];
      text += cell % 2 == 0 ? ',' : '\n';
    }
    ASSERT_EQ(outcome(text, text.size()), outcome(text, 1)) << text;
  }
}

TEST_F(Tables, AStandardFileAfterOneOfSparksKeepsItsBackslashes) {
  const std::string paths = folder.write("part-00000-1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed-c000.csv",
                                         "from,to\na,\"12\\\"\"\n") +
                            "," + folder.write("t.csv", "from,to\n\"\\\\host\\a,b\\\",c\n");
  EXPECT_EQ(read_path(paths, 1), (Rows{"a>12\"", R"(\\host\a,b\>c)"}));
}

TEST_F(Tables, AFarQuoteTellsWhetherABackslashEscaped) {
  for (const std::size_t count : {20'000UZ, 400'000UZ}) {
    std::string plain;
    for (std::size_t row = 0; row < count; ++row) plain += "x,y\n";
    const std::string start = "from,to\n" + plain + "a,\"12\\\"\"\n" + plain;
    Rows escaped((2 * count) + 1, "x>y");
    escaped[count] = "a>12\"";
    for (const std::size_t parts : {1UZ, 7UZ}) {
      EXPECT_TRUE(read(start, parts) == escaped);
      if (plain.size() > longest_table_line) continue;
      const Rows joined = read(start + "z\"\n", parts);
      EXPECT_EQ(joined.size(), count + 1);
      EXPECT_TRUE(joined.back() == "a>12\\\"\n" + plain + "z");
    }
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
