#include <filesystem>

#include "link_tables.hpp"

namespace hibana {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string with_costs(const std::vector<std::string>& costs, char separator) {
  std::string text;
  for (const std::string& cost : costs)
    text += std::string{'a', separator, 'b', separator, '"'} + cost + "\"\n";
  return text;
}

TEST_F(Tables, OneDecimalMarkHoldsForTheWholeTable) {
  using Case = std::tuple<char, std::vector<std::string>, std::vector<std::string>>;
  for (const auto& [separator, written, meant] : std::vector<Case>{
           {';', {"1,234", "2,5"}, {"1.234", "2.5"}},
           {';', {"1.234", "2.5"}, {"1.234", "2.5"}},
           {';', {"1.234", "12.345,6"}, {"1234", "12345.6"}},
           {';', {"1.234.567", "1.234"}, {"1234567", "1234"}},
           {';', {"0,125", "-1,5E-3", "1\u00A0234,5"}, {"0.125", "-0.0015", "1234.5"}},
           {',', {"1,234", "12,345.6", "1'000"}, {"1234", "12345.6", "1000"}},
           {',', {"1.200", "950"}, {"1.2", "950"}},
           {'\t', {"1.200", "3.141"}, {"1.2", "3.141"}}}) {
    Rows rows;
    for (const std::string& cost : meant) rows.push_back("a>b=" + cost);
    EXPECT_EQ(read(with_costs(written, separator), 3), rows);
  }
}

TEST_F(Tables, ANumberThatCouldBeEitherIsRefusedUntilTheMarkIsNamed) {
  for (const auto& [text, message] :
       {std::pair{"a;b;950\na;b;1,234\n", "t.csv:2: cost \"1,234\" could have a thousands"},
        {"a;b;950\na;b;1.234\n",
         "--decimal point if it is 1.234, or --decimal comma if it is 1234"},
        {"a\tb\t950\na\tb\t1.200\n", "t.csv:2: cost \"1.200\" could have a thousands"},
        {"a;b;2,5\na;b;1.234\n", "t.csv:2: cost \"1.234\" could have a thousands"},
        {"a;b;2,5\na;b;1.5\na;b;3.5\n",
         "t.csv:1: cost \"2,5\" is not a number with a decimal point"},
        {"a;b;1,23,456\n", "is not a number; write one decimal mark"}}) {
    EXPECT_THAT(error_in(text), HasSubstr(message)) << text;
  }
  EXPECT_THAT(read("a;b;1,234\n", 1, {.decimal = DecimalMark::point}), ElementsAre("a>b=1234"));
  EXPECT_THAT(read("a;b;1,234\n", 1, {.decimal = DecimalMark::comma}), ElementsAre("a>b=1.234"));
}

TEST_F(Tables, EveryPartFindsAMarkThatShowsOnlyFarDown) {
  std::string whole;
  for (int row = 0; row < 30'000; ++row) whole += "1;2;3\n";
  const std::string text = whole + "1;2;1.234\n" + whole + "1;2;1.000,5\n" + whole + "1;2;1,234\n";
  for (const std::size_t parts : {1U, 7U}) {
    Rows rows = read(text, parts);
    std::erase(rows, "1>2=3");
    EXPECT_THAT(rows, ElementsAre("1>2=1234", "1>2=1000.5", "1>2=1.234"));
  }
}

TEST_F(Tables, AFirstRowOfStrangeNamesIsNeverSilentlyARow) {
  const char* unclear = "Von,Nach\nUlm,Bonn\nBonn,Kiel\n";
  EXPECT_THAT(error_in(unclear), HasSubstr("t.csv:1: \"Von,Nach\" could be a header"));
  EXPECT_THAT(read(unclear, 1, {.header = true}), ElementsAre("Ulm>Bonn", "Bonn>Kiel"));
  EXPECT_EQ(read(unclear, 1, {.header = false}).size(), 3U);
  EXPECT_THAT(read("Von,Nach\nr1,r2\nr2,r3\n"), ElementsAre("r1>r2", "r2>r3"));

  std::string recurs_late = "Ulm,Bonn\n";
  for (int row = 0; row < 300; ++row) recurs_late += "Kiel,Jena\n";
  EXPECT_EQ(read(recurs_late + "Jena,Ulm\n").size(), 302U);
}

TEST_F(Tables, OptionsOutrankWhatTheFileSuggests) {
  EXPECT_THAT(read("a;x,b;y\n", 1, {.separator = Separator::comma}), ElementsAre("a;x>b;y"));
  EXPECT_THAT(read("from,to\n", 1, {.header = false}), ElementsAre("from>to"));
  EXPECT_THAT(
      read("km,nach,von\n3,b,a\n", 1, {.columns = {{"from", "Von"}, {"to", "2"}, {"cost", "km"}}}),
      ElementsAre("a>b=3"));
  EXPECT_THAT(testing::input_error_of([&] { read("a,b\n", 1, {.columns = {{"form", "1"}}}); }),
              HasSubstr("\"form\""));
}

TEST_F(Tables, BadRowsAreSkippedAndListedOnRequest) {
  const std::string text =
      "from,to,cost,note\na,b,1\nghost,b,\nb,c,2,\"open\nc,d,3\n"
      "d,e,x,\"two\nlines\"\ne,f,4,\"kept\nwhole\"\n";
  for (std::size_t parts = 1; parts <= text.size(); parts += 7) {
    EXPECT_THAT(read(text, parts, {.rejects = folder.path("bad.csv")}),
                ElementsAre("a>b=1", "c>d=3", "e>f=4"));
  }
  const std::string listed = folder.read("bad.csv");
  EXPECT_THAT(listed,
              HasSubstr(",3,\"the cost is missing; fill it in or remove the row\",\"ghost,b,\"\n"));
  EXPECT_THAT(listed, HasSubstr(",4,\"a quote is not closed"));
  EXPECT_THAT(listed, HasSubstr(",\"d,e,x,\"\"two\nlines\"\"\"\n"));
}

TEST_F(Tables, RowsThatStartLikeCommentsAreAmongTheRejects) {
  EXPECT_THAT(read("from,to,cost\n#N/A,b,1\n# remark\na,b,1\n#REF!,#N/A,#N/A\n#tag,b,2\n", 1,
                   {.rejects = folder.path("bad.csv")}),
              ElementsAre("a>b=1"));
  const std::string listed = folder.read("bad.csv");
  for (const char* row : {"#N/A,b,1", "#REF!,#N/A,#N/A", "#tag,b,2"}) {
    EXPECT_THAT(listed, HasSubstr(row));
  }
  EXPECT_EQ(std::ranges::count(listed, '\n'), 4);
}

TEST_F(Tables, FaultsThatPutOtherRowsInDoubtAreNeverSkipped) {
  for (const auto& [text, message] :
       {std::pair{"from,to\na,b\nTo,From\nc,b\n", "t.csv:3: this line repeats the header"},
        {"from,to,cost\na,b,1\ncost,from,to\n1,2,3\n", "t.csv:3: this line repeats the header"},
        {"from,to,note\na,b,x\nfrom,to\nb,c\n", "t.csv:3: this line repeats the header"},
        {"from,to,cost (s)\na,b,1\nfrom,to,cost (ms)\nb,c,9\n", "t.csv:3: this line repeats"},
        {"from,to,note\na,b,x\nb,c,\"\nc,d,\"\n", "t.csv:3: a lone quote"},
        {"from,to,note\nb,c,\"\nc,d,x\nd,e,12\"\n", "t.csv:2: a lone quote"},
        {"site,from,to\nx,a,b\n\",b,c\n\",c,d\n", "t.csv:3: a lone quote"},
        {"from,to,cost\na,b,1\nb,K\xF6ln,1\n", "--encoding"}}) {
    EXPECT_THAT(error_in(text), HasSubstr(message)) << text;
    EXPECT_THAT(
        testing::input_error_of([&] { read(text, 2, {.rejects = folder.path("bad.csv")}); }),
        HasSubstr(message))
        << text;
  }
  EXPECT_THAT(read("from,to,note\na,b,\"\nHello, world\"\nb,c,\"\nbye\n\"\n"),
              ElementsAre("a>b", "b>c"));
}

TEST_F(Tables, RejectsAreAbsentIfTheReadFails) {
  const std::string text = "a,b,x\na,b,1\n" + std::string(longest_table_line + 9, 'a');
  std::string rows;
  for (int row = 0; row < 300; ++row) rows += "a,b,1\n";
  EXPECT_THAT(
      testing::input_error_of([&] { read(rows + text, 1, {.rejects = folder.path("bad.csv")}); }),
      HasSubstr("longer than the limit"));
  EXPECT_FALSE(std::filesystem::exists(folder.path("bad.csv")));
  EXPECT_THAT(testing::input_error_of([&] { read(rows, 1, {.rejects = folder.path("t.csv")}); }),
              HasSubstr("would replace the input"));
}

}  // namespace
}  // namespace hibana
