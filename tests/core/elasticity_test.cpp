#include <gmock/gmock.h>

#include "executor/block_store.hpp"
#include "scheduling.hpp"

namespace hibana::detail {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

/// An executor that has not joined is in its cluster's queue, and so counts as heard.
class Elastic : public Scheduling {
 protected:
  void begin(int executors, Elasticity bounds) {
    take(scheduler.emplace(Policy{.attempts = 2}).executors_wanted(executors, 1, bounds));
    join_all();
  }

  void wait(double seconds) { pass(seconds, {0, 1, 2, 3, 4, 5, 6, 7}); }
  void submit_loop() { submit(add_stage("loop", Resident(), source())); }

  /// Executor 1 is then handing over its half of a shuffle.
  NodeId shuffle_and_rest() {
    begin(2, {.fewest = 1, .most = 2, .idle_timeout = 5});
    const NodeId sums = add_stage("shuffle", Produce(), source());
    submit(sums);
    finish_all();
    wait(6);
    EXPECT_THAT(std::exchange(log, {}), ElementsAre("hand over@1"));
    return sums;
  }

  void end_hand_over(std::optional<Failure> failure = {}) {
    const auto [executor, order] = hand_overs.front();
    hand_overs.pop_front();
    TaskReport report{.task = order.task, .failure = std::move(failure)};
    if (!report.failure) report.kept = order.copies;
    take(scheduler->task_ended(executor, std::move(report)));
  }
};

TEST_F(Elastic, ExecutorsDoubleWhileTasksWaitAndStopAtWhatTheyCanUse) {
  begin(1, {.fewest = 1, .most = 8});
  submit(source(6));
  wait(0.3);
  EXPECT_THAT(starting, IsEmpty());
  wait(0.4);
  EXPECT_THAT(starting, SizeIs(1));
  wait(0.5);
  EXPECT_THAT(starting, SizeIs(3));
  wait(10);
  EXPECT_THAT(starting, SizeIs(5));
}

TEST_F(Elastic, DefaultPartitionCountsFollowTheMaximum) {
  begin(0, {.fewest = 0, .most = 8});
  EXPECT_EQ(scheduler->executors(), 8);
  EXPECT_EQ(scheduler->cores(), 8);
}

TEST_F(Elastic, AQueuedExecutorIsNotGivenUpWhileAJobNeedsIt) {
  begin(0, {.fewest = 0, .most = 1, .idle_timeout = 1});
  submit(source(1));
  wait(600);
  EXPECT_THAT(stopped, IsEmpty());
  join_all();
  EXPECT_THAT(finish_all(), ElementsAre("action:0@0", "done"));
}

TEST_F(Elastic, ALoopGoesAheadWithoutExecutorsThatStayQueuedAndTheyAreWithdrawn) {
  begin(1, {.fewest = 1, .most = 2, .idle_timeout = 5});
  submit_loop();
  wait(9);
  EXPECT_THAT(log, IsEmpty());
  wait(2);
  EXPECT_THAT(finish_all(), ElementsAre("loop:0@0", "action:0@0", "action:1@0", "done"));
  wait(6);
  EXPECT_THAT(stopped, ElementsAre(1));
}

TEST_F(Elastic, WithFixedExecutorsALoopDoesNotWaitForEverForAQueuedReplacement) {
  lose(1);
  submit_loop();
  wait(31);
  EXPECT_THAT(finish_all(), ElementsAre("loop:0@0", "action:0@0", "action:1@0", "done"));
}

TEST_F(Elastic, ALoopThatDoesNotFitWaitsForMoreExecutorsAndFailsOnlyOnAll) {
  const Failure too_large{.kind = Failure::Kind::too_large, .message = "no room"};
  begin(1, {.fewest = 1, .most = 2, .idle_timeout = 5});
  submit_loop();
  wait(11);
  fail_one(too_large);
  wait(100);
  EXPECT_THAT(std::exchange(log, {}), ElementsAre("loop:0@0"));
  join_all();
  EXPECT_THAT(running, SizeIs(2));
  fail_one(too_large);
  EXPECT_THAT(finish_all(), Contains("no room"));
}

TEST_F(Elastic, ExecutorsThatCannotStartFailAJobOnlyIfThereIsNoOther) {
  const auto refuse_all = [&] {
    while (!starting.empty()) lose(std::exchange(starting, {}).front(), {.reason = "refused"});
  };
  begin(0, {.fewest = 0, .most = 2});
  submit(source());
  refuse_all();
  EXPECT_THAT(finish_all(), ElementsAre(HasSubstr("refused")));

  submit(source());
  join_all();
  wait(1);
  refuse_all();
  wait(5);
  EXPECT_THAT(starting, IsEmpty());
  EXPECT_THAT(finish_all(), ElementsAre("action:0@3", "action:1@3", "done"));
}

TEST_F(Elastic, AnExecutorOutlastsTheTasksThatWereToldToReadFromIt) {
  const NodeId sums = shuffle_and_rest();
  submit(sums);
  finish_one();
  end_hand_over();
  wait(20);
  EXPECT_THAT(stopped, IsEmpty());
  EXPECT_THAT(finish_all(), ElementsAre("action:0@0", "action:1@0", "done"));
  wait(0.1);
  EXPECT_THAT(stopped, ElementsAre(1));
  submit(sums);
  EXPECT_THAT(finish_all(), ElementsAre("action:0@0", "action:1@0", "done"));
}

TEST_F(Elastic, ALoopsInputIsCopiedOnceToExecutorsThatCameLater) {
  begin(1, {.fewest = 1, .most = 2});
  const NodeId graph = add_stage("build", Resident(), source());
  submit(graph);
  wait(11);
  finish_all();
  join_all();
  submit(add_stage("loop", Resident(), graph));
  EXPECT_THAT(finish_all(), ElementsAre("hand over@0"));
  end_hand_over();
  EXPECT_THAT(finish_all(), Contains("loop:1@1"));
  submit(add_stage("loop", Resident(), graph));
  EXPECT_THAT(running.back().second.stage->stored.at(graph - 1).holders, ElementsAre(0, 1));
  EXPECT_THAT(hand_overs, IsEmpty());
}

TEST_F(Elastic, ABacklogCallsBackAnExecutorThatIsLeaving) {
  submit(shuffle_and_rest());
  wait(1);
  end_hand_over(Failure{.kind = Failure::Kind::aborted});
  EXPECT_THAT(finish_all(), ElementsAre("action:0@0", "cancel@1", "action:1@1", "done"));
  EXPECT_THAT(starting, IsEmpty());
}

TEST_F(Elastic, AnExecutorWhoseBlocksAreRefusedStaysAndTriesLessOften) {
  shuffle_and_rest();
  end_hand_over(Failure{.message = "no room"});
  wait(0.1);
  EXPECT_THAT(log, ElementsAre("hand over@0"));
  end_hand_over(Failure{.message = "no room either"});
  wait(9);
  EXPECT_THAT(hand_overs, IsEmpty());
  wait(2);
  EXPECT_THAT(hand_overs, SizeIs(1));
  EXPECT_THAT(stopped, IsEmpty());
}

HandedPage result_of(int partition, int epoch, std::size_t bytes = 4) {
  return {.source = {1, partition, 1},
          .record = {.kind = BlockRecord::Kind::result, .epoch = epoch},
          .count = 1,
          .bytes = bytes,
          .page = Parcel::of(epoch)};
}

TEST(AnHeir, NeverMixesTheResultsOfTwoRunsOfALoop) {
  BlockStore blocks(0, std::make_shared<Budget>(1U << 20U, ""));
  blocks.inherit(result_of(0, 1));
  blocks.inherit(result_of(1, 2));
  blocks.inherit(result_of(2, 1));
  EXPECT_THAT(blocks.copy_of(1), ElementsAre(::testing::Key(1)));
}

TEST(AnHeir, RefusesAResultThatDoesNotFitItsMemory) {
  BlockStore blocks(0, std::make_shared<Budget>(1U << 20U, ""));
  blocks.inherit(result_of(0, 1, 400'000));
  EXPECT_THROW(blocks.inherit(result_of(1, 1, 400'000)), JobError);
  EXPECT_THAT(blocks.copy_of(1), SizeIs(1));
}

}  // namespace
}  // namespace hibana::detail
