#pragma once

// What the event stream is told of stages and tasks.

#include "scheduler/board.hpp"

namespace hibana::detail {

/// `partitions` is how many the stage has to compute.
event::StageStarted account_of(const Board& board, int job, const Stage& stage, int partitions);
/// Also notes what the task stored, so that storing it again can be told.
event::TaskEnded account_of(Board& board, const Launched& task, const TaskReport& report);

}  // namespace hibana::detail
