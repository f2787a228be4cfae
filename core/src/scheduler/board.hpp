#pragma once

#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "scheduler/catalogue.hpp"
#include "scheduler/commands.hpp"
#include "scheduler/policy.hpp"
#include "scheduler/roster.hpp"

namespace hibana::detail {

class StageRun;

/// A task that has been sent and has not reported. It holds its cores until then, wanted or not.
struct Launched {
  TaskId id = 0;
  StageRun* run = nullptr;  ///< Null once it is cancelled.
  int job = 0;
  std::shared_ptr<const Stage> stage;
  int partition = 0;
  ExecutorId executor = nowhere;
  int cores = 1;
  double started = 0;         ///< Or, once it is cancelled, when that was.
  std::vector<Parcel> pages;  ///< Of its result, those that came ahead of its report.
};

/// The state that the parts of the scheduler share.
struct Board {
  Policy policy;
  Roster roster;
  std::unordered_map<NodeId, std::shared_ptr<const Step>> steps;  ///< All that have a handle.
  Catalogue catalogue;
  std::map<TaskId, Launched> tasks;
  Commands commands;  ///< Those that follow from the event in hand.

  double now = 0;  ///< Seconds for which the driver has been awake.
  int last_stage = 0;
  TaskId last_task = 0;
  int fruitless_losses = 0;  ///< Executors lost since a job ended or did anything new.

  /// Sends a task, and fills in its id and time.
  TaskId launch(Launched task);
  /// Takes a task that has ended off the board, and frees its cores.
  Launched retire(TaskId id);
  void cancel(TaskId id);
  /// Puts an executor that was leaving back to work.
  void recall(Seat& seat);
  void release_everywhere(NodeId node);
};

}  // namespace hibana::detail
