#include <chrono>
#include <numeric>

#include "matrix.hpp"

namespace hibana::testing {
namespace {

using Storing = Matrix;
INSTANTIATE_TEST_SUITE_P(, Storing, masters());

/// Differs each time that it is computed.
Dataset<std::string> stamped(const Dataset<std::string>& words) {
  return words.map([](const std::string& word) {
    return word + " " + std::to_string(std::chrono::steady_clock::now().time_since_epoch().count());
  });
}

Words unstamped(Words words) {
  for (std::string& word : words) word.erase(word.find(' '));
  return words;
}

TEST_P(Storing, EveryLevelKeepsWhatWasComputedUntilUnpersist) {
  for_all([&](int partitions) {
    const Words words = draw_words();
    const StorageLevel level{.medium = static_cast<StorageLevel::Medium>(draw(0, 2)),
                             .serialised = draw(0, 1) == 1,
                             .replicated = draw(0, 1) == 1};
    const auto data = stamped(context.parallelize(words, partitions));
    data.persist(level);
    require(data.storage_level() == level);
    const Words first = data.collect();
    require_equal(unstamped(first), words);
    require_equal(data.collect(), first);
    data.unpersist();
    require(!data.storage_level());
    const Words again = data.collect();
    require_equal(unstamped(again), words);
    require(words.empty() || again != first);
  });
}

TEST_P(Storing, TakingFromACacheLeavesNoPartOfAPartitionInIt) {
  const auto data = context.range(100'000, 2).cache();
  EXPECT_EQ(data.first(), 0);
  EXPECT_EQ(data.count(), 100'000);
}

TEST_P(Storing, ACheckpointKeepsThePartitionsAndCutsTheLineage) {
  for_all([&](int partitions) {
    const Words words = draw_words();
    const auto saved = stamped(context.parallelize(words, partitions)).checkpoint();
    auto parts = saved.glom().collect();
    require_equal(saved.glom().collect(), parts);
    for (Words& part : parts) part = unstamped(part);
    require_equal(parts, slices(words, partitions));
    require(!saved.explain().contains("parallelize"));
  });
}

TEST_P(Storing, AnAccumulatorCountsAPartitionOnceHoweverOftenItRuns) {
  for_all([&](int partitions) {
    const Words words = draw_words();
    const auto seen = context.accumulator<long>(0);
    const auto text = context.accumulator<std::string>("", std::plus{});
    const auto note = [](const std::string& word, const auto& count, const auto& all) {
      count.add(1);
      all.add(word);
      return word;
    };
    const auto data = context.parallelize(words, partitions).map(note, seen, text);
    require_equal(seen.value(), 0);
    require_equal(data.is_empty(), words.empty());
    require_equal(data.union_with(data).count(), 2 * std::ssize(words));
    require_equal(data.collect(), words);
    require_equal(seen.value(), std::ssize(words));
    require_equal(text.value(), std::accumulate(words.begin(), words.end(), std::string()));
  });
}

TEST_P(Storing, ExplainShowsEachStepByItsName) {
  const auto words = context.parallelize(Words{"a"}, 2);
  EXPECT_EQ(words.name(), "parallelize");
  const std::string text = stamped(words.set_name("the words")).repartition(5).explain();
  EXPECT_EQ(words.name(), "the words");
  for (const char* part : {"the words", "map", "repartition"}) {
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text);
  }
}

}  // namespace
}  // namespace hibana::testing
