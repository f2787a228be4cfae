#include <cmath>

#include "matrix.hpp"

namespace hibana::testing {
namespace {

using Sorting = Matrix;
INSTANTIATE_TEST_SUITE_P(, Sorting, masters());

struct Version {
  int major = 0;
  std::string label;
  auto operator<=>(const Version&) const = default;
};

/// Sorts entries by `key(entry)` both here and on the executors.
template <class Key>
void require_stable_sort(Context& context, int partitions, Key key) {
  const Entries entries = draw_entries();
  const SortOptions options{.descending = draw(0, 1) == 1, .partitions = draw_partitions()};
  Entries expected;
  for (const Entry& entry : entries) {
    const auto later = [&](const Entry& other) {
      return options.descending ? key(other) < key(entry) : key(entry) < key(other);
    };
    expected.insert(std::ranges::find_if(expected, later), entry);
  }
  const auto result = context.parallelize(entries, partitions).sort_by(key, options);
  require_equal(result.collect(), expected);
  require(result.partitions() <= options.partitions);
}

TEST_P(Sorting, SortsAreStableForEveryKindOfKey) {
  for_all([&](int partitions) {
    require_stable_sort(context, partitions, [](const Entry& entry) { return entry.first; });
    require_stable_sort(context, partitions, [](const Entry& entry) { return entry.second; });
    require_stable_sort(context, partitions, [](const Entry& entry) {
      return entry.first * 0.5 * static_cast<double>(entry.second.size());  // With -0 and 0.
    });
    require_stable_sort(context, partitions,
                        [](const Entry& entry) { return Version{entry.first / 2, entry.second}; });
  });
}

TEST_P(Sorting, SortedPairsCanBeLookedUpAndCutToARange) {
  for_all([&](int partitions) {
    const Entries entries = draw_entries();
    const bool descending = draw(0, 1) == 1;
    const int low = draw(-3, 4);
    const int high = draw(low, 5);
    Entries expected;
    Entries within;
    for (int step = -2; step <= 4; ++step) {
      for (const Entry& entry : entries) {
        if (entry.first != (descending ? 2 - step : step)) continue;
        expected.push_back(entry);
        if (low <= entry.first && entry.first <= high) within.push_back(entry);
      }
    }
    const auto data = context.parallelize(entries, partitions);
    const auto in_order = data.sort_by_key({.descending = descending});
    require_equal(in_order.collect(), expected);
    require_equal(in_order.filter_by_range(low, high).collect(), within);
    require_equal(in_order.lookup(low), data.lookup(low));
  });
}

TEST_P(Sorting, ARangeOfSortedKeysReadsOnlyItsPartitions) {
  const auto read = context.accumulator<long>(0);
  const auto note = [](const std::string& word, const auto& count) {
    count.add(1);
    return word;
  };
  Entries entries;
  for (int key = 0; key < 1000; ++key) entries.emplace_back(key, "");
  const auto in_order = context.parallelize(entries, 2).sort_by_key({.partitions = 10});
  EXPECT_EQ(in_order.map_values(note, read).filter_by_range(420, 550).count(), 131);
  EXPECT_NEAR(read.value(), 200, 20);
}

TEST_P(Sorting, ALargeSortSharesTheKeysEvenly) {
  const auto entry = [](std::int64_t i) { return Entry(mix(i) % 1'000'000, ""); };
  const auto parts = context.range(40'000, 3).map(entry).sort_by_key({.partitions = 4}).glom();
  Entries all;
  for (const Entries& part : parts.collect()) {
    EXPECT_NEAR(part.size(), 10'000, 3000);
    all.append_range(part);
  }
  EXPECT_EQ(all, sorted(context.range(40'000).map(entry).collect()));
}

TEST_P(Sorting, ACustomPartitionerPlacesEachKey) {
  const auto place = [](int key, int count) { return (key + 2) % count; };
  for_all([&](int partitions) {
    const Entries entries = draw_entries();
    const int count = draw_partitions();
    std::vector<Entries> expected(count);
    for (const Entry& entry : entries) expected[place(entry.first, count)].push_back(entry);
    const auto data = context.parallelize(entries, partitions);
    const Partitioner<int> custom(count, place, count);
    require_equal(data.partition_by(custom).glom().collect(), expected);
    for (Entries& part : expected) part = by_key(part);
    require_equal(data.repartition_and_sort_within_partitions(custom).glom().collect(), expected);
  });
  EXPECT_REFUSED(Error, context.parallelize(Entries{{5, ""}}).partition_by({2, place, 9}).count(),
                 "7");
}

TEST_P(Sorting, RepartitionKeepsEveryElementAndEvensThemOut) {
  for_all([&](int partitions) {
    const Entries entries = draw_entries();
    const int count = draw_partitions();
    const auto data = context.parallelize(entries, partitions);
    const auto parts = data.repartition(count).glom().collect();
    require_equal(std::ssize(parts), count);
    require_equal(data.repartition(count).glom().collect(), parts);
    Entries all;
    for (const Entries& part : parts) all.append_range(part);
    require_equal(sorted(all), sorted(entries));
  });
  for (const Entries& part :
       context.parallelize(Entries(6000), 2).repartition(3).glom().collect()) {
    EXPECT_NEAR(part.size(), 2000, 200);
  }
}

}  // namespace
}  // namespace hibana::testing
