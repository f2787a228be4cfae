#include <array>

#include "matrix.hpp"

namespace hibana::testing {
namespace {

constexpr std::int64_t rows = 60'000;  // Of a kilobyte each, and so about twice the memory.

class Limits : public ::testing::Test {
 protected:
  Context context{
      Settings{.master = "local[2]", .executor_memory = 32U << 20U, .result_limit = 2U << 20U}};
  /// One partition, half of it under key 0.
  Dataset<Entry> large = context.range(rows, 1).map(
      [](std::int64_t i) { return Entry(i % 2 * i, std::string(1000, 'x')); });
};

TEST_F(Limits, APartitionLargerThanMemoryIsASequenceAndNoVector) {
  const auto walk = [](const Sequence<Entry>& part) {
    return std::array{std::ranges::count(part, 0, &Entry::first)};
  };
  EXPECT_EQ(large.map_partitions(walk).collect(), std::vector{rows / 2});
  EXPECT_EQ(large.zip(large).count(), rows);
  EXPECT_REFUSED(JobError, large.glom().count(), "memory");
  EXPECT_REFUSED(JobError, large.top(rows), "memory");
  const auto append = [](std::string all, const std::string& more) {
    return std::move(all) + more;
  };
  EXPECT_REFUSED(JobError, large.values().reduce(append), "memory");
}

TEST_F(Limits, OneKeyOfAJoinMayBeLargerThanMemory) {
  const auto few = context.parallelize(Entries{{0, "a"}, {0, "b"}, {1, "c"}, {2, "d"}});
  EXPECT_EQ(few.join(large).count(), rows + 1);
  EXPECT_EQ(large.join(few).count(), rows + 1);
}

TEST_F(Limits, WhatReachesTheDriverIsBounded) {
  EXPECT_EQ(large.take(1000).size(), 1000);
  EXPECT_REFUSED(JobError, large.take(5000), "hibana.result.limit");
  EXPECT_REFUSED(JobError, large.top(5000), "hibana.result.limit");
  EXPECT_REFUSED(JobError, large.lookup(0), "hibana.result.limit");
  EXPECT_REFUSED(JobError, large.collect_as_map(), "hibana.result.limit");
  std::int64_t walked = 0;
  for (const Entry& entry : large.repartition(60).to_local_iterator())
    walked += entry.second.size();
  EXPECT_EQ(walked, 1000 * rows);
}

}  // namespace
}  // namespace hibana::testing
