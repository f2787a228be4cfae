#include <set>

#include "matrix.hpp"

namespace hibana::testing {
namespace {

using Elements = Matrix;
INSTANTIATE_TEST_SUITE_P(, Elements, masters());

/// It has padding and owns memory.
struct Reading {
  bool valid = false;
  std::string place;
  auto operator<=>(const Reading&) const = default;
};

/// One operator of each way to hold elements.
template <class T>
void require_operators_work(Context& context, int partitions, const std::vector<T>& values) {
  const auto data = context.parallelize(values, partitions);
  const std::multiset<T> bag(values.begin(), values.end());
  const std::set<T> set(values.begin(), values.end());
  require_equal(data.glom().collect(), slices(values, partitions));
  require_equal(data.sample(1).take(99), values);
  require_equal(data.zip(data).values().collect(), values);
  require_equal(data.take_ordered(99), {bag.begin(), bag.end()});
  const auto sample = data.take_sample(99);
  require(std::multiset<T>(sample.begin(), sample.end()) == bag);
  std::vector<T> iterated;
  for (const T& value : data.to_local_iterator()) iterated.push_back(value);
  require_equal(iterated, values);
  const auto counts = data.count_by_value();
  require_equal(counts.size(), set.size());
  std::int64_t matches = 0;
  for (const auto& [value, count] : counts) {
    require_equal(count, bag.count(value));
    matches += count * count;
  }
  const auto twins = data.zip(data);
  require_equal(twins.full_outer_join(twins).count(), matches);
  if (values.empty()) return;
  require_equal(data.reduce([](T /*a*/, T b) { return b; }), values.back());
  require_equal(data.fold(values.front(), [](T a, T b) { return std::max(a, b); }), *set.rbegin());
}

TEST_P(Elements, MayBeBooleans) {
  for_all([&](int partitions) {
    const auto bits = draw_numbers(0, 1);
    require_operators_work(context, partitions, std::vector<bool>(bits.begin(), bits.end()));
  });
}

TEST_P(Elements, MayBeStructs) {
  for_all([&](int partitions) {
    std::vector<Reading> readings;
    for (const auto& [key, word] : draw_entries()) readings.push_back({key > 0, word});
    require_operators_work(context, partitions, readings);
  });
}

}  // namespace
}  // namespace hibana::testing
