#include "scheduler/board.hpp"

#include <utility>

namespace hibana::detail {

TaskId Board::launch(Launched task) {
  task.id = ++last_task;
  task.started = now;
  Seat& seat = *roster.find(task.executor);
  seat.busy += task.cores;
  seat.unneeded = 0;
  if (seat.fatal_task && --*seat.fatal_task == 0) {
    commands.emplace_back(command::Send{task.executor, Die{}});
  }
  commands.emplace_back(command::Send{
      task.executor, RunTask{.task = task.id, .stage = task.stage, .partition = task.partition}});
  commands.emplace_back(event::TaskStarted{task.stage->id, task.partition, task.executor});
  tasks.emplace(last_task, std::move(task));
  return last_task;
}

Launched Board::retire(TaskId id) {
  Launched task = std::move(tasks.extract(id).mapped());
  if (Seat* seat = roster.find(task.executor)) seat->busy -= task.cores;
  return task;
}

void Board::cancel(TaskId id) {
  Launched& task = tasks.at(id);
  task.run = nullptr;
  task.started = now;
  task.pages.clear();
  commands.emplace_back(command::Send{task.executor, CancelTask{id}});
}

void Board::recall(Seat& seat) {
  seat.leaving = false;
  seat.unneeded = 0;
  if (!seat.hand_over) return;
  commands.emplace_back(command::Send{seat.executor, CancelTask{seat.hand_over->task}});
}

void Board::release_everywhere(NodeId node) {
  for (const Seat& seat : roster.seats()) {
    if (seat.joined) commands.emplace_back(command::Send{seat.executor, ReleaseBlocks{node}});
  }
}

}  // namespace hibana::detail
