#include <array>
#include <generator>
#include <limits>
#include <ranges>

#include "matrix.hpp"

namespace hibana::testing {
namespace {

using Mapping = Matrix;
INSTANTIATE_TEST_SUITE_P(, Mapping, masters());

TEST_P(Mapping, ElementsAreMappedFilteredAndKeyedInOrder) {
  for_all([&](int partitions) {
    const Words words = draw_words();
    const int least = draw(0, 3);
    Entries expected;
    for (const std::string& word : words) {
      if (std::ssize(word) < least) continue;
      for (const auto& text : {word + "!", std::string("-")})
        expected.emplace_back(text.size(), text);
    }
    const auto data =
        context.parallelize(words, partitions)
            .filter([](const std::string& word, int n) { return std::ssize(word) >= n; }, least)
            .map(std::plus{}, std::string("!"))
            .flat_map([](std::string word) { return Words{std::move(word), "-"}; })
            .key_by([](const std::string& word) { return static_cast<int>(word.size()); });
    require_equal(data.collect(), expected);
    require_equal(data.count(), std::ssize(expected));
  });
}

TEST_P(Mapping, EveryWayToSeePartitionsShowsSparksSlices) {
  for_all([&](int partitions) {
    const Words words = draw_words();
    const auto expected = slices(words, partitions);
    const auto data = context.parallelize(words, partitions);
    require_equal(data.glom().collect(), expected);
    const auto whole = [](auto part) { return std::array{std::move(part)}; };
    require_equal(data.map_partitions(whole).collect(), expected);
    const auto paged = [](const Sequence<std::string>& part) {
      return std::array{part.to_vector()};
    };
    require_equal(data.map_partitions(paged).collect(), expected);
    std::vector<Words> visited;
    data.for_each_partition([&](Words part) { visited.push_back(std::move(part)); });
    require_equal(visited, expected);
  });
}

std::generator<Entry> with_index(int index, const Sequence<std::string>& part, int offset) {
  for (const std::string& word : part) co_yield {index + offset, word};
}

TEST_P(Mapping, APartitionMayBecomeAGeneratorAViewOrAMap) {
  for_all([&](int partitions) {
    const Words words = draw_words();
    Entries indexed;
    Words reversed;
    Entries last_of_each;
    for (int index = 10; const Words& part : slices(words, partitions)) {
      for (const std::string& word : part) indexed.emplace_back(index, word);
      reversed.insert(reversed.end(), part.rbegin(), part.rend());
      if (!part.empty()) last_of_each.emplace_back(index - 10, part.back());
      ++index;
    }
    const auto data = context.parallelize(words, partitions);
    require_equal(data.map_partitions_with_index(fn<with_index>, 10).collect(), indexed);
    const auto backwards = [](const Words& part) { return part | std::views::reverse; };
    require_equal(data.map_partitions(backwards).collect(), reversed);
    const auto last = [](int index, const Words& part) {
      std::map<int, std::string> found;
      for (const std::string& word : part) found[index] = word;
      return found;
    };
    require_equal(data.map_partitions_with_index(last).collect(), last_of_each);
  });
}

TEST_P(Mapping, ALocalIteratorRunsAPartitionOnlyWhenItGetsThere) {
  static_assert(std::ranges::input_range<LocalRange<std::string>>);
  for_all([&](int partitions) {
    const Words words = draw_words();
    Words seen;
    for (const auto& word : context.parallelize(words, partitions).to_local_iterator()) {
      seen.push_back(word);
    }
    require_equal(seen, words);
  });
  const auto read_three = [&] {
    for (const std::int64_t number : context.range(10, 5).to_local_iterator()) {
      if (number == 2) break;
    }
  };
  EXPECT_EQ(stages_of(read_three), (std::vector{1, 1}));
}

TEST_P(Mapping, ARangeStepsUpOrDownAndStopsShortOfItsEnd) {
  for_all([&](int partitions) {
    const int begin = draw(-9, 9);
    const int end = draw(-9, 9);
    const int step = draw(1, 4) * (draw(0, 1) == 0 ? 1 : -1);
    std::vector<std::int64_t> expected;
    for (int i = begin; step > 0 ? i < end : i > end; i += step) expected.push_back(i);
    require_equal(context.range(begin, end, step, partitions).glom().collect(),
                  slices(expected, partitions));
  });
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  EXPECT_EQ(context.range(-most - 1, most, most).collect(),
            (std::vector{-most - 1, -1L, most - 1}));
  EXPECT_EQ(context.range(most, -most, -most - 1).collect(), (std::vector{most, -1L}));
  EXPECT_REFUSED(InputError, context.range(0, 5, 0), "step");
  EXPECT_REFUSED(InputError, context.range(-most, most, 1), "too many");
  EXPECT_EQ(context.empty<std::string>().collect(), Words{});
}

TEST_P(Mapping, APipeFeedsEachPartitionToItsOwnCommand) {
  for_all([&](int partitions) {
    if (partitions > 3) return;  // Each partition starts a process.
    const Words words = draw_words();
    auto expected = slices(words, partitions);
    for (Words& part : expected) std::ranges::reverse(part);
    require_equal(context.parallelize(words, partitions).pipe({"tac"}).glom().collect(), expected);
  });
  EXPECT_EQ(context.range(5, 7).pipe({"wc", "-l"}).collect(),
            (Words{"0", "1", "1", "0", "1", "1", "1"}));
}

TEST_P(Mapping, APipeCarriesMoreThanItsBuffersAndMayStopEarly) {
  EXPECT_EQ(context.range(300'000, 2).pipe({"cat", "/dev/stdin"}).count(), 300'000);
  const auto endless = context.range(1L << 60U, 1);
  EXPECT_EQ(endless.pipe({"head", "-n", "2"}).collect(), (Words{"0", "1"}));
  EXPECT_EQ(endless.pipe({"cat"}).pipe({"head", "-n", "1"}).collect(), (Words{"0"}));
  EXPECT_EQ(endless.pipe({"yes"}).take(2), (Words{"y", "y"}));
}

TEST_P(Mapping, APipeUsesNoShellAndReportsFailure) {
  const auto one = context.range(1, 1);
  EXPECT_EQ(one.pipe({"printf", "%s\r\n%s", "$HOME; *", "a b"}).collect(),
            (Words{"$HOME; *", "a b"}));
  EXPECT_REFUSED(JobError, one.pipe({"sh", "-c", "echo sorry >&2; exit 3"}).count(),
                 "exited with status 3: sorry");
  EXPECT_REFUSED(JobError, one.pipe({"hibana-no-such-program"}).count(), "No such file");
  EXPECT_REFUSED(InputError, one.pipe({}), "needs a command");
}

}  // namespace
}  // namespace hibana::testing
