#include "scheduler/scheduler.hpp"

#include <gmock/gmock.h>

#include <deque>

namespace hibana::detail {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Plays executors that do what they are told, and writes down each task as
/// `name:partition@executor`.
class Scheduling : public ::testing::Test {
 protected:
  Scheduling() {
    for (const int executor : {0, 1})
      take(scheduler.executor_joined({.executor = executor, .cores = 1}));
  }

  NodeId add(std::string name, Operator kind, std::vector<NodeId> parents = {},
             bool cached = false) {
    const auto id = static_cast<NodeId>(steps.size()) + 1;
    Step step{.id = id,
              .name = std::move(name),
              .partitions = 2,
              .compute = std::move(kind),
              .parents = std::move(parents)};
    if (cached) step.caching.emplace();
    steps[id] = std::make_shared<const Step>(std::move(step));
    return id;
  }

  NodeId add_stage(std::string name, Operator kind, NodeId parent) {
    return add("read", Stream(), {add(std::move(name), std::move(kind), {parent})});
  }

  void submit(NodeId node) {
    const NodeId root = add("action", Produce(), {node});
    take(scheduler.job_submitted(++jobs, std::make_shared<const Plan>(root, steps), {0, 1}));
  }

  void take(const Commands& commands) {
    for (const Command& next : commands) {
      if (const auto* end = std::get_if<command::EndJob>(&next)) {
        log.push_back(end->failure ? end->failure->message : "done");
      } else if (const auto* send = std::get_if<command::Send>(&next)) {
        if (const auto* task = std::get_if<RunTask>(&send->order)) {
          running.emplace_back(send->executor, *task);
          log.push_back(steps.at(task->stage->root)->name + ":" + std::to_string(task->partition) +
                        "@" + std::to_string(send->executor));
        } else {
          log.push_back((std::holds_alternative<AbortLoop>(send->order) ? "abort@" : "release@") +
                        std::to_string(send->executor));
        }
      }
    }
  }

  void finish_one(std::optional<Failure> failure = {}) {
    const auto [executor, task] = running.front();
    running.pop_front();
    const Stage& stage = *task.stage;
    TaskReport report{
        .stage = stage.id, .partition = task.partition, .failure = std::move(failure)};
    for (const auto& [id, step] : stage.steps) {
      if (report.failure || !(step->caching || (id == stage.root && !stage.action))) continue;
      for (int p = 0; p < step->partitions; ++p) {
        if (step->loop() ? stage.placement[p] == executor : p == task.partition)
          report.kept.emplace_back(id, p, executor);
      }
    }
    take(scheduler.task_ended(executor, std::move(report)));
  }

  std::vector<std::string> finish_all() {
    while (!running.empty()) finish_one();
    return std::exchange(log, {});
  }

  Scheduler scheduler;
  Steps steps;
  int jobs = 0;
  std::deque<std::pair<ExecutorId, RunTask>> running;
  std::vector<std::string> log;
};

TEST_F(Scheduling, StagesAreCutAtShufflesAndNotRunTwice) {
  const NodeId sums =
      add_stage("shuffle", Produce(), add("map", Stream(), {add("source", Stream())}));
  submit(sums);
  EXPECT_THAT(finish_all(),
              ElementsAre("shuffle:0@0", "shuffle:1@1", "action:0@0", "action:1@1", "done"));
  submit(sums);
  EXPECT_THAT(finish_all(), ElementsAre("action:0@0", "action:1@1", "done"));
}

TEST_F(Scheduling, OnlyLostShuffleOutputIsRebuilt) {
  const NodeId sums = add_stage("shuffle", Produce(), add("source", Stream()));
  submit(sums);
  finish_all();
  take(scheduler.executor_lost(1, "killed"));
  submit(sums);
  EXPECT_THAT(finish_all(), ElementsAre("shuffle:1@0", "action:0@0", "action:1@0", "done"));
}

TEST_F(Scheduling, TasksWaitForTheExecutorThatHoldsTheirCache) {
  const NodeId cached = add("source", Stream(), {}, true);
  submit(cached);
  finish_all();
  submit(cached);
  submit(cached);
  std::swap(running[0], running[1]);  // Executor 1 is free first.
  EXPECT_THAT(finish_all(),
              ElementsAre("action:0@0", "action:1@1", "action:1@1", "done", "action:0@0", "done"));
  take(scheduler.node_released(cached));
  EXPECT_THAT(finish_all(), ElementsAre("release@0", "release@1"));
}

TEST_F(Scheduling, ALoopStartsOnlyWhenAllItsExecutorsAreFree) {
  const NodeId source = add("source", Stream());
  submit(source);
  submit(add_stage("loop", Resident(), source));
  finish_one();
  EXPECT_THAT(log, ElementsAre("action:0@0", "action:1@1"));
  finish_one();
  EXPECT_THAT(log, ElementsAre("action:0@0", "action:1@1", "done", "loop:0@0", "loop:1@1"));
}

TEST_F(Scheduling, ALoopThatLosesAnExecutorResumesInANewEpoch) {
  submit(add_stage("loop", Resident(), add("source", Stream())));
  const int epoch = running.front().second.stage->id;
  take(scheduler.checkpoint_committed({epoch, 1}));
  take(scheduler.checkpoint_committed({epoch, 2}));
  take(scheduler.executor_lost(1, "killed"));
  finish_one(Failure{.kind = Failure::Kind::aborted});
  finish_one();  // The dead executor's report comes late, and changes nothing.

  const auto retry = running.front().second.stage;
  EXPECT_GT(retry->id, epoch);
  EXPECT_EQ(retry->resume, (CheckpointId{epoch, 2}));
  EXPECT_THAT(finish_all(), ElementsAre("loop:0@0", "loop:1@1", "abort@0", "loop:0@0", "action:0@0",
                                        "action:1@0", "done"));
}

TEST_F(Scheduling, TheEarliestPartitionsErrorWins) {
  submit(add("source", Stream()));
  std::swap(running[0], running[1]);
  finish_one(Failure{.message = "second"});
  finish_one(Failure{.message = "first"});
  EXPECT_EQ(log.back(), "first");
}

TEST_F(Scheduling, AJobWithNoExecutorLeftFails) {
  submit(add("source", Stream()));
  take(scheduler.executor_lost(0, "killed"));
  take(scheduler.executor_lost(1, "crashed"));
  EXPECT_THAT(log.back(),
              HasSubstr("no executor is left to run action; executor 1 was lost: crashed"));
}

TEST_F(Scheduling, ADeepLineageNeedsNoDeepStack) {
  NodeId node = add("source", Stream());
  for (int i = 0; i < 50'000; ++i) node = add_stage("shuffle", Produce(), node);
  submit(node);
  EXPECT_EQ(finish_all().size(), 100'003U);
}

}  // namespace
}  // namespace hibana::detail
