#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "small_executors.hpp"

namespace hibana {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Medium = StorageLevel::Medium;

class Storage : public testing::SmallExecutors {
 protected:
  /// Numbers that differ each time that their partition is computed.
  Dataset<std::int64_t> stamps(int partitions, std::size_t each) {
    const auto now = [](int /*partition*/, std::size_t size) {
      return std::vector<std::int64_t>(size,
                                       std::chrono::steady_clock::now().time_since_epoch().count());
    };
    return context.generate(partitions, now, each);
  }

  /// Executor processes free their blocks a moment after they are told to.
  bool spill_files_go() {
    for (int tries = 0; tries < 5000 && spilled() > 0; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return spilled() == 0;
  }
};
INSTANTIATE_TEST_SUITE_P(, Storage, testing::small_masters());

int partitions_that_differ(const std::vector<std::int64_t>& a, const std::vector<std::int64_t>& b,
                           std::size_t each) {
  EXPECT_EQ(a.size(), b.size());
  int count = 0;
  for (std::size_t i = 0; i < a.size(); i += each) count += static_cast<int>(a[i] != b[i]);
  return count;
}

TEST_P(Storage, ACacheLargerThanMemoryIsComputedOnceAndGoesWithItsHandle) {
  for (const StorageLevel level :
       {StorageLevel{}, StorageLevel{.serialised = true}, StorageLevel{.medium = Medium::disk}}) {
    {
      const auto numbers = stamps(20, 100'000).persist(level);
      EXPECT_TRUE(numbers.collect() == numbers.collect());
      EXPECT_GT(spilled(), 4U << 20U);
    }
    EXPECT_TRUE(spill_files_go());
  }
}

TEST_P(Storage, OnlyTheDiskLevelWritesWhatFits) {
  const auto in_memory = stamps(2, 1000).persist({.serialised = true});
  EXPECT_EQ(in_memory.count(), 2000);
  EXPECT_EQ(spilled(), 0U);
  const auto on_disk = stamps(2, 1000).persist({.medium = Medium::disk});
  EXPECT_EQ(on_disk.count(), 2000);
  EXPECT_GE(spilled(), 16'000U);
}

TEST_P(Storage, AMemoryCacheThatDoesNotFitKeepsAPartAndComputesTheRest) {
  const auto numbers = stamps(40, 50'000).persist({.medium = Medium::memory});
  const auto firsts = numbers.map_partitions(
      [](const std::vector<std::int64_t>& part) { return std::array{part.front()}; });
  EXPECT_EQ(numbers.count(), 2'000'000);
  const int recomputed = partitions_that_differ(firsts.collect(), firsts.collect(), 1);
  EXPECT_GT(recomputed, 20);
  EXPECT_LT(recomputed, 39);
  EXPECT_TRUE(spill_files_go());
}

TEST_P(Storage, TheCacheThatWasUsedLongestAgoIsEvicted) {
  const std::size_t each = 120'000 * context.executors() / 2;  // Two fit, and not three.
  const auto make = [&] { return stamps(2, each).persist({.medium = Medium::memory}); };
  const auto old = make();
  const auto recent = make();
  const auto old_sum = old.reduce(std::bit_or{});
  const auto recent_sum = recent.reduce(std::bit_or{});
  EXPECT_GT(make().count(), 0);
  EXPECT_EQ(recent.reduce(std::bit_or{}), recent_sum);
  EXPECT_NE(old.reduce(std::bit_or{}), old_sum);
}

TEST_P(Storage, UnpersistFreesTheBlocksAndAllowsAnotherLevel) {
  const auto numbers = stamps(2, 1000).persist({.medium = Medium::disk});
  const auto first = numbers.collect();
  EXPECT_THAT([&] { numbers.cache(); }, ThrowsMessage<JobError>(HasSubstr("unpersist")));
  EXPECT_EQ(numbers.unpersist().storage_level(), std::nullopt);
  EXPECT_TRUE(spill_files_go());
  const auto second = numbers.cache().collect();
  EXPECT_EQ(partitions_that_differ(first, second, 1000), 2);
  EXPECT_EQ(numbers.collect(), second);
}

TEST_P(Storage, ACheckpointFreesItsLineageAndItsFilesGoWithIt) {
  const auto files = [&] {
    return std::ranges::count_if(
        std::filesystem::recursive_directory_iterator(folder.path()),
        [](const auto& entry) { return entry.is_regular_file() && entry.file_size() > 0; });
  };
  {
    const auto numbers = stamps(4, 500'000).repartition(3);
    const auto child = numbers.map([](std::int64_t x) { return x; });
    const auto before = child.collect();
    EXPECT_GT(spilled(), 0U);
    numbers.checkpoint().checkpoint();
    EXPECT_TRUE(spill_files_go());
    EXPECT_EQ(child.explain(),
              "stage 1\n  1. checkpointed shuffled (3 partitions)\n  2. map of 1 (3 partitions)\n");
    EXPECT_TRUE(child.collect() == before);
    EXPECT_EQ(files(), 3);
  }
  EXPECT_EQ(files(), 0);
}

TEST_P(Storage, AnAccumulatorCountsWhatWasReadBeforeAnEarlyStop) {
  const auto seen = context.accumulator<long>();
  const auto count = [](std::int64_t x, const Accumulator<long>& total) {
    total.add(1);
    return x;
  };
  EXPECT_EQ(context.range(10, 2).map(count, seen).take(5).size(), 5U);
  EXPECT_EQ(seen.value(), 5);
}

TEST_P(Storage, AReplicaOutlivesItsFirstHolder) {
  if (context.executors() == 1) GTEST_SKIP() << "There is no second executor.";
  const auto replicated = stamps(4, 20'000).persist({.replicated = true});
  const auto single = stamps(4, 20'000).cache();
  const auto before = std::pair(replicated.collect(), single.collect());
  kill(processes[0], SIGKILL);
  EXPECT_EQ(partitions_that_differ(before.first, replicated.collect(), 20'000), 0);
  EXPECT_EQ(partitions_that_differ(before.second, single.collect(), 20'000), 2);
}

}  // namespace
}  // namespace hibana
