#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "small_executors.hpp"

namespace hibana {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Pair = std::pair<std::int64_t, std::int64_t>;

using Spilling = testing::SmallExecutors;
INSTANTIATE_TEST_SUITE_P(, Spilling, testing::small_masters());

/// Key 0 has half of the values.
Pair skewed(std::int64_t i) { return {i % 2 == 0 ? 0 : mix(i) % 100'000, i}; }
Pair scattered(std::int64_t i) { return {static_cast<std::int64_t>(mix(i % 700'000)), i}; }

template <class Values>
std::uint64_t digest_in_order(const Values& values) {
  std::uint64_t digest = 0;
  for (const auto& value : values) digest = mix(digest) + Hash{}(value);
  return digest;
}

std::map<std::int64_t, std::vector<std::int64_t>> skewed_groups(std::int64_t size) {
  std::map<std::int64_t, std::vector<std::int64_t>> groups;
  for (std::int64_t i = 0; i < size; ++i) groups[skewed(i).first].push_back(i);
  return groups;
}

template <class K, class V>
std::map<K, V> as_map(const Dataset<std::pair<K, V>>& pairs) {
  const auto all = pairs.collect();
  std::map<K, V> map(all.begin(), all.end());
  EXPECT_EQ(map.size(), all.size()) << "a key came twice";
  return map;
}

std::pair<Text, double> weighted_word(std::int64_t i) {
  const auto number = mix(i) % 300'000;
  return {std::string(number % 20, 'w') + std::to_string(number), std::sqrt(i)};
}

TEST_P(Spilling, ReducingGivesTheVerySumsThatAmpleMemoryDoes) {
  constexpr std::int64_t size = 900'000;
  std::map<Text, double> expected;
  for (const std::int64_t first : {0L, size / 2}) {
    std::map<Text, double> part;
    for (auto i = first; i < first + size / 2; ++i) {
      part[weighted_word(i).first] += weighted_word(i).second;
    }
    for (const auto& [word, sum] : part) expected[word] += sum;
  }
  const auto sums = context.range(size, 2).map(fn<weighted_word>).reduce_by_key(std::plus{});
  EXPECT_TRUE(as_map(sums) == expected);
  EXPECT_GT(spilled(), 4U << 20U);
}

TEST_P(Spilling, StatesThatOutgrowTheTableAreSetAside) {
  using Values = std::vector<std::int64_t>;
  const auto add = [](Values values, std::int64_t value) {
    values.push_back(value);
    return values;
  };
  const auto merge = [](Values values, const Values& more) {
    values.append_range(more);
    return values;
  };
  const auto lists =
      context.range(2'000'000, 2)
          .map([](std::int64_t i) { return Pair(i % 500, i); })
          .combine_by_key([](std::int64_t value) { return Values{value}; }, add, merge);
  std::map<std::int64_t, Values> expected;
  for (std::int64_t i = 0; i < 2'000'000; ++i) expected[i % 500].push_back(i);
  EXPECT_TRUE(as_map(lists) == expected);
}

TEST_P(Spilling, OneKeyMayHoldHalfOfTheDataAndStayCached) {
  constexpr std::int64_t size = 2'000'000;
  std::map<std::int64_t, std::uint64_t> expected;
  for (const auto& [key, values] : skewed_groups(size)) expected[key] = digest_in_order(values);
  const auto groups = context.range(size, 3).map(fn<skewed>).group_by_key(2).cache();
  const auto digests = groups.map(
      [](const auto& group) { return std::pair(group.first, digest_in_order(group.second)); });
  EXPECT_TRUE(as_map(digests) == expected);
  EXPECT_TRUE(as_map(digests) == expected);
  if (GetParam() != "local[2]") {
    EXPECT_THAT([&] { return groups.collect().size(); },
                ThrowsMessage<JobError>(HasSubstr("one key's values take about")));
  }
}

TEST_P(Spilling, CogroupKeepsEachSidesOrder) {
  const auto left = context.range(1'000'000, 3).map(fn<skewed>);
  const auto right = context.range(300'000, 2).map(fn<skewed>);
  std::map<std::int64_t, std::uint64_t> expected;
  for (const auto& [key, values] : skewed_groups(1'000'000))
    expected[key] = digest_in_order(values);
  for (const auto& [key, values] : skewed_groups(300'000))
    expected[key] += 3 * digest_in_order(values);
  const auto digests = left.cogroup(right).map([](const auto& group) {
    const auto& [ours, theirs] = group.second;
    return std::pair(group.first, digest_in_order(ours) + 3 * digest_in_order(theirs));
  });
  EXPECT_TRUE(as_map(digests) == expected);
}

TEST_P(Spilling, NestedGroupingsOfOnePartitionerDoNotAddUp) {
  const auto side =
      context.range(100'000, 2).map([](std::int64_t i) { return Pair(i, 1); }).partition_by(2);
  auto totals = side;
  for (int day = 0; day < 12; ++day) {
    totals = side.cogroup(totals).map_values(
        [](const auto& both) { return *std::get<0>(both).begin() + *std::get<1>(both).begin(); });
  }
  EXPECT_EQ(totals.values().reduce(std::plus{}), 1'300'000);
}

TEST_P(Spilling, GroupsOfManyPagesCountInFullWhereverTheyGo) {
  Settings settings = small();
  settings.set("hibana.result.limit=8m");
  Context modest(settings);
  const auto groups = modest.range(2'000'000, 2)
                          .map([](std::int64_t i) { return Pair(i / 50'000, i); })
                          .group_by_key();
  EXPECT_THAT([&] { return groups.collect().size(); },
              ThrowsMessage<JobError>(HasSubstr("hibana.result.limit")));
  const auto sums = groups.sort_by_key().values().map([](const Sequence<std::int64_t>& values) {
    return std::accumulate(values.begin(), values.end(), 0L);
  });
  std::vector<std::int64_t> expected(40);
  for (std::int64_t i = 0; i < 2'000'000; ++i) expected[i / 50'000] += i;
  EXPECT_EQ(sums.collect(), expected);
}

TEST_P(Spilling, ASortOfMoreRunsThanOneMergeTakesIsStable) {
  const std::int64_t size = GetParam() == "local[2]" ? 2'500'000 : 1'000'000;
  std::vector<Pair> expected;
  for (std::int64_t i = 0; i < size; ++i) expected.push_back(scattered(i));
  std::ranges::stable_sort(expected, std::greater{}, &Pair::first);
  const auto pairs = context.range(size, 3).map(fn<scattered>);
  EXPECT_TRUE(pairs.sort_by_key({.descending = true, .partitions = 1}).collect() == expected);
}

TEST_P(Spilling, ManySmallBlocksCostLittleMoreThanTheirElements) {
  constexpr std::int64_t size = 600'000;
  const Partitioner<std::int64_t> by_remainder(250, [](std::int64_t key) { return key % 250; });
  std::vector<Pair> expected;
  for (std::int64_t first = 0; first < 250; ++first) {
    for (auto i = first; i < size; i += 250) expected.emplace_back(i, -i);
  }
  const auto pairs = context.range(size, 250).map([](std::int64_t i) { return Pair(i, -i); });
  EXPECT_TRUE(pairs.partition_by(by_remainder).collect() == expected);
}

TEST_P(Spilling, SampledRangesAreEvenThoughTheInputIsNot) {
  const auto sizes =
      context.range(2'000'000, 200)
          .filter([](std::int64_t i) { return i < 10'000 || i % 10'000 == 0; })
          .map(fn<scattered>)
          .sort_by_key({.partitions = 20})
          .map_partitions([](const std::vector<Pair>& part) { return std::array{part.size()}; })
          .collect();
  EXPECT_THAT(sizes, ::testing::Each(AllOf(::testing::Gt(380U), ::testing::Lt(640U))));
}

TEST_P(Spilling, TheOrderOfKeysIsTheSameFromACacheAsFromItsLineage) {
  const auto words = context.range(400'000, 2).map([](std::int64_t i) {
    std::string word = weighted_word(i).first.str();
    word.reserve(100);  // A copy has less.
    return std::pair(std::move(word), i);
  });
  const auto keys = [&] {
    return words.group_by_key().map([](const auto& group) { return group.first; }).collect();
  };
  const auto computed = keys();
  words.persist({.medium = StorageLevel::Medium::disk});
  EXPECT_TRUE(keys() == computed);
}

TEST_P(Spilling, WhatCannotSpillIsRefusedAndTheContextGoesOn) {
  const auto whole =
      context.range(1'000'000, 1).map_partitions([](const std::vector<std::int64_t>& all) {
        return std::array{all.size()};
      });
  EXPECT_THAT([&] { return whole.count(); },
              ThrowsMessage<JobError>(AllOf(HasSubstr("cannot spill"), HasSubstr("has 4 MB"))));
  EXPECT_EQ(context.range(1'000'000, 1).repartition(3).count(), 1'000'000);
}

TEST_P(Spilling, AResultPastTheLimitIsRefused) {
  Settings settings = small();
  settings.set("hibana.result.limit=2m");
  Context modest(settings);
  for (const int partitions : {1, 20}) {
    EXPECT_THAT(
        [&] { return modest.range(300'000, partitions).collect().size(); },
        ThrowsMessage<JobError>(AllOf(HasSubstr("2 MB"), HasSubstr("hibana.result.limit"))));
  }
  EXPECT_EQ(modest.range(200'000, 20).collect().size(), 200'000U);
}

TEST_P(Spilling, AFolderThatCannotBeWrittenIsNamed) {
  Settings settings = small();
  settings.local_dir = folder.path() + "/absent";
  Context stuck(settings);
  EXPECT_THAT(
      [&] { return stuck.range(2'000'000).cache().count(); },
      ThrowsMessage<JobError>(AllOf(HasSubstr("/absent: No such"), HasSubstr("local.dir"))));
  EXPECT_EQ(stuck.range(1000).cache().count(), 1000);
}

}  // namespace
}  // namespace hibana
