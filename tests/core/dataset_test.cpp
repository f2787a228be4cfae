#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <unistd.h>

#include <map>
#include <numeric>
#include <set>
#include <stdexcept>
#include <thread>

#include "hibana/hibana.hpp"
#include "support/masters.hpp"

namespace hibana {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Datasets = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Datasets, testing::every_master());

std::int64_t twice(std::int64_t x) { return 2 * x; }

/// Differs on every call, in any process, so equal results show that nothing was recomputed.
std::int64_t stamp(std::int64_t /*x*/) {
  return std::chrono::steady_clock::now().time_since_epoch().count();
}

TEST_P(Datasets, NarrowOperatorsAgreeWithAPlainLoop) {
  EXPECT_TRUE(rc::check([&](const std::vector<short>& numbers) {
    const int modulus = *rc::gen::inRange(1, 5);
    std::vector<int> expected;
    for (const short x : numbers) {
      if (x % modulus == 0) expected.insert(expected.end(), {x + 1, -(x + 1)});
    }
    const auto data = context.parallelize(numbers, *rc::gen::inRange(1, 9))
                          .filter([](short x, int m) { return x % m == 0; }, modulus)
                          .map([](short x) { return x + 1; })
                          .flat_map([](int x) { return std::array{x, -x}; });
    RC_ASSERT(data.collect() == expected);
    RC_ASSERT(data.count() == std::ssize(expected));
  }));
}

TEST_P(Datasets, ReduceByKeyJoinsValuesInTheDatasetsOrder) {
  EXPECT_TRUE(rc::check([&](const std::vector<std::pair<bool, std::string>>& entries) {
    std::map<bool, std::string> expected;
    for (const auto& [key, text] : entries) expected[key] += text;
    const auto joined =
        context.parallelize(entries, *rc::gen::inRange(1, 9)).reduce_by_key(std::plus{}).collect();
    RC_ASSERT(joined.size() == expected.size());
    RC_ASSERT((std::map<bool, std::string>(joined.begin(), joined.end()) == expected));
  }));
}

TEST_P(Datasets, SlicesFollowSparksRule) {
  std::vector<std::vector<std::int64_t>> slices;
  context.range(5, 3).for_each_partition([&](auto slice) { slices.push_back(std::move(slice)); });
  EXPECT_THAT(slices, ElementsAre(ElementsAre(0), ElementsAre(1, 2), ElementsAre(3, 4)));
  const auto size = [](const std::vector<std::int64_t>& part) { return std::array{part.size()}; };
  EXPECT_THAT(context.range(5, 3).map_partitions(size).collect(), ElementsAre(1, 2, 2));
}

TEST_P(Datasets, AHandleCanBeReassignedInALoop) {
  auto numbers = context.range(3000);
  for (int i = 0; i < 10; ++i) numbers = numbers.map(fn<twice>);
  EXPECT_EQ(numbers.reduce(std::plus{}), 1024L * 2999 * 3000 / 2);
}

TEST_P(Datasets, NothingRunsBeforeAnAction) {
  int jobs = 0;
  const auto token = context.subscribe([&](const Event& happened) {
    jobs += std::holds_alternative<event::JobStarted>(happened.body);
  });
  const auto odd = context.range(10).map([](std::int64_t x) { return x % 2 == 1; }).cache();
  EXPECT_EQ(jobs, 0);
  EXPECT_TRUE(odd.reduce(std::logical_or{}));
  EXPECT_EQ(jobs, 1);
}

TEST_P(Datasets, ACachedDatasetIsComputedOnce) {
  const auto stamps = context.range(20, 5).map(fn<stamp>);
  const auto child = stamps.map(fn<twice>);
  EXPECT_NE(child.collect(), child.collect());
  stamps.cache();
  EXPECT_EQ(child.collect(), child.collect());
}

TEST_P(Datasets, ATaskThatTakesItsElementLeavesTheCacheWhole) {
  const std::vector<std::string> words{std::string(100, 'a'), std::string(100, 'b')};
  const auto cached = context.parallelize(words).cache();
  EXPECT_EQ(cached.map([](std::string word) { return word; }).collect(), words);
  EXPECT_EQ(cached.collect(), words);
}

TEST_P(Datasets, ShuffleOutputIsReused) {
  const auto sums = context.range(20, 3)
                        .map([](std::int64_t x) { return std::pair{x, stamp(x)}; })
                        .reduce_by_key(std::plus{});
  EXPECT_EQ(sums.collect(), sums.collect());
}

TEST_P(Datasets, ABroadcastLargerThanOneMessageReachesEveryTask) {
  std::vector<int> table(3'000'000);
  std::ranges::iota(table, 7);
  const auto inner = context.broadcast(std::move(table));
  const auto outer = context.broadcast(std::pair{inner, 1'000'000});
  const auto look_up = [](std::int64_t i, const auto& nested) {
    return (*nested->first)[i * nested->second];
  };
  for (int job = 0; job < 2; ++job) {
    EXPECT_THAT(context.range(3, 3).map(look_up, outer).collect(),
                ElementsAre(7, 1'000'007, 2'000'007));
  }
}

TEST_P(Datasets, TasksRunInOtherProcessesOnlyOnACluster) {
  const auto ids =
      context.generate(8, [](int /*partition*/) { return std::array{getpid()}; }).collect();
  const std::set<int> processes(ids.begin(), ids.end());
  EXPECT_EQ(std::ssize(processes), context.executors());
  EXPECT_EQ(processes.contains(getpid()), GetParam().starts_with("local["));
}

TEST_P(Datasets, AnExceptionEndsTheJobAndKeepsTheContext) {
  const auto bad_input = [](std::int64_t x) {
    return x < 2 ? x : throw InputError("row " + std::to_string(x));
  };
  EXPECT_THAT([&] { return context.range(9, 9).map(bad_input).count(); },
              ThrowsMessage<InputError>("row 2"));
  const auto bug = [](std::int64_t x) { return x != 1 ? x : throw std::out_of_range("oops"); };
  EXPECT_THAT([&] { return context.range(2, 2).map(bug).count(); },
              ThrowsMessage<JobError>(
                  AllOf(HasSubstr("partition 1"), HasSubstr("std::out_of_range: oops"))));
  EXPECT_THROW((void)context.range(0).reduce(std::plus{}), JobError);
  EXPECT_THROW((void)context.range(1, -1), InputError);
  EXPECT_EQ(context.range(9).count(), 9);
}

TEST_P(Datasets, SeveralThreadsCanRunJobs) {
  std::vector<std::jthread> threads;
  for (std::int64_t size = 100; size < 104; ++size) {
    threads.emplace_back([&, size] {
      for (int job = 0; job < 20; ++job) EXPECT_EQ(context.range(size, 3).count(), size);
    });
  }
}

TEST(Lineage, ALongOneIsDestroyedWithoutRecursion) {
  Context context;
  auto numbers = context.range(1, 3);
  for (int i = 0; i < 200'000; ++i) numbers = numbers.map(fn<twice>);
  EXPECT_EQ(numbers.partitions(), 3);
}

TEST(Lineage, ADatasetThatOutlivesItsContextSaysSo) {
  const auto orphan = Context().range(1);
  EXPECT_THAT([&] { return orphan.count(); },
              ThrowsMessage<JobError>(HasSubstr("after its Context")));
}

}  // namespace
}  // namespace hibana
