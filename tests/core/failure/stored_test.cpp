// What is stored, when executors die; and jobs that are very deep, wide or large.

#include <numeric>

#include "support/build_kind.hpp"
#include "witness.hpp"

namespace hibana::testing {
namespace {

TEST(StoredData, AReplicatedCacheOutlivesEitherHolder) {
  for (const int victim : {0, 1}) {
    Witness seen({.master = two_executors});
    const auto computed = seen.folder.path("computed");
    const auto kept = seen.context.range(4, 4).map(fn<marked>, computed);
    EXPECT_EQ(kept.persist({.replicated = true}).count(), 4);
    seen.kill_executor(victim);
    EXPECT_THAT(kept.collect(), ElementsAre(0, 1, 2, 3));
    EXPECT_EQ(marks(computed), 4);
  }
}

TEST(StoredData, AMapperThatComesOutDifferentlyFailsTheJob) {
  Witness seen({.master = two_executors});
  const auto stamp = [](std::int64_t /*x*/) { return getpid(); };
  const auto dealt = seen.context.range(2, 2).map(stamp).repartition(2);
  EXPECT_EQ(dealt.count(), 2);
  seen.kill_executor(1);
  EXPECT_THAT([&] { return dealt.collect(); },
              ThrowsMessage<JobError>(AllOf(HasSubstr("range > map > repartition"),
                                            HasSubstr("is not deterministic"))));
}

TEST(StoredData, AMemoryOnlyCacheThatKeepsBeingEvictedStillGivesItsRows) {
  Witness seen({.master = "local-cluster[2,2,16]", .task_attempts = 1});
  constexpr std::int64_t rows = 2'000'000;
  const auto same = [](std::int64_t x) { return x; };
  std::vector<std::jthread> threads;
  while (threads.size() < 3) {
    threads.emplace_back([&] {
      const auto cached =
          seen.context.range(rows, 16).map(same).persist({.medium = StorageLevel::Medium::memory});
      for (int job = 0; job < 5; ++job)
        EXPECT_EQ(cached.reduce(std::plus{}), rows * (rows - 1) / 2);
    });
  }
}

using LargeJobs = OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, LargeJobs, every_master());

TEST_P(LargeJobs, AResultPastTheLimitIsRefusedWithoutRetries) {
  Witness seen({.master = GetParam(), .result_limit = 1 << 20});
  for (const int partitions : {1, 1000}) {
    EXPECT_THAT([&] { return seen.context.range(4'000'000, partitions).collect(); },
                ThrowsMessage<JobError>(HasSubstr("hibana.result.limit")));
    EXPECT_LT(seen.all<event::TaskEnded>().size(), partitions / 10 + 2U);
  }
  EXPECT_EQ(seen.context.range(100'000, 3).collect().size(), 100'000U);
}

TEST_P(LargeJobs, TenThousandPartitionsAreCachedAndReadInOrder) {
  std::vector<std::int64_t> expected(10'000);
  std::ranges::iota(expected, 0);
  EXPECT_EQ(context.range(10'000, 10'000).cache().collect(), expected);
}

TEST(LargeResults, CrossFromAnExecutorThatCouldNotHoldThem) {
  Witness seen({.master = "local-cluster[1,1,32]"});
  constexpr std::int64_t rows = 16'000'000;
  const auto all = seen.context.range(rows, 1).collect();
  ASSERT_EQ(std::ssize(all), rows);
  EXPECT_EQ(std::ranges::adjacent_find(all, [](auto a, auto b) { return b != a + 1; }), all.end());
  HIBANA_MEASURES_MEMORY();
  std::ifstream status("/proc/" + std::to_string(seen.process(0)) + "/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  std::int64_t peak_kb = 0;
  ASSERT_TRUE(status >> peak_kb);
  EXPECT_LT(peak_kb << 10U, rows * 8 * 3 / 4);
}

}  // namespace
}  // namespace hibana::testing
