#include "hibana/io/text_source.hpp"

#include <gmock/gmock.h>

#include <random>

#include "support/scratch_folder.hpp"

namespace hibana {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::input_error_of;
using Lines = std::vector<std::string>;

Lines lines_of(const TextSource& source, std::size_t parts) {
  Lines lines;
  for (std::size_t part = 0; part < parts; ++part) {
    read_lines(source, part, parts, [&](std::string_view line) { lines.emplace_back(line); });
  }
  return lines;
}

Lines lines_of(const std::string& path, std::size_t parts = 3) {
  return lines_of(plan_text(path), parts);
}

/// Random lines, and a text that holds them with endings of every kind.
std::pair<Lines, std::string> random_text(unsigned seed, std::size_t count, std::size_t longest) {
  std::mt19937 random(seed);
  Lines lines(count);
  std::string text;
  for (std::string& line : lines) {
    line.resize(random() % longest);
    for (char& c : line) c = static_cast<char>('a' + (random() % 26));
    text += line;
    // An LF straight after a CR would join it.
    text += std::array{"\r", "\r\n", "\n"}[random() % (text.ends_with('\r') ? 2 : 3)];
  }
  return {lines, text};
}

class TextSources : public ::testing::Test {
 protected:
  testing::ScratchFolder folder;
};

TEST_F(TextSources, EveryLineIsReadOnceWhereverTheCutsFall) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const auto [lines, text] = random_text(seed, 12, 4);
    const TextSource source = plan_text(folder.write("t", text));
    for (std::size_t parts = 1; parts < text.size() + 3; ++parts) {
      ASSERT_EQ(lines_of(source, parts), lines) << "seed " << seed << ", parts " << parts;
    }
  }
}

TEST_F(TextSources, LinesMayBeLongerThanTheBuffer) {
  const auto [lines, text] = random_text(1, 10, 300'000);
  EXPECT_TRUE(lines_of(folder.write("t", text), 17) == lines);
}

TEST_F(TextSources, TheLastLineNeedsNoEndingAndAByteOrderMarkIsDropped) {
  for (const std::size_t parts : {1U, 2U, 9U}) {
    EXPECT_THAT(lines_of(folder.write("t", "\xEF\xBB\xBFone\ntwo"), parts),
                ElementsAre("one", "two"));
  }
  EXPECT_THAT(lines_of(folder.write("t", "")), ElementsAre());
}

TEST_F(TextSources, FoldersGlobsAndListsGiveTheirFilesInOrderWithoutHiddenOnes) {
  folder.write("d/part-1", "b\n");
  folder.write_gzip("d/part-0.gz", "a\n");
  folder.write("d/_SUCCESS", "no\n");
  folder.write("d/.crc", "no\n");
  EXPECT_THAT(lines_of(folder.path("d")), ElementsAre("a", "b"));
  EXPECT_THAT(lines_of(folder.path("d/*")), ElementsAre("a", "b"));
  EXPECT_THAT(lines_of(folder.path("d/part-1") + "," + folder.path("d/*.gz")),
              ElementsAre("b", "a"));
  EXPECT_THAT(lines_of(folder.write("a,[b].txt", "c")), ElementsAre("c"));
}

TEST_F(TextSources, APathThatMatchesNothingIsAnError) {
  EXPECT_THAT(input_error_of([&] { lines_of(folder.path("x")); }), HasSubstr("x: no such file"));
  EXPECT_THAT(input_error_of([&] { lines_of(folder.path("*")); }), HasSubstr("no file matches"));
}

TEST_F(TextSources, ALargeGzipFileIsSharedBetweenParts) {
  const auto [lines, text] = random_text(2, 60'000, 50);
  const TextSource source = plan_text(folder.write_gzip("t.gz", text));
  for (const std::size_t parts : {1U, 2U, 7U}) EXPECT_TRUE(lines_of(source, parts) == lines);
  std::size_t in_second_half = 0;
  read_lines(source, 1, 2, [&](std::string_view) { ++in_second_half; });
  EXPECT_NEAR(static_cast<double>(in_second_half), 30'000, 1'000);
}

TEST_F(TextSources, GzipFilesJoinedEndToEndAreReadWhole) {
  folder.write_gzip("a.gz", "one\ntw");
  folder.write_gzip("b.gz", "o\n");
  const std::string joined = folder.read("a.gz") + folder.read("b.gz") + std::string(9, '\0');
  EXPECT_THAT(lines_of(folder.write("ab.gz", joined)), ElementsAre("one", "two"));
}

TEST_F(TextSources, AGzipFileCutAnywhereOrDamagedIsAnError) {
  folder.write_gzip("whole.gz", random_text(3, 10, 9).second);
  std::string archive = folder.read("whole.gz");
  for (std::size_t size = 0; size < archive.size(); ++size) {
    const std::string path = folder.write("cut.gz", archive.substr(0, size));
    EXPECT_THAT(input_error_of([&] { lines_of(path); }), HasSubstr("is cut off")) << size;
  }
  archive[archive.size() - 6] ^= 1;
  EXPECT_THAT(input_error_of([&] { lines_of(folder.write("bad.gz", archive)); }),
              HasSubstr("bad.gz: the gzip archive is damaged"));
}

TEST_F(TextSources, ALinePastTheLimitIsAnError) {
  TextSource source = plan_text(folder.write("t", "a\n" + std::string(100, 'b') + "\r\nc\n"));
  source.longest_line = 100;
  EXPECT_EQ(lines_of(source, 3).size(), 3U);
  source.longest_line = 99;
  EXPECT_THAT(input_error_of([&] { lines_of(source, 3); }), HasSubstr("limit of 99 bytes"));
}

TEST_F(TextSources, AByteOrderMarkTellsUnicodeTextAndOutranksAName) {
  using namespace std::string_view_literals;
  for (const auto bytes :
       {"\xFF\xFE\xE9\0\n\0\x3D\xD8\x00\xDE"sv, "\xFE\xFF\0\xE9\0\n\xD8\x3D\xDE\x00"sv,
        "\xFF\xFE\0\0\xE9\0\0\0\n\0\0\0\0\xF6\x01\0"sv,
        "\0\0\xFE\xFF\0\0\0\xE9\0\0\0\n\0\x01\xF6\0"sv, "\xEF\xBB\xBFé\n😀"sv}) {
    EXPECT_THAT(lines_of(plan_text(folder.write("t", bytes), "latin1"), 3), ElementsAre("é", "😀"));
    EXPECT_THAT(lines_of(folder.write_gzip("t", bytes)), ElementsAre("é", "😀"));
  }
}

TEST_F(TextSources, ANamedEncodingIsDecodedOrRefusedWithItsLine) {
  const std::string path = folder.write("t", "a\n\x80\xE9\n");
  EXPECT_THAT(lines_of(plan_text(path, "windows-1252"), 2), ElementsAre("a", "€é"));
  EXPECT_THAT(input_error_of([&] { lines_of(plan_text(path, "ascii"), 1); }),
              HasSubstr("t:2: the text is not ascii"));
  for (const char* name : {"klingon", "ascii//IGNORE"}) {
    EXPECT_THAT(input_error_of([&] { lines_of(plan_text(path, name), 1); }),
                HasSubstr("there is no encoding"));
  }
}

TEST_F(TextSources, OtherFormatsAndBrokenFilesAreRefusedByName) {
  for (const auto& [start, name] : {std::pair{"\xFF\xFEx", "UTF-16"},
                                    {"\x28\xB5\x2F\xFD", "zstd archive is cut off"},
                                    {"PAR1\x15", "Parquet"},
                                    {"PK\x03\x04", "workbook"}}) {
    EXPECT_THAT(input_error_of([&] { lines_of(folder.write("t", start)); }), HasSubstr(name));
  }
}

TEST(Excerpts, EscapeControlCharactersAndCutLongText) {
  EXPECT_EQ(excerpt("é\x1B[2J\xE9"), "\"é\\x1B[2J\\xE9\"");
  EXPECT_LT(excerpt(std::string(1000, 'x')).size(), 70U);
}

}  // namespace
}  // namespace hibana
