#include <Eigen/Core>
#include <map>

#include "fixture.hpp"
#include "hibana/text.hpp"

namespace hibana::testing {
namespace {

enum class Colour : std::uint8_t { red, green };

/// One of everything that the format stores.
struct Sample {
  std::pair<std::int16_t, std::uint64_t> numbers;
  std::tuple<float, bool, char, Colour> small;
  Text text;
  std::optional<Id> id;
  std::variant<std::monostate, std::string> choice;
  std::array<double, 2> point;
  std::map<std::string, std::vector<int>> lists;
  Eigen::Matrix<float, 2, 2, Eigen::RowMajor> matrix;

  bool operator==(const Sample&) const = default;
};

std::vector<Sample> samples() {
  std::vector<Sample> all(2);
  all[0] = {{-2, ~std::uint64_t{0}},
            {0.5F, true, 'x', Colour::green},
            "longer than fifteen \xFF",
            "007",
            "chosen",
            {1.5, -2.5},
            {{"a", {1, 300}}, {"b", {}}}};
  all[0].matrix << 1, 2, 3, 4;
  all[1].matrix.setZero();
  return all;
}

class BinaryFiles : public WithFiles {
 protected:
  std::string refusal(const std::string& path) {
    return input_error_of([&] { return context.binary_file<std::int64_t>(path).count(); });
  }
};
INSTANTIATE_TEST_SUITE_P(, BinaryFiles, every_master());

TEST_P(BinaryFiles, AFileOfVersionOneStaysReadable) {
  const auto stored = context.binary_file<Sample>(HIBANA_SOURCE_DIR "/tests/core/files/version-1");
  EXPECT_TRUE(stored.collect() == samples());
}

TEST_P(BinaryFiles, EveryStoredTypeComesBack) {
  context.parallelize(samples(), 3).save_as_binary_file(folder.path("out"));
  EXPECT_TRUE(context.binary_file<Sample>(folder.path("out")).collect() == samples());
}

TEST_P(BinaryFiles, PartitionsComeBackAsTheyWere) {
  const auto make = [](int part) { return std::vector<std::int64_t>(part % 2 * 100'000, part); };
  context.generate(5, make).save_as_binary_file(folder.path("out"));
  const auto size = [](const std::vector<std::int64_t>& part) { return std::vector{part.size()}; };
  EXPECT_THAT(context.binary_file<std::int64_t>(folder.path("out")).map_partitions(size).collect(),
              ElementsAre(0, 100'000, 0, 100'000, 0));
}

TEST_P(BinaryFiles, AnElementMaySpanBlocksAndBeReadAsAnyTypeOfItsShape) {
  const std::vector<std::string> texts = {"a", std::string(700'000, 'b'), ""};
  context.parallelize(texts, 1).save_as_binary_file(folder.path("out"));
  EXPECT_TRUE(std::ranges::equal(context.binary_file<Text>(folder.path("out")).collect(), texts, {},
                                 &Text::str));
}

TEST_P(BinaryFiles, AnotherTypeOrFormatIsRefusedByName) {
  context.parallelize(std::vector<std::string>{"a"}).save_as_binary_file(folder.path("out"));
  EXPECT_THAT(refusal(folder.path("out")),
              HasSubstr("part-00000: the file holds elements of the shape text, not i64"));
  EXPECT_THAT(refusal(folder.write("a.csv", "1\n")), HasSubstr("a.csv: save_as_binary_file did"));
  EXPECT_THAT(refusal(folder.write("new", folder.read("out/part-00000").replace(8, 1, "\2"))),
              HasSubstr("new: the file has format version 2"));
  EXPECT_THAT(input_error_of([&] { return context.text_file(folder.path("out")); }),
              HasSubstr("read it with binary_file"));
}

TEST_P(BinaryFiles, EveryCutAndEveryChangedByteIsRefused) {
  context.range(3, 1).save_as_binary_file(folder.path("out"));
  const std::string whole = folder.read("out/part-00000");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    EXPECT_THAT(refusal(folder.write("cut", whole.substr(0, at))),
                HasSubstr("cut: the file is cut off"));
    std::string changed = whole;
    changed[at] ^= 4;
    EXPECT_THAT(refusal(folder.write("changed", changed)), HasSubstr("changed: ")) << at;
  }
  EXPECT_THAT(refusal(folder.write("long", whole + whole)), HasSubstr("the file is damaged"));
}

TEST_P(BinaryFiles, AFolderThatLacksAPartIsRefused) {
  for (const char* name : {"a", "b"}) context.range(9, 3).save_as_binary_file(folder.path(name));
  EXPECT_EQ(context.binary_file<std::int64_t>(folder.path("*")).count(), 18);
  std::filesystem::remove(folder.path("a/part-00002"));
  std::filesystem::remove(folder.path("b/part-00000"));
  EXPECT_THAT(refusal(folder.path("a")), HasSubstr("a: part 2 of 3 is missing"));
  EXPECT_THAT(refusal(folder.path("b")), HasSubstr("b: part 0 of 3 is missing"));
  EXPECT_THAT(context.binary_file<std::int64_t>(folder.path("a/part-00001")).collect(),
              ElementsAre(3, 4, 5));
}

}  // namespace
}  // namespace hibana::testing
