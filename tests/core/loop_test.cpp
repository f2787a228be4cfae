#include "hibana/loop.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <ranges>
#include <thread>

#include "hibana/serial/hash.hpp"
#include "support/masters.hpp"

namespace hibana {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Loops = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Loops, testing::every_master());

Rounds<std::int64_t> total(Peer& peer, const Input<std::int64_t>& numbers) {
  std::int64_t mine = 0;
  numbers.for_each([&](std::int64_t n) { mine += n; });
  co_return co_await peer.sum(mine);
}

/// Each round, every partition's value becomes a digest of what all others told it.
Rounds<std::uint64_t> gossip(Peer& peer, int rounds, int pause_ms) {
  std::uint64_t value = peer.index();
  int round = 0;
  if (peer.restore(value, round) && peer.index() == 0) {
    peer.publish(event::LoopStep{.loop = "resumed", .step = round});
  }
  while (round < rounds) {
    std::vector<std::uint64_t> outgoing(peer.count());
    for (int to = 0; to < peer.count(); ++to) outgoing[to] = value + to;
    for (const auto heard : co_await peer.exchange(std::move(outgoing))) value = mix(value ^ heard);
    std::this_thread::sleep_for(std::chrono::milliseconds(pause_ms));
    ++round;
    co_await peer.checkpoint(value, round);
  }
  co_return value;
}

std::vector<std::uint64_t> gossip_in_one_thread(int partitions, int rounds) {
  auto values = std::ranges::to<std::vector<std::uint64_t>>(std::views::iota(0, partitions));
  for (int round = 0; round < rounds; ++round) {
    const auto before = values;
    for (int to = 0; to < partitions; ++to) {
      for (const auto from : before) values[to] = mix(values[to] ^ (from + to));
    }
  }
  return values;
}

TEST_P(Loops, MessagesArriveInPartitionOrderEveryRound) {
  for (const int partitions : {1, 2, 3, 7}) {
    EXPECT_EQ(resident_loop(context, partitions, fn<gossip>, 200, 0).collect(),
              gossip_in_one_thread(partitions, 200));
  }
}

TEST_P(Loops, AnInputOfAnyPartitionCountIsReadOnce) {
  for (const int partitions : {1, 3, 8}) {
    const auto numbers = context.range(1000, partitions).cache();
    for (int job = 0; job < 2; ++job) {
      EXPECT_THAT(resident_loop(context, 3, fn<total>, numbers).collect(), Each(499'500));
    }
  }
}

TEST_P(Loops, OneLoopReadsAnothersResult) {
  const auto first = resident_loop(context, 3, fn<total>, context.range(4));
  const auto add_index = [](Peer& peer, const Input<std::int64_t>& input) -> Rounds<std::int64_t> {
    co_return *input.single() + peer.index();
  };
  EXPECT_THAT(resident_loop(context, 3, add_index, first).collect(), ElementsAre(6, 7, 8));
}

TEST_P(Loops, LargeMessagesBothWaysDoNotDeadlock) {
  const auto swap = [](Peer& peer) -> Rounds<int> {
    const auto inbox =
        co_await peer.exchange(std::vector(2, std::vector(10'000'000, peer.index())));
    co_return inbox[1 - peer.index()].back();
  };
  EXPECT_THAT(resident_loop(context, 2, swap).collect(), ElementsAre(1, 0));
}

TEST_P(Loops, LoopsFromSeveralThreadsTakeTurns) {
  std::vector<std::jthread> threads;
  for (int partitions = 1; partitions < 5; ++partitions) {
    threads.emplace_back([&, partitions] {
      for (int job = 0; job < 10; ++job) {
        const auto seeds = resident_loop(context, partitions, fn<total>, context.range(4));
        EXPECT_THAT(resident_loop(context, partitions, fn<total>, seeds).collect(),
                    Each(6 * partitions));
      }
    });
  }
}

TEST_P(Loops, OnePartitionsExceptionStopsTheOthers) {
  const auto body = [](Peer& peer) -> Rounds<int> {
    for (int round = 0;; ++round) {
      if (round == 5 && peer.index() == 3) throw InputError("bad row");
      co_await peer.sum(1);
    }
  };
  EXPECT_THAT([&] { return resident_loop(context, 4, body).count(); },
              ThrowsMessage<InputError>("bad row"));
  EXPECT_THAT(resident_loop(context, 2, fn<total>, context.range(4)).collect(), Each(6));
}

TEST_P(Loops, UnequalRoundCountsAreAnErrorAndNoHang) {
  const auto body = [](Peer& peer) -> Rounds<int> {
    if (peer.index() == 0) co_return 0;
    co_return co_await peer.sum(1);
  };
  for (const int partitions : {2, 8}) {
    EXPECT_THAT([&] { return resident_loop(context, partitions, body).count(); },
                ThrowsMessage<JobError>(HasSubstr("same number of rounds")));
  }
}

TEST_P(Loops, ACachedInputThatIsReadTwiceIsComputedOnce) {
  const auto stamp = [](std::int64_t /*x*/) {
    return std::chrono::steady_clock::now().time_since_epoch().count();
  };
  const auto same_twice = [](Peer& /*peer*/, const Input<std::int64_t>& input) -> Rounds<bool> {
    co_return input.to_vector() == input.to_vector();
  };
  EXPECT_THAT(
      resident_loop(context, 2, same_twice, context.range(9, 3).map(stamp).cache()).collect(),
      Each(true));
}

TEST(LoopMemory, AJobThatCannotFitIsRefusedWithTheFigures) {
  Context context({.master = "local[1]", .executor_memory = 100 << 20});
  const auto body = [](Peer& peer) -> Rounds<int> {
    peer.require_memory(60 << 20, "the table");
    co_return 0;
  };
  EXPECT_EQ(resident_loop(context, 1, body).count(), 1);
  EXPECT_THAT([&] { return resident_loop(context, 2, body).count(); },
              ThrowsMessage<JobError>(
                  AllOf(HasSubstr("the table needs about 121 MB"), HasSubstr("100 MB"))));
}

TEST(LoopRecovery, SurvivorsGoOnFromTheLastCheckpoint) {
  for (const int victim : {0, 1}) {
    const auto folder =
        std::filesystem::path(::testing::TempDir()) / ("loop-" + std::to_string(getpid()));
    std::map<int, int> processes;
    std::int64_t resumed_at = 0;
    {
      Context context(
          {.master = "local-cluster[3,1,512]",
           .checkpoint_dir = folder,
           .checkpoint_interval = 0.05},
          [&](const Event& happened) {
            if (const auto* joined = std::get_if<event::ExecutorJoined>(&happened.body)) {
              processes[joined->executor] = joined->process;
            } else if (const auto* step = std::get_if<event::LoopStep>(&happened.body)) {
              resumed_at = step->step;
            } else if (std::holds_alternative<event::CheckpointCommitted>(happened.body)) {
              if (const auto doomed = processes.extract(victim)) kill(doomed.mapped(), SIGKILL);
            }
          });
      EXPECT_EQ(resident_loop(context, 5, fn<gossip>, 100, 2).collect(),
                gossip_in_one_thread(5, 100));
      EXPECT_EQ(context.executors(), 3);
    }
    EXPECT_GT(resumed_at, 0);
    EXPECT_TRUE(std::filesystem::is_empty(folder));
    std::filesystem::remove(folder);
  }
}

}  // namespace
}  // namespace hibana
