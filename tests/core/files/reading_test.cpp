#include "fixture.hpp"

namespace hibana::testing {
namespace {

using Person = std::tuple<std::string, int, std::optional<double>>;
const std::vector<std::string> columns = {"name", "age", "height"};
const std::vector<Person> people = {{"Ann", 30, 1.5}, {"Bo", 4, std::nullopt}};

class Reading : public WithFiles {
 protected:
  std::vector<Person> read(const std::string& path, int partitions) {
    return (path.ends_with(".json") ? context.json_lines_file<Person>(path, columns, partitions)
                                    : context.csv_file<Person>(path, columns, partitions))
        .collect();
  }

  /// The message for a file, less its folder. It must not depend on the partitions.
  std::string refusal(const std::string& name, std::string_view text) {
    const std::string path = folder.write(name, text);
    const std::string message = input_error_of([&] { read(path, 1); });
    EXPECT_EQ(input_error_of([&] { read(path, 7); }), message);
    return message.starts_with(folder.path()) ? message.substr(folder.path().size()) : message;
  }
};
INSTANTIATE_TEST_SUITE_P(, Reading, every_master());

TEST_P(Reading, CsvAsPeopleSaveItGivesTheCleanFilesRows) {
  for (const std::string_view text : {
           "name,age,height\nAnn,30,1.5\nBo,4,",
           "\uFEFFname,age,height\r\nAnn,30,1.5\r\n\r\nBo,4,\r\n,,\r\n",
           "name,age,height\rAnn,30,1.5\rBo,4,\r",
           "Height (m);NAME;spare;Age\n1.5;Ann;5\" nail;+30\n;Bo;\"a;\n\";4.0\n",
           "name\tage\theight\t\nAnn\t30\t15e-1\t\nBo\t4\t\n",
           "name, age, height\n\"Ann\" , \"30\", 1.5\n Bo , 4, \n",
           "The club,,\n\n\"name\",\"age\",\"height\"\n\"Ann\",\"30\",\"1.5\"\n\"Bo\",\"4\",\"\"\n",
       }) {
    for (const int partitions : {1, 3, 90}) {
      EXPECT_EQ(read(folder.write("a.csv", text), partitions), people) << text;
    }
    EXPECT_EQ(read(folder.write_gzip("a.csv.gz", text), 3), people) << text;
  }
}

TEST_P(Reading, CsvInSparksPartsHasItsEscapes) {
  const std::string path = folder.write("part-00000-1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed-c000.csv",
                                        R"(name,age,height
"5\", \\",1,
a\b,2,
"c ""d""",3,
)");
  EXPECT_EQ(read(path, 3),
            (std::vector<Person>{{R"(5", \)", 1, {}}, {R"(a\b)", 2, {}}, {R"(c "d")", 3, {}}}));
}

TEST_P(Reading, TwoBackslashesInQuotesNeedASignOfTheirWriter) {
  const auto first = [&](const std::string& name, const std::string& more,
                         const CsvOptions& options = {}) {
    const std::string path = folder.write(name, "id,n\n\"a,\\\\b\",1\n" + more);
    return context.csv_file<std::string>(path, {"id"}, 2, options).collect().at(0);
  };
  EXPECT_EQ(first("a.csv", "\"5\\\" nail\",2\n"), R"(a,\b)");
  EXPECT_EQ(first("a.csv", "\"5\"\" nail\",2\n"), R"(a,\\b)");
  EXPECT_EQ(first("a.csv", "", {.backslash_escapes = true}), R"(a,\b)");
  EXPECT_EQ(first("part-00000.csv", ""), R"(a,\\b)");
  EXPECT_THROW(first("a.csv", ""), InputError);
}

TEST_P(Reading, CsvTakesAnEncodingADecimalCommaAndASeparatorLine) {
  const std::string path = folder.write("a.csv", "sep=:\nname:age\nZo\xEB, 1.5:1.234,5\n");
  using Row = std::tuple<std::string, double>;
  const CsvOptions options{.encoding = "latin1", .decimal_comma = true};
  EXPECT_EQ(context.csv_file<Row>(path, {"name", "age"}, 3, options).collect(),
            std::vector{Row("Zoë, 1.5", 1234.5)});
}

TEST_P(Reading, EachFileOfAFolderOrGlobHasAHeaderOfItsOwn) {
  folder.write("in/1.csv", "name,age,height\nAnn,30,1.5\n");
  folder.write("in/2.csv", "");
  folder.write("in/3.csv", "age,name,height");
  folder.write_gzip("in/4.csv", "height|age|name\n|4|Bo\n");
  folder.write("in/_SUCCESS", "");
  EXPECT_EQ(read(folder.path("in"), 5), people);
  EXPECT_EQ(read(folder.path("in/*.csv"), 1), people);
}

TEST_P(Reading, ABadCsvRowIsRefusedByFileLineColumnAndCause) {
  const std::string head = "name,age,height\n\"A\nnn\",30,1.5\n";
  for (const auto& [rows, message] : std::vector<std::pair<std::string, std::string>>{
           {"Bo,,1\nCy,x,1\n", "column \"age\": the value is missing"},
           {"Bo,4.5,1\n", "column \"age\": \"4.5\" is not a whole number"},
           {"Bo,4.000,1\n", "column \"age\": \"4.000\" is not a whole number"},
           {"Bo,2147483648,1\n", "column \"age\": \"2147483648\" is not a whole number from"},
           {"Bo,4,\"1,5\"\n", "column \"height\": \"1,5\" is not a number with a decimal point"},
           {"Bo,4,1e999\n", "column \"height\": \"1e999\" is not within the range of a double"},
           {"B\xF6,4,1\n", "column \"name\": \"B\\xF6\" is not UTF-8"},
           {"Bo,4\n", "the row has 2 fields, not 3"},
           {"Bo,Jr,4,1\n", "the row has 4 fields, not 3"},
           {"\"Bo,4,1\nCy,5,1\n", "a quote opens in this row and is never closed"},
           {"\"Bo,4,1\n\"Cy\",5,1\n",
            "a quote opens in this row and is never closed at the end of a field"},
       }) {
    EXPECT_THAT(refusal("a.csv", head + rows), ::testing::StartsWith("a.csv:4: " + message));
  }
}

TEST_P(Reading, AHeaderMustNameEachColumnOnce) {
  EXPECT_EQ(refusal("a.csv", "name;years;height\nAnn;30;1\n"),
            R"(a.csv:1: there is no column "age"; the header has "name", "years", "height")");
  EXPECT_THAT(refusal("a.csv", "name,age,age,height\n"), HasSubstr("several headings could be"));
  EXPECT_THAT(refusal("a.csv", "Ann,30,1\nname,age,height\n"), HasSubstr("a.csv:1: there is no"));
  EXPECT_EQ(input_error_of([&] { return context.csv_file<Person>(folder.path("a.csv"), {"x"}); }),
            "the rows have 3 columns, but 1 names were given");
}

TEST_P(Reading, JsonKeysComeInAnyOrderAndAnAbsentOneIsMissing) {
  const std::string text =
      "\uFEFF{\"height\": 1.5, \"x\": {\"age\": [1]}, \"age\": \"30\", \"name\": \"\\u0041nn\"}\r\n"
      "\r\n{\"name\": \"Bo\", \"age\": 4.0}";
  EXPECT_EQ(read(folder.write("a.json", text), 9), people);
  EXPECT_EQ(read(folder.write_gzip("a.json", text), 2), people);
}

TEST_P(Reading, ABadJsonLineIsRefusedByFileLineColumnAndCause) {
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {R"({"name": "Bo"})", "column \"age\": the value is missing"},
           {R"({"name": "Bo", "age": null})", "column \"age\": the value is missing"},
           {R"({"name": "Bo", "age": true})", "column \"age\": true is not a whole number"},
           {R"({"name": "Bo", "age": [4]})", "column \"age\": a list is not a whole number"},
           {R"({"name": NaN, "age": 4})", "column \"name\": NaN is not text"},
           {R"({"name": {}, "age": 4})", "column \"name\": an object is not text"},
           {R"({"age": 4, "age": 5})", "column \"age\": the key is repeated"},
           {R"({"name": "Bo", "age": 4)", "column \"age\": not JSON near byte 24"},
           {R"({"name": "Bo", "age": 4} {})", "not JSON near byte 26"},
           {R"([{"name": "Bo", "age": 4}])", "this is no JSON object"},
       }) {
    EXPECT_THAT(refusal("a.json", "{\"name\": \"Ann\", \"age\": 30}\n\n" + line + "\n{\n"),
                ::testing::StartsWith("a.json:3: " + message));
  }
}

TEST_P(Reading, WholeTextFilesGivesEachFileOnceWithItsLineEnds) {
  const std::string large(200'000, 'x');
  const std::vector<std::pair<std::string, std::string>> files = {
      {folder.write("in/a", ""), ""},
      {folder.write("in/b", "\uFEFFone\r\ntwo"), "one\r\ntwo"},
      {folder.write_gzip("in/c", large), large},
      {folder.write("in/d", ""), ""}};
  for (const int partitions : {1, 2, 9}) {
    EXPECT_TRUE(context.whole_text_files(folder.path("in"), partitions).collect() == files);
  }
}

}  // namespace
}  // namespace hibana::testing
