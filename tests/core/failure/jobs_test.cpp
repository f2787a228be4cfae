// Jobs that run side by side, and jobs that are cancelled.

#include "hibana/cancellation.hpp"
#include "hibana/loop.hpp"
#include "witness.hpp"

namespace hibana::testing {
namespace {

class ConcurrentJobs : public ::testing::TestWithParam<std::string> {
 protected:
  /// A partition that would take days, and marks `started` as it begins.
  Dataset<std::int64_t> endless(int partitions) {
    const auto announce = [](std::int64_t x, const std::string& path) {
      return x % (std::int64_t{1} << 50U) == 0 ? marked(x, path) : x;
    };
    return context.range(std::int64_t{partitions} << 50U, partitions).map(announce, started);
  }

  void await_jobs(std::size_t jobs) {
    ASSERT_TRUE(eventually([&] { return seen.all<event::JobStarted>().size() >= jobs; }));
  }

  Witness seen{{.master = GetParam()}};
  Context& context = seen.context;
  std::string started = seen.folder.path("started");
  std::string gate = seen.folder.path("gate");
};
INSTANTIATE_TEST_SUITE_P(, ConcurrentJobs, every_master());

Rounds<std::int64_t> total(Peer& peer, const Input<std::int64_t>& numbers) {
  std::int64_t mine = 0;
  numbers.for_each([&](std::int64_t n) { mine += n; });
  co_return co_await peer.sum(mine);
}

TEST_P(ConcurrentJobs, ComputeASharedShuffleAndLoopOnce) {
  const auto dealt = context.range(4, 2).map(fn<gated>, gate).repartition(2);
  const auto totals = resident_loop(context, 2, fn<total>, dealt.map(fn<marked>, started));
  {
    std::vector<std::jthread> threads;
    while (threads.size() < 3) {
      threads.emplace_back([&] { EXPECT_THAT(totals.collect(), ElementsAre(6, 6)); });
    }
    await_jobs(3);
    mark(gate);
  }
  EXPECT_EQ(marks(gate + "-reached"), 4);
  EXPECT_EQ(marks(started), 4);
}

TEST_P(ConcurrentJobs, AreAllCancelledAndFreeTheirCores) {
  {
    const std::jthread running([&] { EXPECT_THROW((void)endless(2).count(), Cancelled); });
    ASSERT_TRUE(await_marks(started, 2));
    const std::jthread waiting([&] { EXPECT_THROW((void)endless(2).count(), Cancelled); });
    await_jobs(2);
    context.cancel_all_jobs();
  }
  EXPECT_THAT(resident_loop(context, 2, fn<total>, context.range(4)).collect(), ElementsAre(6, 6));
}

TEST_P(ConcurrentJobs, ATokenCancelsOnlyItsOwnThreadsJobs) {
  const auto dealt = context.range(2, 2).map(fn<gated>, gate).repartition(2);
  std::jthread doomed([&](const std::stop_token& stop) {
    {
      const CancelScope scope(context, stop);
      EXPECT_THROW((void)dealt.count(), Cancelled);
      EXPECT_THROW((void)context.range(1).count(), Cancelled);
    }
    mark(gate);
    EXPECT_EQ(context.range(1).count(), 1);
  });
  await_jobs(1);
  const std::jthread spared([&] { EXPECT_EQ(dealt.count(), 2); });
  await_jobs(2);
  doomed = {};
  EXPECT_EQ(marks(gate + "-reached"), 2);
}

TEST_P(ConcurrentJobs, AListenerCanCancelALoop) {
  const auto for_ever = [](Peer& peer) -> Rounds<int> {
    for (int round = 0;; round += co_await peer.sum(1)) {
      if (round == 30) peer.publish(event::LoopStep{});
    }
  };
  const auto token = context.subscribe([&](const Event& happened) {
    if (std::holds_alternative<event::LoopStep>(happened.body)) context.cancel_all_jobs();
  });
  EXPECT_THROW((void)resident_loop(context, 3, for_ever).count(), Cancelled);
  EXPECT_THAT(resident_loop(context, 2, fn<total>, context.range(4)).collect(), ElementsAre(6, 6));
}

TEST_P(ConcurrentJobs, AnActionOfSeveralJobsIsCancelledBetweenThem) {
  int visits = 0;
  const auto visit = [&](const std::vector<std::int64_t>& /*partition*/) {
    ++visits;
    context.cancel_all_jobs();
  };
  EXPECT_THROW(context.range(9, 9).for_each_partition(visit), Cancelled);
  EXPECT_LT(visits, 9);
}

TEST_P(ConcurrentJobs, AFailureCancelsTheJobsOtherTasks) {
  const auto first_fails = [](std::int64_t x, const std::string& path) {
    if (x == 0 && await_marks(path, 2)) throw InputError("bad row");
    return x;
  };
  EXPECT_THROW((void)endless(2).map(first_fails, started).count(), InputError);
  EXPECT_THAT(resident_loop(context, 2, fn<total>, context.range(4)).collect(), ElementsAre(6, 6));
}

TEST_P(ConcurrentJobs, SurviveAnUnpersistAndACheckpointUnderThem) {
  auto middle = context.range(8, 4).repartition(4).cache().map([](std::int64_t x) { return x; });
  const auto top = middle.cache().repartition(4).cache();
  EXPECT_EQ(top.count(), 8);
  const auto gated_once = [](std::int64_t x, const std::string& path) {
    return mark(path + "-first") == 1 ? gated(x, path) : x;
  };
  const auto all = top.map(gated_once, gate);
  const std::jthread reader([&] { EXPECT_EQ(all.reduce(std::plus{}), 28); });
  ASSERT_TRUE(await_marks(gate + "-reached"));
  top.unpersist();
  middle.unpersist();
  middle = context.range(0);
  const std::jthread opener([&] { await_jobs(3), mark(gate); });
  top.checkpoint();
  EXPECT_EQ(top.reduce(std::plus{}), 28);
}

}  // namespace
}  // namespace hibana::testing
