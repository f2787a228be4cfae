#include "executor/executor.hpp"

#include <utility>

#include "executor/hand_over_task.hpp"
#include "executor/memory_news.hpp"
#include "executor/plain_task.hpp"
#include "executor/thread_pool.hpp"
#include "loop/loop_task.hpp"

namespace hibana::detail {

Executor::Executor(ExecutorConfig config, Transport* transport, std::function<void(Report)> report,
                   std::unique_ptr<Workers> workers)
    : site_(std::move(config), transport, with_memory_news(site_, std::move(report), !workers)),
      memory_watch_(workers ? nullptr : std::make_unique<MemoryWatch>(site_)),
      workers_(workers ? std::move(workers)
                       : std::make_unique<ThreadPool>(site_.config.cores, site_.config.poll(200))) {
}

Executor::~Executor() {
  for (const auto& [id, task] : running_) cancel(task);
}

void Executor::obey(const Order& order) {
  if (const auto* task = std::get_if<RunTask>(&order)) {
    ++site_.unreported;
    start(*task);
  } else if (const auto* unwanted = std::get_if<CancelTask>(&order)) {
    if (running_.contains(unwanted->task)) cancel(running_.at(unwanted->task));
  } else if (const auto* abort = std::get_if<AbortLoop>(&order)) {
    post_office_.close(abort->stage);
  } else if (const auto* leaving = std::get_if<HandOver>(&order)) {
    ++site_.unreported;
    workers_->submit(std::make_unique<HandOverTask>(site_, *leaving, flag_for(leaving->task)));
  } else if (const auto* release = std::get_if<ReleaseBlocks>(&order)) {
    site_.blocks.release(release->node);
  } else {
    die();
  }
  if (memory_watch_) memory_watch_->stir();
}

void Executor::accept(Frame frame) {
  if (frame.fatal) die();
  post_office_.accept(std::move(frame));
}

void Executor::start(const RunTask& task) {
  std::erase_if(running_, [](const auto& entry) { return entry.second.cancelled.expired(); });
  if (task.stage->placement.empty()) {
    workers_->submit(std::make_unique<PlainTask>(site_, task, flag_for(task.task)));
    return;
  }
  const auto loop = std::make_shared<LoopTask>(site_, post_office_, task);
  running_[task.task] = {std::shared_ptr<std::atomic<bool>>(loop, &loop->cancelled()),
                         task.stage->id};
  for (auto& worker : LoopTask::workers_of(loop)) workers_->submit(std::move(worker));
}

std::shared_ptr<std::atomic<bool>> Executor::flag_for(TaskId task) {
  auto cancelled = std::make_shared<std::atomic<bool>>(false);
  running_[task] = {.cancelled = cancelled};
  return cancelled;
}

void Executor::cancel(const Running& task) {
  if (const auto cancelled = task.cancelled.lock()) *cancelled = true;
  if (task.epoch) post_office_.close(*task.epoch);
}

}  // namespace hibana::detail
