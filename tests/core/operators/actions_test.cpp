#include <unistd.h>

#include <cmath>
#include <numeric>

#include "matrix.hpp"

namespace hibana::testing {
namespace {

using Actions = Matrix;
INSTANTIATE_TEST_SUITE_P(, Actions, masters());

std::string joined(const Words& words) {
  return std::accumulate(words.begin(), words.end(), std::string());
}

Words front(Words words, int count) {
  words.resize(std::min<std::size_t>(words.size(), count));
  return words;
}

TEST_P(Actions, FoldsUseAZeroInEachPartitionAndOneMore) {
  for_all([&](int partitions) {
    const Words words = draw_words();
    std::string folded = "0";
    std::string aggregated = "0";
    for (const Words& part : slices(words, partitions)) {
      folded += "0" + joined(part);
      aggregated += "|0";
      for (const auto& word : part) aggregated += "," + word;
    }
    const auto data = context.parallelize(words, partitions);
    require_equal(data.fold("0", std::plus{}), folded);
    const auto add = [](const std::string& a, const std::string& b, char comma, char /*bar*/) {
      return a + comma + b;
    };
    const auto merge = [](const std::string& a, const std::string& b, char /*comma*/, char bar) {
      return a + bar + b;
    };
    require_equal(data.aggregate(std::string("0"), add, merge, ',', '|'), aggregated);
    const TreeOptions tree{.depth = draw(1, 4)};
    require_equal(data.tree_aggregate(tree, std::string("0"), add, merge, ',', '|'), aggregated);
    if (words.empty()) return;
    require_equal(data.reduce(std::plus{}), joined(words));
    require_equal(data.tree_reduce(tree, std::plus{}), joined(words));
  });
}

TEST_P(Actions, ATreeMergesInStagesOfItsOwn) {
  const auto data = context.parallelize(Words(27, "a"), 27);
  const auto at_depth = [&](int depth) {
    return stages_of(
        [&] { EXPECT_EQ(data.tree_reduce({.depth = depth}, std::plus{}).size(), 27); });
  };
  EXPECT_EQ(at_depth(1), (std::vector{27}));
  EXPECT_EQ(at_depth(2), (std::vector{27, 5}));
  EXPECT_EQ(at_depth(3), (std::vector{27, 9, 3}));
  EXPECT_REFUSED(InputError, at_depth(0), "depth");
}

TEST_P(Actions, WhatNeedsAnElementRefusesAnEmptyDataset) {
  const auto none = context.parallelize(Words{}, 3);
  EXPECT_REFUSED(JobError, none.reduce(std::plus{}), "reduce needs at least one element");
  EXPECT_REFUSED(JobError, none.tree_reduce(std::plus{}), "tree_reduce needs");
  EXPECT_REFUSED(JobError, none.first(), "first needs");
  EXPECT_REFUSED(JobError, none.min(), "min needs");
  EXPECT_REFUSED(JobError, none.max(), "max needs");
  EXPECT_REFUSED(InputError, none.take(-1), "not -1");
  EXPECT_REFUSED(InputError, none.top(-1), "not -1");
}

TEST_P(Actions, TakeGivesTheFront) {
  for_all([&](int partitions) {
    const Words words = draw_words();
    const int count = draw(0, 18);
    const auto data = context.parallelize(words, partitions);
    require_equal(data.take(count), front(words, count));
    require_equal(data.is_empty(), words.empty());
    if (!words.empty()) require_equal(data.first(), words.front());
  });
}

TEST_P(Actions, TakeReadsOnePartitionFirstAndStopsEarly) {
  const auto endless = context.range(1L << 60U, 50);
  EXPECT_EQ(stages_of([&] { EXPECT_EQ(endless.take(5000).back(), 4999); }), (std::vector{1}));
  EXPECT_FALSE(endless.is_empty());
  EXPECT_EQ(endless.filter(std::equal_to{}, 9999).first(), 9999);
  EXPECT_EQ(stages_of([&] { EXPECT_EQ(endless.take(0).size(), 0); }), std::vector<int>{});
  EXPECT_EQ(stages_of([&] { EXPECT_EQ(context.range(1, 30).first(), 0); }),
            (std::vector{1, 4, 20, 5}));
}

TEST_P(Actions, RankingAgreesWithAStableSort) {
  for_all([&](int partitions) {
    const Words words = draw_words();
    const int count = draw(0, 18);
    const auto data = context.parallelize(words, partitions);
    const Words ascending = sorted(words);
    require_equal(data.take_ordered(count), front(ascending, count));
    require_equal(data.top(count), front({ascending.rbegin(), ascending.rend()}, count));
    const auto key = [](const std::string& word, int modulus) { return word.size() % modulus; };
    Words rising = words;
    Words falling = words;
    std::stable_sort(rising.begin(), rising.end(),
                     [&](const auto& a, const auto& b) { return key(a, 3) < key(b, 3); });
    std::stable_sort(falling.begin(), falling.end(),
                     [&](const auto& a, const auto& b) { return key(a, 3) > key(b, 3); });
    require_equal(data.take_ordered(count, key, 3), front(rising, count));
    require_equal(data.top(count, key, 3), front(falling, count));
    if (words.empty()) return;
    require_equal(data.min(), ascending.front());
    require_equal(data.max(key, 3), falling.front());
  });
}

TEST_P(Actions, NaNRanksAboveEveryNumber) {
  const auto data = context.parallelize<double>({NAN, 2, INFINITY, NAN, -1}, 2);
  EXPECT_EQ(data.take_ordered(3), (std::vector<double>{-1, 2, INFINITY}));
  EXPECT_TRUE(std::isnan(data.max()));
}

TEST_P(Actions, ExecutorsVisitEachElementAndPartitionOnce) {
  for_all([&](int partitions) {
    const Words words = draw_words();
    const auto data = context.parallelize(words, partitions);
    const auto letters = context.accumulator<long>(0);
    data.for_each_on_executors(
        [](const std::string& word, const auto& total) { total.add(std::ssize(word)); }, letters);
    require_equal(letters.value(), std::ssize(joined(words)));
    const auto parts = context.accumulator<long>(0);
    const auto on_driver = context.accumulator<long>(0);
    data.for_each_partition_on_executors(
        [](const Sequence<std::string>& part, int driver, const auto& seen, const auto& here) {
          seen.add(1000 + std::ssize(part));
          here.add(getpid() == driver ? 1 : 0);
        },
        getpid(), parts, on_driver);
    require_equal(parts.value(), 1000L * partitions + std::ssize(words));
    require_equal(on_driver.value(), GetParam().contains("cluster") ? 0 : partitions);
  });
}

}  // namespace
}  // namespace hibana::testing
