#include <optional>

#include "matrix.hpp"

namespace hibana::testing {
namespace {

using Joins = Matrix;
INSTANTIATE_TEST_SUITE_P(, Joins, masters());

using MaybeWord = std::optional<std::string>;
using Row = std::pair<int, std::pair<MaybeWord, MaybeWord>>;
using Group = std::pair<int, std::vector<Words>>;

/// A join by nested loops.
std::vector<Row> model(const Entries& lefts, const Entries& rights, bool keep_left,
                       bool keep_right) {
  std::vector<Row> rows;
  for (const auto& [key, left] : lefts) {
    const auto before = rows.size();
    for (const auto& [other, right] : rights) {
      if (key == other) rows.push_back({key, {left, right}});
    }
    if (keep_left && rows.size() == before) rows.push_back({key, {left, std::nullopt}});
  }
  for (const auto& [key, right] : rights) {
    if (keep_right && !std::ranges::contains(lefts, key, &Entry::first)) {
      rows.push_back({key, {std::nullopt, right}});
    }
  }
  return by_key(rows);
}

std::vector<Row> rows_of(const auto& joined) {
  const auto rows = joined.collect();
  return by_key(std::vector<Row>(rows.begin(), rows.end()));
}

std::vector<Group> grouped(const std::vector<Entries>& sides) {
  std::map<int, std::vector<Words>> groups;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    for (const auto& [key, word] : sides[side]) {
      groups.try_emplace(key, sides.size()).first->second[side].push_back(word);
    }
  }
  return {groups.begin(), groups.end()};
}

template <class Values>
std::vector<Group> groups_of(const Dataset<std::pair<int, Values>>& data) {
  std::vector<Group> groups;
  for (const auto& [key, values] : data.collect()) {
    const auto list = [](const auto&... side) { return std::vector<Words>{side.to_vector()...}; };
    if constexpr (requires { values.size(); }) {
      groups.emplace_back(key, list(values));
    } else {
      groups.emplace_back(key, std::apply(list, values));
    }
  }
  return by_key(groups);
}

TEST_P(Joins, TheFourJoinsAgreeWithNestedLoops) {
  for_all([&](int partitions) {
    const Entries lefts = draw_entries();
    const Entries rights = draw_entries();
    const auto a = context.parallelize(lefts, partitions);
    const auto b = context.parallelize(rights, draw_partitions());
    const bool counted = draw(0, 1) == 1;
    require_equal(rows_of(counted ? a.join(2, b) : a.join(b)), model(lefts, rights, false, false));
    require_equal(rows_of(counted ? a.left_outer_join(2, b) : a.left_outer_join(b)),
                  model(lefts, rights, true, false));
    require_equal(rows_of(counted ? a.right_outer_join(2, b) : a.right_outer_join(b)),
                  model(lefts, rights, false, true));
    require_equal(rows_of(counted ? a.full_outer_join(2, b) : a.full_outer_join(b)),
                  model(lefts, rights, true, true));
    Entries unmatched = lefts;
    std::erase_if(unmatched, [&](const Entry& entry) {
      return std::ranges::contains(rights, entry.first, &Entry::first);
    });
    require_equal(by_key((counted ? a.subtract_by_key(2, b) : a.subtract_by_key(b)).collect()),
                  by_key(unmatched));
  });
}

TEST_P(Joins, GroupsHoldTheirValuesInOrder) {
  for_all([&](int partitions) {
    const Entries first = draw_entries();
    const Entries second = draw_entries();
    const auto a = context.parallelize(first, partitions);
    const auto b = context.parallelize(second, draw_partitions());
    require_equal(groups_of(a.group_by_key()), grouped({first}));
    require_equal(groups_of(a.cogroup(b)), grouped({first, second}));
    require_equal(groups_of(a.cogroup(3, b.partition_by(3), a)), grouped({first, second, first}));
    Entries by_length;
    for (const auto& [key, word] : first) by_length.emplace_back(word.size() % 3, word);
    const auto length = [](const std::string& word, int m) {
      return static_cast<int>(word.size()) % m;
    };
    require_equal(groups_of(draw(0, 1) == 1 ? a.values().group_by(length, 3)
                                            : a.values().group_by(2, length, 3)),
                  grouped({by_length}));
  });
}

TEST_P(Joins, OnlyASideWithAnotherPartitionerIsShuffled) {
  const auto modulo = [](int key, int count) { return key % count; };
  const auto plain = context.parallelize(Entries{{1, "a"}, {2, "b"}, {1, "c"}}, 2);
  const auto a = plain.partition_by({3, modulo, 3});
  const auto b = plain.partition_by({3, modulo, 3});
  const auto other = plain.partition_by({3, modulo, 2});
  EXPECT_EQ(a.count() + b.count() + other.count(), 9);
  const auto stages = [&](const auto& joined) {
    return stages_of([&] { EXPECT_EQ(joined.count(), 5); });
  };
  EXPECT_EQ(stages(a.join(b)), (std::vector{3}));
  EXPECT_EQ(stages(plain.join(a)), (std::vector{2, 3}));
  EXPECT_EQ(stages(a.join(other)), (std::vector{3, 3}));
  EXPECT_EQ(stages_of([&] { EXPECT_EQ(a.group_by_key().count(), 2); }), (std::vector{3}));
  EXPECT_TRUE(a.join(b).partitioner() == a.partitioner());
}

}  // namespace
}  // namespace hibana::testing
