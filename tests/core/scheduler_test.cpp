#include <gmock/gmock.h>

#include "scheduling.hpp"

namespace hibana::detail {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST_F(Scheduling, StagesAreCutAtShufflesAndNotRunTwice) {
  const NodeId sums = add_stage("shuffle", Produce(), source());
  submit(sums);
  EXPECT_THAT(finish_all(),
              ElementsAre("shuffle:0@0", "shuffle:1@1", "action:0@0", "action:1@1", "done"));
  submit(sums);
  EXPECT_THAT(finish_all(), ElementsAre("action:0@0", "action:1@1", "done"));
}

TEST_F(Scheduling, JobsShareAShuffleThatOutlastsTheCancellingOfOne) {
  const NodeId sums = add_stage("shuffle", Produce(), source());
  submit(sums);
  submit(sums);
  take(scheduler->job_cancelled(1));
  EXPECT_THAT(finish_all(), ElementsAre("shuffle:0@0", "shuffle:1@1", "the job was cancelled",
                                        "action:0@0", "action:1@1", "done"));
}

TEST_F(Scheduling, OnlyLostShuffleOutputIsRebuilt) {
  const NodeId sums = add_stage("shuffle", Produce(), source());
  submit(sums);
  finish_all();
  lose(1);
  submit(sums);
  EXPECT_THAT(finish_all(), ElementsAre("shuffle:1@0", "action:0@0", "action:1@0", "done"));
}

TEST_F(Scheduling, ShuffleOutputMayDifferOnlyWhileNoneHasBeenRead) {
  const NodeId sums = add_stage("shuffle", Produce(), source());
  submit(sums);
  finish_one({.result = {.checksum = 1}});
  lose(0);
  join_all();
  EXPECT_EQ(finish_all().back(), "done");
  lose(1);
  submit(sums);
  finish_one({.result = {.checksum = 1}});
  EXPECT_THAT(log.back(), AllOf(HasSubstr("partition 1 of source > shuffle"),
                                HasSubstr("is not deterministic")));
}

TEST_F(Scheduling, TasksWaitForTheExecutorThatHoldsTheirCacheButNotForEver) {
  const NodeId cached = cache();
  submit(cached);
  finish_all();
  submit(cached);
  submit(cached);
  std::swap(running[0], running[1]);  // Executor 1 is free first.
  finish_one();
  std::swap(running[0], running[1]);
  finish_one();
  pass(2);
  EXPECT_THAT(std::exchange(log, {}), ElementsAre("action:0@0", "action:1@1", "action:1@1"));
  pass(2);
  EXPECT_THAT(finish_all(), ElementsAre("action:0@1", "done", "done"));
  take(scheduler->step_released(cached));
  EXPECT_THAT(finish_all(), ElementsAre("release@0", "release@1"));
}

TEST_F(Scheduling, TasksFollowTheirCacheThroughShiftsAndProducts) {
  using enum Dependency::Kind;
  const NodeId cached = cache(3);
  submit(cached);
  finish_all();
  submit(add({.partitions = 4, .parents = {cached}, .dependencies = {{shifted, 1}}}));
  EXPECT_THAT(finish_all(),
              AllOf(Contains("action:1@0"), Contains("action:2@1"), Contains("action:3@0")));
  submit(add({.partitions = 6, .parents = {cached}, .dependencies = {{quotient, 2}}}));
  EXPECT_THAT(finish_all(), ElementsAre("action:0@0", "action:2@1", "action:1@0", "action:3@1",
                                        "action:4@0", "action:5@0", "done"));
}

TEST_F(Scheduling, ACoalescedTaskGoesWhereMostOfItsCacheIs) {
  const NodeId cached = cache(6);
  submit(cached);
  finish_all();
  submit(add({.partitions = 4, .parents = {cached}}));  // They read {0}, {1, 2}, {3} and {4, 5}.
  EXPECT_THAT(finish_all(),
              ElementsAre("action:0@0", "action:1@1", "action:2@1", "action:3@1", "done"));
}

TEST_F(Scheduling, AReplicaStandsInForALostCacheAndAReplacementForItsSeat) {
  const NodeId cached = cache();
  submit(cached);
  finish_one({.kept = {{cached, 0, 1}}});
  finish_all();
  lose(0);
  submit(cached);
  EXPECT_THAT(finish_all(), ElementsAre("action:0@1", "action:1@1", "done"));
  submit(cache());
  EXPECT_THAT(log, IsEmpty());
  join_all();
  EXPECT_THAT(finish_all(), ElementsAre("action:0@2", "action:1@1", "done"));
}

TEST_F(Scheduling, ACacheThatIsAlwaysEvictedCostsNoAttemptsAndIsDoneWithout) {
  const NodeId cached = add({.caching = Caching(), .parents = {source()}});
  submit(cached);
  finish_all();
  submit(cached);
  int misses = 0;
  for (; misses < 100 && !running.empty(); ++misses) {
    const auto [executor, task] = running.front();
    if (task.stage->stored.at(cached).holders[task.partition] == nowhere) {
      finish_one();
    } else {  // By the time of its report, another task has filled the cache again.
      finish_one({.failure = Failure{.kind = Failure::Kind::evicted, .node = cached},
                  .kept = {{cached, task.partition, executor}}});
    }
  }
  EXPECT_THAT(misses, AllOf(::testing::Gt(4), ::testing::Lt(100)));
  EXPECT_EQ(log.back(), "done");
}

TEST_F(Scheduling, ALoopStartsOnlyWhenAllItsExecutorsAreFree) {
  const NodeId numbers = source();
  submit(numbers);
  submit(add_stage("loop", Resident(), numbers));
  finish_one();
  EXPECT_THAT(log, ElementsAre("action:0@0", "action:1@1"));
  finish_one();
  EXPECT_THAT(log, ElementsAre("action:0@0", "action:1@1", "done", "loop:0@0", "loop:1@1"));
}

TEST_F(Scheduling, ALoopThatLosesAnExecutorResumesInANewEpochWithTheReplacement) {
  submit(add_stage("loop", Resident(), source()));
  const int epoch = running.front().second.stage->id;
  take(scheduler->checkpoint_committed({epoch, 1}));
  take(scheduler->checkpoint_committed({epoch, 2}));
  take(scheduler->executor_lost(1, {}));
  fail_one({.kind = Failure::Kind::aborted});
  finish_one();  // The dead executor's report comes late, and changes nothing.
  join_all();

  const auto retry = running.front().second.stage;
  EXPECT_GT(retry->id, epoch);
  EXPECT_EQ(retry->resume, (CheckpointId{epoch, 2}));
  EXPECT_THAT(finish_all(),
              ElementsAre("loop:0@0", "loop:1@1", "abort@0", "release@0", "release@2", "loop:0@0",
                          "loop:1@2", "action:0@0", "action:1@2", "done"));
}

TEST_F(Scheduling, ALoopOutlivesAnyNumberOfKillsOnlyWhileItMakesProgress) {
  submit(add_stage("loop", Resident(), source()));
  int kills = 0;
  for (; kills < 200 && !running.empty(); ++kills) {
    if (kills < 100) take(scheduler->checkpoint_committed({running.front().second.stage->id, 1}));
    lose(running.back().first);
    fail_one({.kind = Failure::Kind::aborted});
    join_all();
  }
  EXPECT_EQ(kills, 105);
  EXPECT_THAT(log.back(), HasSubstr("partition 1 of source > loop lost its executor 6 times"));
}

TEST_F(Scheduling, TheEarliestPartitionsErrorWinsEvenIfItNeedsMoreAttempts) {
  submit(source(3));
  std::swap(running[0], running[1]);
  fail_one({.kind = Failure::Kind::input, .message = "second"});
  fail_one({.message = "first"});
  fail_one({.message = "first again"});
  EXPECT_THAT(log, ElementsAre("action:0@0", "action:1@1", "action:0@0", "first again"));
}

TEST_F(Scheduling, TasksThatSharedACrashRunAloneAndOnlyTheGuiltyOneFails) {
  restart({.attempts = 1}, 2);
  submit(source(3));
  lose(0, {.reason = "crash", .crashed = true});
  finish_one();
  join_all();
  EXPECT_THAT(std::exchange(log, {}),
              ElementsAre("action:0@0", "action:1@1", "action:2@0", "action:0@1", "action:2@2"));
  lose(2, {.reason = "crash", .crashed = true});
  EXPECT_THAT(finish_all(), ElementsAre(HasSubstr("partition 2 of source > action crashed")));
}

TEST_F(Scheduling, ExecutorsThatDieWithNoTaskToBlameEndTheJobAtLast) {
  submit(source(1));
  for (int losses = 0; losses < 100 && !running.empty(); ++losses) {
    fail_one({.kind = Failure::Kind::unreachable, .executor = losses + 1});
    join_all();
  }
  EXPECT_THAT(log.back(), HasSubstr("25 executors were lost with no progress"));
}

TEST_F(Scheduling, AStragglerGetsACopyAndItsCoreStaysTakenUntilItStops) {
  restart({.speculation = true});
  submit(source());
  finish_one();
  pass(1);
  std::swap(running[0], running[1]);
  finish_one();
  submit(source());
  EXPECT_THAT(
      log, ElementsAre("action:0@0", "action:1@1", "action:1@0", "cancel@1", "done", "action:0@0"));
  fail_one({.kind = Failure::Kind::aborted});
  EXPECT_EQ(log.back(), "action:1@1");
}

TEST_F(Scheduling, SilenceCountsOnlyWhileTheDriverIsAwake) {
  take(scheduler->clock_ticked(3600, {}));
  pass(29, {0});
  EXPECT_THAT(starting, IsEmpty());
  pass(1, {0});
  EXPECT_THAT(starting, ElementsAre(2));
  EXPECT_THAT(scheduler->last_loss(), HasSubstr("executor 1 was lost: it sent no heartbeat"));
}

TEST_F(Scheduling, AJobFailsOnceNoReplacementCanStart) {
  submit(source());
  lose(0);
  lose(1);
  int starts = 0;
  for (; starts < 100 && !starting.empty(); ++starts) {
    const ExecutorId executor = starting.back();
    starting.pop_back();
    lose(executor, {.reason = "no room"});
  }
  EXPECT_EQ(starts, 6);
  EXPECT_THAT(log.back(), AllOf(HasSubstr("no executor is left to run action"),
                                HasSubstr("did not start: no room")));
}

TEST_F(Scheduling, AResultPastTheLimitFailsItsJobAtItsFirstPage) {
  restart({.result_limit = 100});
  submit(source());
  take(scheduler->page_arrived({.task = running[1].second.task, .result_bytes = 60}));
  take(scheduler->page_arrived({.task = running[0].second.task, .result_bytes = 60}));
  EXPECT_THAT(log, ElementsAre("action:0@0", "action:1@1", "cancel@0", "cancel@1",
                               HasSubstr("hibana.result.limit")));
}

TEST_F(Scheduling, ADeepLineageNeedsNoDeepStackAndCostsLaterJobsNothing) {
  NodeId node = source();
  for (int i = 0; i < 50'000; ++i) node = add_stage("shuffle", Produce(), node);
  submit(node);
  EXPECT_EQ(finish_all().size(), 100'003U);
  submit(node);
  EXPECT_EQ(running.front().second.stage->steps.size(), 2U);
}

}  // namespace
}  // namespace hibana::detail
