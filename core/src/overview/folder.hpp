#pragma once

#include <algorithm>
#include <string_view>

#include "overview/account.hpp"

namespace hibana::detail::overview {

/// A length of time from an event, made fit to add up and to draw.
inline double sane(double seconds) { return seconds > 0 ? std::min(seconds, 1e10) : 0; }

/// Folds one event into an account. Tasks are in tasks.cpp, and loops in loops.cpp.
struct Folder {
  Account& account;
  RunTotals& totals = account.totals;
  double now = totals.seconds;

  void operator()(const event::ApplicationStarted& started);
  void operator()(const event::ApplicationEnded& ended);
  void operator()(const event::ExecutorJoined& joined);
  void operator()(const event::ExecutorLost& lost);
  void operator()(const event::MemoryUsed& used);
  void operator()(const event::JobStarted& started);
  void operator()(const event::JobEnded& ended);
  void operator()(const event::StageStarted& started);
  void operator()(const event::StageEnded& ended);
  void operator()(const event::TaskStarted& started);
  void operator()(const event::TaskEnded& ended);
  void operator()(const event::LoopStep& step);
  void operator()(const event::CheckpointCommitted& committed);
  void operator()(const event::Notice& notice);
  void operator()(const event::InputRead& /*read*/) {}

 private:
  /// Adds it if it is missing, since one who began to listen late has not heard it join.
  ExecutorRow& executor(int number);
  DatasetRow& dataset(const event::LineageStep& step);
  void fail(Incident incident, std::string_view text);

  /// Makes one change to all the totals that a task is part of.
  void count(int stage, ExecutorRow& executor, auto change);
  int first_lane(int stage);
  void draw(const RunningTask& task, int executor, double seconds, bool failed);
  void note(const event::StoredPartition& stored, const StageRow* stage);
  void lose_tasks(ExecutorRow& row);
};

}  // namespace hibana::detail::overview
