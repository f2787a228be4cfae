#pragma once

#include <gtest/gtest.h>

#include <deque>

#include "scheduler/scheduler.hpp"

namespace hibana::detail {

/// Plays executors that do what they are told, and writes down each task as
/// `name:partition@executor`.
class Scheduling : public ::testing::Test {
 protected:
  Scheduling() { restart({.attempts = 2}); }

  void restart(const Policy& policy, int cores = 1) {
    take(scheduler.emplace(policy).executors_wanted(2, cores));
    join_all();
  }

  void join_all() {
    for (const ExecutorId executor : std::exchange(starting, {})) {
      take(scheduler->executor_joined({.executor = executor}));
    }
  }

  void lose(ExecutorId executor, const Loss& loss = {.reason = "killed"}) {
    std::erase_if(running, [&](const auto& task) { return task.first == executor; });
    take(scheduler->executor_lost(executor, loss));
  }

  void pass(double seconds, const std::vector<ExecutorId>& heard = {0, 1}) {
    for (int tick = 0; tick < seconds * 10; ++tick) take(scheduler->clock_ticked(0.1, heard));
  }

  NodeId add(Step step) {
    step.id = ++nodes;
    if (step.partitions == 0) step.partitions = 2;
    step.dependencies.resize(step.parents.size());
    partitions = step.partitions;
    take(scheduler->step_defined(std::make_shared<const Step>(std::move(step))));
    return nodes;
  }

  NodeId source(int count = 2) { return add({.name = "source", .partitions = count}); }
  NodeId cache(int count = 2) {
    return add({.name = "cache", .partitions = count, .caching = Caching()});
  }

  NodeId add_stage(std::string name, Operator kind, NodeId parent) {
    add({.name = std::move(name), .compute = std::move(kind), .parents = {parent}});
    return add({.name = "read", .parents = {nodes}});
  }

  /// The action has as many partitions as the step that was added last.
  void submit(NodeId node) {
    add({.name = "action", .partitions = partitions, .compute = Produce(), .parents = {node}});
    std::vector<int> all;
    while (std::ssize(all) < partitions) all.push_back(static_cast<int>(all.size()));
    take(scheduler->job_submitted(++jobs, nodes, all));
  }

  void take(const Commands& commands) {
    for (const Command& next : commands) {
      if (const auto* end = std::get_if<command::EndJob>(&next)) {
        log.push_back(end->failure ? end->failure->message : "done");
      } else if (const auto* start = std::get_if<command::StartExecutor>(&next)) {
        starting.push_back(start->executor);
      } else if (const auto* stop = std::get_if<command::StopExecutor>(&next)) {
        stopped.push_back(stop->executor);
      } else if (const auto* send = std::get_if<command::Send>(&next)) {
        std::string what =
            std::array{"", "cancel", "abort", "release", "hand over"}.at(send->order.index());
        if (const auto* task = std::get_if<RunTask>(&send->order)) {
          running.emplace_back(send->executor, *task);
          what = task->stage->steps.at(task->stage->root)->name + ":" +
                 std::to_string(task->partition);
        }
        if (const auto* leaving = std::get_if<HandOver>(&send->order)) {
          hand_overs.emplace_back(send->executor, *leaving);
        }
        log.push_back(what + "@" + std::to_string(send->executor));
      }
    }
  }

  /// A task that succeeds has filled its own partition of each cache that is as wide as its stage.
  void finish_one(TaskReport report = {}) {
    const auto [executor, task] = running.front();
    running.pop_front();
    report.task = task.task;
    for (const auto& [id, step] : task.stage->steps) {
      if (!report.failure && step->caching &&
          step->partitions == task.stage->steps.at(task.stage->root)->partitions) {
        report.kept.push_back({id, task.partition, executor});
      }
    }
    take(scheduler->task_ended(executor, std::move(report)));
  }

  void fail_one(Failure failure) { finish_one({.failure = std::move(failure)}); }

  std::vector<std::string> finish_all() {
    while (!running.empty()) finish_one();
    return std::exchange(log, {});
  }

  std::optional<Scheduler> scheduler;
  NodeId nodes = 0;
  int partitions = 0;
  int jobs = 0;
  std::vector<ExecutorId> starting;
  std::vector<ExecutorId> stopped;
  std::deque<std::pair<ExecutorId, HandOver>> hand_overs;
  std::deque<std::pair<ExecutorId, RunTask>> running;
  std::vector<std::string> log;
};

}  // namespace hibana::detail
