#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <random>

#include "hibana/io/table_reader.hpp"
#include "link_tables.hpp"

namespace hibana {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

TEST_F(Tables, EveryOrdinarySpellingGivesTheSameRows) {
  for (const char* text : {
           "A,B,1.5\nB,C,2\n",
           "A B 1.5\nB C 2",
           "  A \t B   1.5 \r\n\r\nB C 2\r\n",
           "A::B::1.5::99\nB::C::2::99\n",
           "from|to|cost\rA|B|1.50\rB|C|2e0\r",
           "\xEF\xBB\xBFWeight (ms), Source ID, TARGET\r\n1.5, A, B\r\n2, B, C\r\n",
           "\"from\";\"to\";\"cost\"\n\"A\";\"B\";\"1.5\"\n\"B\";\"C\";\"2\"\n",
           ",from,to,cost\n0,A,B,1.5\n1,B,C,2\n",
           "from,to,cost,\nA,B,1.5,\n,,,\nB,C,2,\n",
           "from,to,cost,note\nA,B,1.5,\"a, \"\"b\"\"\"\nB,C,2\n",
           "Backbone links,,\n,,\nfrom,to,cost\nA,B,1.5\nB,C,2\n",
           "sep=;\nfrom;to;cost\nA;B;1.5\nB;C;2\n",
           "\"sep=;\"\r\nA;B;1,5\r\nB;C;2\r\n",
           "A B 1,5\nB C 2\n",
           "from,to,\"cost\n(ms)\",note\nA,B,\"1,5\",\"x\n# y\n\nz\"\nB,C,2\n",
           "Links\nhere,there,cost\nA,B,1.5\nB,C,2\n",
           "# notes\n% more\nA B 1.5\n# B A 7\nB C 2\n",
           "# to from cost\nB A 1.5\nC B 2\n",
           "from,to,cost\nA,B,1.5\nfrom,to,cost\nB,C,2\n",
           "here,there,cost\nA,B,1.5\nB,C,2\n",
           "Source ID,to,cost\nA,B,1.5\n\xEF\xBB\xBF\"source_id\",TO,Cost (ms)\nB,C,2\n",
           " from | to | cost\n------+----+------\n A | B | 1.5\n B | C | 2\n(2 rows)\n\n",
           "from to cost\n---- -- ----\nA B 1.5\nB C 2\n\n(2 rows affected)\n",
           "+------+\n| from | to | cost |\n+------+\n| A | B | 1.5 |\n| B | C | 2 |\n+------+\n",
           "\"from\" \"to\" \"cost\"\n\"7\" \"A\" \"B\" 1.5\n\"2\" \"B\" \"C\" 2\n",
           "from\tto\tcost\n1\tA\tB\t1.5\n3\tB\tC\t2\n",
           "```csv\nfrom,to,cost\nA,B,1.5\nB,C,2\n```\n",
           "Backbone links,,\n,,\nA,B,1.5\nB,C,2\n",
           "Backbone links\n\n#,from,to,cost\n1,A,B,1.5\n2,B,C,2\n",
           "Backbone links\n# to\tfrom\tcost\nB\tA\t1.5\nC\tB\t2\n",
       }) {
    for (const std::size_t parts : {1U, 2U, 50U}) {
      EXPECT_THAT(read(text, parts), ElementsAre("A>B=1.5", "B>C=2")) << text;
    }
  }
}

TEST_F(Tables, SeparatorsInsideIdsDoNotMislead) {
  EXPECT_THAT(read("San+Jose,+CA1 Reno,+NV2 4\n"), ElementsAre("San+Jose,+CA1>Reno,+NV2=4"));
  EXPECT_THAT(read("New York,Los Angeles,5\n"), ElementsAre("New York>Los Angeles=5"));
  EXPECT_THAT(read("Route 1,Route 2\n"), ElementsAre("Route 1>Route 2"));
  EXPECT_THAT(read("a,b,1,duct|bridge\n"), ElementsAre("a>b=1"));
  EXPECT_THAT(read("1 2\t3\n"), ElementsAre("1>2=3"));
  EXPECT_THAT(read("\"Al\" Y\t\"x,\"\"y\"\"\"\n"), ElementsAre("\"Al\" Y>x,\"y\""));
}

TEST_F(Tables, QuotesKeepWhatWouldOtherwiseBeDropped) {
  EXPECT_THAT(read("from,to\n\"#a\",\"b\"\n"), ElementsAre("#a>b"));
  EXPECT_THAT(read("from,to\n\"a\",\" b\"\n"), ElementsAre("a> b"));
  EXPECT_THAT(read("from,to\n\"a \",\"b\"\n"), ElementsAre("a >b"));
  EXPECT_THAT(read("from,to\na\"1\",\"b\"c\n"), ElementsAre("a\"1\">\"b\"c"));
}

TEST_F(Tables, AQuoteMayBeEscapedByABackslash) {
  for (const auto& [written, meant] : {std::pair{R"("5\" nail")", R"(5" nail)"},
                                       {R"("12\"")", R"(12")"},
                                       {R"("5\", long")", R"(5", long)"},
                                       {R"("\"a\\b\"")", R"("a\b")"},
                                       {"\"a\\\"b\nc\\\"\"", "a\"b\nc\""},
                                       {R"("C:\dir\")", R"(C:\dir\)"},
                                       {R"("\\host\a,b")", R"(\\host\a,b)"},
                                       {R"("{""k"":""\""v\""""}")", R"({"k":"\"v\""})"}}) {
    const std::string id = written;
    const std::string text = "from,to\n" + id + ",b\na," + id + "\n" + id + "," + id + "\n";
    const std::string back = meant;
    for (const std::size_t parts : {1UZ, text.size()}) {
      EXPECT_THAT(read(text, parts), ElementsAre(back + ">b", "a>" + back, back + ">" + back));
    }
  }
}

TEST_F(Tables, IdsThatResembleHeadingsAreRows) {
  EXPECT_THAT(read("u,v\nv,u\nU,V\n", 1, {.header = true}), ElementsAre("v>u", "U>V"));
  EXPECT_THAT(read("from,to\nto,from_1\nFrom,a\n"), ElementsAre("to>from_1", "From>a"));
  EXPECT_THAT(read("source,target,5\n"), ElementsAre("source>target=5"));
  EXPECT_THAT(read("source,a\na,sink\n"), ElementsAre("source>a", "a>sink"));
  EXPECT_THAT(read("007,7\n-7,00\n"), ElementsAre("007>7", "-7>00"));
}

TEST_F(Tables, GuessesComeWithANotice) {
  for (const auto& [text, notice] : {
           std::pair{"source,target\nsource,a\n", "t.csv:1: taking this line as the header"},
           {"from,to\na,b\n#tag,b\n", "t.csv:3: skipping lines that start with #"},
           {"Links\nfrom,to\na,b\n", "t.csv:2: skipping the title"},
           {"Links as of May 2024\n1 2 3\n2 3 4\n", "t.csv:2: skipping the title"},
           {"from to\n1 a b\n", "t.csv:1: taking the first column"},
           {"from,there\na,b\n", "taking the column \"there\" as the end"},
       }) {
    EXPECT_THAT(plan_table(folder.write("t.csv", text), link_columns()).notices,
                ElementsAre(HasSubstr(notice)));
  }
}

TEST_F(Tables, PartsMayRepeatTheHeaderButNotChangeIt) {
  folder.write("d/0.csv", "from,to\n");
  folder.write("d/1.csv", "from,to\nA,B\n");
  folder.write_gzip("d/2.csv.gz", "From,To\nB,C\n");
  folder.write("d/3.csv", "C,D\n");
  EXPECT_THAT(read_path(folder.path("d"), 3), ElementsAre("A>B", "B>C", "C>D"));
  folder.write("d/4.csv", "to,from\nE,D\n");
  EXPECT_THAT(testing::input_error_of([&] { read_path(folder.path("d"), 1); }),
              HasSubstr("4.csv:1: the header differs"));
}

TEST_F(Tables, BadInputGetsItsPlaceAndCause) {
  for (const auto& [text, message] : {
           std::pair{"from,to,cost\na,b,1\nb,c,fast\n", "t.csv:3: cost \"fast\" is not a number"},
           {"from,to,cost\r\n\r\n# x\r\nb,c,\r\n", "t.csv:4: the cost is missing"},
           {"a,b,n/a\nc,d,1\n", "t.csv:1: cost \"n/a\" is not a number"},
           {"from,to,cost\na,b,1\nTotal,,1\n", "t.csv:3: the end is missing"},
           {"from,to,cost\na,b,1,234\n", "t.csv:2: the row has 4 fields, not 3"},
           {"1 2 3\n1  3\n", "t.csv:2: the row has 2 fields, not 3"},
           {"u1,Toy Story,good\n", "t.csv:1: cost \"good\""},
           {"a, b, 1\nb, c 2\nc, d, 3\n", "t.csv:2: the cost is missing"},
           {"9\n1,2,3\n2,3,4\n", "t.csv:1: the row has 1 field, not 3"},
           {"a;c;1\na,b,3\nb,c,4\n", "t.csv:1: the row has 1 field, not 3"},
           {"from to\n1 2 5\n2 3 7\n", "t.csv:1: the rows have one field more than this header"},
           {"from,to,cost\n1,a,1,5\n2,b,2,5\n", "t.csv:1: the rows have one field more"},
           {"from,to,cost\na,b,1\n#N/A,#N/A,#N/A\n",
            "t.csv:3: the row starts with the spreadsheet"},
           {"from,to,x,y,cost,z\na,b,p,q,1,r\na,b,\",\",5,7\n", "t.csv:3: a lone quote"},
           {"a,b,1e40\n", "past the limit"},
           {"from,to,note\na,b,\"x\nb,c,y\n", "t.csv:2: a quote is not closed"},
           {"from,to,note\na,b,\"x\nb,c,\"y\"\n", "t.csv:2: a quote is not closed"},
           {"from,to,cost,note\na,b,1,\"x\n\ny\"\nb,c,z\n", "t.csv:5: cost \"z\""},
           {"from,to\na,Gen\xE8ve\n", "t.csv:2: end \"Gen\\xE8ve\" is not UTF-8"},
           {"from,to,latency,length\na,b,1,2\n", "\"latency\", \"length\" could be the cost"},
           {"from,to,cost,weight\na,b,1,2\n", "\"cost\", \"weight\" could be the cost"},
           {"from,cost\na,1\n", "is the end; head it \"to\""},
           {"Exported,today\nfrom,to\na,b\n", "t.csv:2: this looks like a header"},
           {"{\"links\": []}\n", "JSON"},
           {"# nothing\n", "there are no rows"},
       }) {
    EXPECT_THAT(error_in(text), HasSubstr(message)) << text;
  }
  EXPECT_THAT(error_in("a,b" + std::string(most_table_fields, ',') + "c"),
              HasSubstr("16384 fields"));
}

TEST_F(Tables, EveryPartThatFailsNamesTheFirstBadRow) {
  std::string text;
  for (int line = 1; line <= 40'000; ++line) text += line % 15'000 == 0 ? "1 2 x\n" : "1 2 3\n";
  const TablePlan plan = plan_table(folder.write("t.csv", text), link_columns());
  for (const std::size_t part : {0U, 1U}) {
    EXPECT_THAT(testing::input_error_of([&] { read_part(plan, part, 2); }),
                HasSubstr("t.csv:15000: "));
  }
}

TEST_F(Tables, ACallersCheckIsGivenItsLine) {
  const TablePlan plan =
      plan_table(folder.write("t.csv", "1 2 3\n1 2 -3\n1 2 3\n"), link_columns());
  IdEncoder ids;
  const auto check = [](const TableBatch& batch) -> std::optional<std::string> {
    if (std::ranges::min(batch.columns[2].numbers, {}, &Decimal::mantissa).mantissa >= 0) return {};
    return "negative";
  };
  EXPECT_THAT(testing::input_error_of(
                  [&] { read_table(plan, 0, 1, {{&ids, &ids}, check}, [](const TableBatch&) {}); }),
              EndsWith("t.csv:2: negative"));
}

/// A table of numbers and names in a random dialect, and its rows.
std::pair<std::string, Rows> random_table(unsigned seed) {
  std::mt19937_64 random(seed);
  const std::string separator = std::array{",", "\t", ";", " ", "|", "::", ", "}[seed % 7];
  const std::string ending = std::array{"\n", "\r\n", "\r"}[seed % 3];
  const auto number = [&] { return std::to_string(random() >> (20 + (random() % 44))); };
  const auto id = [&] {
    return std::array{"", "", "", "0", "v", "-1", "1000"}[random() % 7] + number();
  };
  std::string text = seed % 2 == 0 ? "from" + separator + "to" + separator + "cost" + ending : "";
  Rows rows;
  for (int row = 0; row < 3000; ++row) {
    const std::string from = id();
    const std::string to = id();
    const std::string cost = number() + std::array{"", ".5", ".0625"}[random() % 3];
    const std::string quote = random() % 2000 == 0 ? "\"" : "";
    text += quote + from + quote + separator + to + separator + cost + ending;
    if (random() % 2000 == 0) text += std::array{"", "# note"}[random() % 2] + ending;
    rows.push_back(from + ">" + to + "=" + cost);
  }
  return {text, rows};
}

TEST_F(Tables, RandomTablesReadBackOnEveryInstructionSet) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (unsigned seed = 0; seed < 21; ++seed) {
      const auto [text, rows] = random_table(seed);
      ASSERT_TRUE(read(text, 1 + seed) == rows)
          << "seed " << seed << " " << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace hibana
