// What loops tell of themselves, and losing an executor at a chosen step. The figures of jobs are
// tested from Python.

#include "../failure/witness.hpp"
#include "hibana/faults.hpp"
#include "hibana/loop.hpp"
#include "plan/failure.hpp"

namespace hibana::testing {
namespace {

Rounds<int> count_up(Peer& peer, int steps) {
  int total = 0;
  for (int step = 1; step <= steps; ++step) {
    total += co_await peer.sum(1);
    if (peer.index() == 0) peer.publish(event::LoopStep{.loop = "count", .step = step});
  }
  co_return total;
}

/// Partition 1 goes on only once partition 0 is about to wait for it.
Rounds<int> keep_waiting(Peer& peer, const std::string& gate) {
  if (peer.index() == 0) {
    pause_ms(30);
    mark(gate);
  } else {
    await_marks(gate);
    pause_ms(400);
  }
  co_await peer.sum(1);
  if (peer.index() == 0) peer.publish(event::LoopStep{});
  co_return 0;
}

Rounds<int> hold_for_a_moment(Peer& peer) {
  peer.require_memory(5'000'000, "a test");
  co_return 0;
}

TEST(LoopEvents, ThePeakOfAShortLoopIsTold) {
  Witness seen({.master = "local[1]"});
  std::ignore = resident_loop(seen.context, 1, fn<hold_for_a_moment>).count();
  EXPECT_TRUE(std::ranges::any_of(seen.all<event::MemoryUsed>(),
                                  [](const auto& used) { return used.counted >= 5'000'000; }));
}

TEST(TaskEvents, AFailedFetchNamesTheExecutorThatDidNotAnswer) {
  try {
    throw detail::Unreachable{3};
  } catch (...) {
    EXPECT_EQ(detail::Failure::current("count", 2).message,
              "partition 2 of count could not reach executor 3");
  }
}

TEST(LoopEvents, AStepDividesItsThreadsTimeIntoComputingAndWaiting) {
  Witness seen({.master = "local[2]"});
  std::ignore = resident_loop(seen.context, 2, fn<keep_waiting>, seen.folder.path("gate")).count();
  const auto step = seen.all<event::LoopStep>().at(0);
  const auto task = seen.all<event::TaskEnded>().at(0);
  EXPECT_EQ(step.stage, task.stage);
  EXPECT_GE(step.computing, 0.03);
  EXPECT_GT(step.waiting, 0);
  EXPECT_LE(step.computing + step.waiting, task.seconds + 0.01);
  EXPECT_GE(task.waiting, step.waiting / 2);
  EXPECT_LT(task.waiting, task.seconds);
}

TEST(LoopEvents, AnExecutorDiesAtTheChosenStepAndTheResultIsMadeAgain) {
  for (const int victim : {0, 1}) {
    Witness seen({.master = two_executors});
    kill_executor_at_step(seen.context, victim, 5);
    EXPECT_THAT(resident_loop(seen.context, 2, fn<count_up>, 20).set_name("counting").collect(),
                ElementsAre(40, 40));
    ASSERT_EQ(seen.losses(), 1);
    EXPECT_EQ(seen.all<event::ExecutorLost>()[0].executor, victim);
    EXPECT_THAT(seen.context.executor_numbers(), ElementsAre(1 - victim, 2));

    const auto stage = seen.all<event::StageStarted>().at(0);
    EXPECT_EQ(stage.name, "counting loop");
    const auto steps = seen.all<event::LoopStep>();
    const auto before = std::ranges::count(steps, stage.stage, &event::LoopStep::stage);
    EXPECT_LE(before, 6);                    // The victim may have sent its part of one more.
    EXPECT_GE(before, victim == 1 ? 5 : 0);  // A process that is killed may lose its last words.
    EXPECT_EQ(std::ssize(steps) - before, 20);

    std::vector<int> again;
    for (const auto& task : seen.all<event::TaskEnded>()) {
      for (const auto& stored : task.stored) {
        EXPECT_EQ(stored.dataset, stage.steps.back().dataset);
        EXPECT_GT(task.bytes.sent, 0U);
        if (stored.again) again.push_back(stored.partition);
      }
    }
    EXPECT_THAT(again, ::testing::UnorderedElementsAre(0, 1));
  }
}

TEST(StageEvents, AVeryLongChainIsCutToTheStepsNearestItsRoot) {
  Witness seen({.master = "local[1]"});
  auto numbers = seen.context.range(1);
  for (int i = 0; i < 300; ++i) numbers = numbers.map([](std::int64_t x) { return x + 1; });
  EXPECT_THAT(numbers.collect(), ElementsAre(300));
  const auto stage = seen.all<event::StageStarted>().at(0);
  EXPECT_EQ(stage.steps.size(), 100U);
  EXPECT_EQ(stage.omitted_steps, 202);
  EXPECT_EQ(stage.steps.back().kind, event::LineageStep::Kind::action);
  for (std::size_t i = 1; i < stage.steps.size(); ++i) {
    EXPECT_THAT(stage.steps[i].parents, ElementsAre(stage.steps[i - 1].dataset));
  }
}

}  // namespace
}  // namespace hibana::testing
