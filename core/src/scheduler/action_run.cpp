#include "scheduler/action_run.hpp"

#include <ranges>
#include <utility>

namespace hibana::detail {

void ActionRun::adopt(int job, Stage stage) {
  stage.action = true;
  TaskSet::adopt(job, std::move(stage));
}

void ActionRun::page_arrived(Launched& task, ResultPage& page) {
  if (page.index == task.pages.size() && fits(task.partition, page.result_bytes)) {
    task.pages.push_back(std::move(page.page));
  }
}

void ActionRun::accept(Launched& task, Yield& result) {
  if (!fits(task.partition, result.bytes)) return;
  board_.fruitless_losses = 0;
  task.pages.append_range(result.pages | std::views::as_rvalue);
  board_.commands.emplace_back(command::Deliver{job_, task.partition, std::move(task.pages)});
}

bool ActionRun::fits(int partition, std::uint64_t bytes) {
  total_bytes_ += bytes - std::exchange(bytes_[partition], bytes);
  if (total_bytes_ <= board_.policy.result_limit) return true;
  fail_from(0, {.message = ResultTooLarge(board_.policy.result_limit).what()});
  return false;
}

}  // namespace hibana::detail
