#include <gmock/gmock.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "support/build_kind.hpp"
#include "support/masters.hpp"

namespace hibana {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;
using Entry = std::pair<std::int64_t, std::int64_t>;
#ifdef __SANITIZE_THREAD__
constexpr bool thread_sanitized = true;
#else
constexpr bool thread_sanitized = false;
#endif
using Scale = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Scale, testing::every_master());

TEST_P(Scale, ALineageOf100000NarrowStepsRunsAndIsReleased) {
  // ThreadSanitizer's own record of a thread's calls overflows at 65,536 of them.
  constexpr int steps = thread_sanitized ? 5'000 : 100'000;
  auto numbers = context.range(3, 2);
  for (int step = 0; step < steps; ++step) {
    numbers = numbers.map([](std::int64_t n, int by) { return n + by; }, step);
  }
  constexpr std::int64_t added = (steps - 1L) * steps / 2;
  EXPECT_THAT(numbers.collect(), ElementsAre(added, added + 1, added + 2));
}

TEST_P(Scale, ALongChainOfShufflesRunsAndIsReleased) {
  const std::int64_t shuffles = testing::long_tests() ? 100'000 : 1'000;
  auto entries = context.range(3, 2).map([](std::int64_t n) { return Entry{n, n}; });
  for (int step = 0; step < shuffles; ++step) {
    entries = entries.map([](const Entry& entry) { return Entry{entry.first + 1, entry.second}; })
                  .reduce_by_key(std::plus{});
  }
  EXPECT_THAT(entries.collect(), UnorderedElementsAre(Pair(shuffles, 0), Pair(shuffles + 1, 1),
                                                      Pair(shuffles + 2, 2)));
}

TEST_P(Scale, AShuffleJoins10000PartitionsTo10000) {
  constexpr std::int64_t keys = 50'000;
  const auto sums = context.range(2 * keys, 10'000)
                        .map([](std::int64_t n) { return Entry{n % keys, n}; })
                        .reduce_by_key(std::plus{});
  EXPECT_EQ(sums.partitions(), 10'000);
  auto found = sums.collect();
  std::ranges::sort(found);
  std::vector<Entry> expected;
  for (std::int64_t key = 0; key < keys; ++key) expected.emplace_back(key, 2 * key + keys);
  EXPECT_TRUE(found == expected);
}

class HugePartition : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, HugePartition, ::testing::Values("local[2]", "local-cluster[2,1,4096]"));

TEST_P(HugePartition, Of3GiBIsCachedShuffledAndCollected) {
  if (!testing::long_tests()) GTEST_SKIP() << "HIBANA_LONG_TESTS is not set";
  constexpr std::int64_t size = (std::int64_t{3} << 30) / sizeof(std::int64_t);
  Settings settings{.master = GetParam(), .executor_memory = std::uint64_t{4} << 30};
  settings.set("hibana.result.limit", "4g");
  std::set<int> workers;
  Context context(settings, [&](const Event& heard) {
    if (const auto* task = std::get_if<event::TaskEnded>(&heard.body))
      workers.insert(task->executor);
  });

  auto whole = context.range(size, 1).cache();
  EXPECT_EQ(whole.count(), size);
  // Wherever the tasks run, halves that lie on two executors cannot meet without travelling.
  const std::vector<std::int64_t> numbers = whole.repartition(2).repartition(1).collect();
  EXPECT_EQ(std::ssize(workers), context.executors());
  ASSERT_EQ(std::ssize(numbers), size);
  std::vector<bool> seen(size);
  for (const std::int64_t n : numbers) seen.at(n) = true;
  EXPECT_EQ(std::ranges::count(seen, true), size);
}

}  // namespace
}  // namespace hibana
