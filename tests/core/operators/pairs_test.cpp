#include <array>

#include "matrix.hpp"

namespace hibana::testing {
namespace {

using Pairs = Matrix;
INSTANTIATE_TEST_SUITE_P(, Pairs, masters());

std::map<int, std::string> concatenated(const Entries& entries) {
  std::map<int, std::string> totals;
  for (const auto& [key, word] : entries) totals[key] += word;
  return totals;
}

template <class Map>
auto listed(const Map& map) {
  using Pair = std::pair<typename Map::key_type, typename Map::mapped_type>;
  return sorted(std::vector<Pair>(map.begin(), map.end()));
}

std::string twice(const std::string& word) { return word + word; }
Words one_for_each_letter(const std::string& word) { return Words(word.size(), word); }

TEST_P(Pairs, KeysAndValuesAreMappedInOrder) {
  for_all([&](int partitions) {
    const Entries entries = draw_entries();
    const int low = draw(-3, 4);
    const int high = draw(-3, 5);
    std::vector<int> keys;
    Words doubled;
    Entries repeated;
    Entries within;
    for (const auto& [key, word] : entries) {
      keys.push_back(key);
      doubled.push_back(word + word);
      repeated.insert(repeated.end(), word.size(), {key, word});
      if (low <= key && key <= high) within.emplace_back(key, word);
    }
    const auto data = context.parallelize(entries, partitions);
    require_equal(data.keys().collect(), keys);
    require_equal(data.map_values(fn<twice>).values().collect(), doubled);
    require_equal(data.flat_map_values(fn<one_for_each_letter>).collect(), repeated);
    require_equal(data.filter_by_range(low, high).collect(), within);
  });
}

TEST_P(Pairs, EveryWayToCombineByKeyKeepsTheOrderOfValues) {
  for_all([&](int partitions) {
    const Entries entries = draw_entries();
    const Entries expected = listed(concatenated(entries));
    const auto data = context.parallelize(entries, partitions);
    const int reducers = draw_partitions();
    const auto agrees = [&](const Dataset<Entry>& totals, int count) {
      require_equal(sorted(totals.collect()), expected);
      require_equal(totals.partitions(), count);
    };
    agrees(data.reduce_by_key(std::plus{}), partitions);
    agrees(data.reduce_by_key(reducers, std::plus{}), reducers);
    agrees(data.fold_by_key("", std::plus{}), partitions);
    agrees(data.fold_by_key(reducers, "", std::plus{}), reducers);
    require_equal(listed(data.reduce_by_key_locally(std::plus{})), expected);
  });
}

TEST_P(Pairs, ATotalMayHaveAnotherTypeThanTheValues) {
  for_all([&](int partitions) {
    const Entries entries = draw_entries();
    std::map<int, Words> expected;
    for (const auto& [key, word] : entries) expected[key].push_back(word + "!");
    const auto start = [](const std::string& word, char mark) { return Words{word + mark}; };
    const auto add = [](Words all, const std::string& word, char mark) {
      all.push_back(word + mark);
      return all;
    };
    const auto merge = [](Words all, const Words& more, char /*mark*/) {
      all.append_range(more);
      return all;
    };
    const auto data = context.parallelize(entries, partitions);
    require_equal(sorted(data.combine_by_key(start, add, merge, '!').collect()), listed(expected));
    require_equal(sorted(data.aggregate_by_key(2, Words{}, add, merge, '!').collect()),
                  listed(expected));
  });
}

TEST_P(Pairs, CountsAndMapsReachTheDriver) {
  for_all([&](int partitions) {
    const Entries entries = draw_entries();
    std::map<int, std::int64_t> counts;
    std::map<int, std::string> last;
    for (const auto& [key, word] : entries) {
      ++counts[key];
      last[key] = word;
    }
    const auto data = context.parallelize(entries, partitions);
    require_equal(listed(data.count_by_key()), listed(counts));
    require_equal(listed(data.keys().count_by_value()), listed(counts));
    require_equal(listed(data.collect_as_map()), listed(last));
  });
}

TEST_P(Pairs, LookupReadsOnePartitionIfItKnowsWhich) {
  for_all([&](int partitions) {
    const Entries entries = draw_entries();
    const int wanted = draw(-2, 5);
    Words expected;
    for (const auto& [key, word] : entries) {
      if (key == wanted) expected.push_back(word);
    }
    const auto data = context.parallelize(entries, partitions);
    require_equal(data.lookup(wanted), expected);
    require_equal(stages_of([&] { require_equal(data.partition_by(5).lookup(wanted), expected); }),
                  {partitions, 1});
  });
}

TEST_P(Pairs, APartitionerSurvivesWhatKeepsTheKeys) {
  const auto data = context.parallelize(Entries{{1, "a"}, {2, "b"}, {1, "c"}}, 2).partition_by(3);
  EXPECT_EQ(data.count(), 3);
  const auto any = [](const Entry& /*entry*/) { return true; };
  for (const auto& kept :
       {data.filter(any), data.map_values(fn<twice>), data.flat_map_values(fn<one_for_each_letter>),
        data.sample(1), data.random_split({1}).front(), data.filter_by_range(0, 9),
        data.sample_by_key({{1, 1}, {2, 1}}), data.union_with(data), data.partition_by(3)}) {
    EXPECT_TRUE(kept.partitioner() == data.partitioner());
    EXPECT_EQ(stages_of([&] { EXPECT_EQ(kept.reduce_by_key(std::plus{}).count(), 2); }),
              std::vector{3});
  }
  for (const auto& lost :
       {data.map(std::identity{}), data.coalesce(2), data.union_with(data.partition_by(2))}) {
    EXPECT_FALSE(lost.partitioner());
    EXPECT_EQ(stages_of([&] { EXPECT_EQ(lost.reduce_by_key(3, std::plus{}).count(), 2); }).back(),
              3);
  }
  EXPECT_EQ(data.union_with(data).lookup(1), (Words{"a", "c", "a", "c"}));
}

}  // namespace
}  // namespace hibana::testing
