#include "driver/driver.hpp"

#include <filesystem>
#include <utility>

#include "loop/checkpoint_files.hpp"
#include "nodes/driver_folder.hpp"

namespace hibana::detail {

std::string Driver::temporary_folder() const {
  return folder_ ? folder_->name() : std::filesystem::temp_directory_path().string();
}

Driver::~Driver() { close(); }

void Driver::close() {
  clock_ = {};
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  cluster_.reset();
}

int Driver::executors() const {
  const std::scoped_lock lock(mutex_);
  return scheduler_.executors();
}

int Driver::cores() const {
  const std::scoped_lock lock(mutex_);
  return scheduler_.cores();
}

NetworkUse Driver::network_use() const {
  const std::scoped_lock lock(mutex_);
  return network_use_;
}

void Driver::joined(const event::ExecutorJoined& executor) {
  const std::scoped_lock lock(mutex_);
  if (!closing_) execute(scheduler_.executor_joined(executor));
  changed_.notify_all();
}

void Driver::reported(ExecutorId executor, Report report) {
  const std::scoped_lock lock(mutex_);
  if (closing_) return;
  if (auto* task = std::get_if<TaskReport>(&report)) {
    network_use_ += task->network;
    ledgers_.record(std::move(task->tallies));
    execute(scheduler_.task_ended(executor, std::move(*task)));
    return;
  }
  if (auto* page = std::get_if<ResultPage>(&report)) {
    execute(scheduler_.page_arrived(std::move(*page)));
    return;
  }
  auto& body = std::get<EventBody>(report);
  if (const auto* committed = std::get_if<event::CheckpointCommitted>(&body)) {
    execute(scheduler_.checkpoint_committed({committed->stage, committed->number}));
  }
  events_.publish(std::move(body));
}

void Driver::lost(ExecutorId executor, const Loss& loss) {
  const std::scoped_lock lock(mutex_);
  if (!closing_) execute(scheduler_.executor_lost(executor, loss));
  changed_.notify_all();
}

void Driver::keep_time(const std::stop_token& stop, double tick) {
  std::unique_lock lock(mutex_);
  for (Stopwatch waited; !stop.stop_requested(); waited = {}) {
    changed_.wait_for(lock, stop, std::chrono::duration<double>(tick), [] { return false; });
    const auto [heard, failed_to_start] = cluster_->take_pulse();
    for (const auto& [executor, loss] : failed_to_start) {
      execute(scheduler_.executor_lost(executor, loss));
    }
    execute(scheduler_.clock_ticked(waited.seconds(), heard));
    changed_.notify_all();
  }
}

void Driver::execute(Commands commands) {
  for (std::size_t i = 0; i < commands.size(); ++i) {
    Command next = std::move(commands[i]);
    if (const auto* order = std::get_if<command::Send>(&next)) {
      commands.append_range(send(*order));
    } else if (auto* deliver = std::get_if<command::Deliver>(&next)) {
      outcomes_.at(deliver->job)->results[deliver->partition] = std::move(deliver->pages);
    } else if (auto* end = std::get_if<command::EndJob>(&next)) {
      const auto outcome = outcomes_.extract(end->job).mapped();
      outcome->failure = std::move(end->failure);
      outcome->ended = true;
      outcome->woken.add();
    } else if (const auto* wanted = std::get_if<command::StartExecutor>(&next)) {
      commands.append_range(start(wanted->executor));
    } else if (const auto* stop = std::get_if<command::StopExecutor>(&next)) {
      cluster_->stop(stop->executor);
    } else if (const auto* stale = std::get_if<command::DeleteCheckpoint>(&next)) {
      delete_checkpoint(config_.checkpoint_folder, stale->checkpoint);
    } else if (const auto* sweep = std::get_if<command::SweepCheckpoints>(&next)) {
      sweep_checkpoints(config_.checkpoint_folder, sweep->stage, sweep->except);
    } else {
      events_.publish(std::move(std::get<EventBody>(next)));
    }
  }
}

Commands Driver::start(ExecutorId executor) {
  try {
    const auto there = cluster_->start(executor);
    return there ? scheduler_.executor_joined(*there) : Commands();
  } catch (const JobError& error) {
    return scheduler_.executor_lost(executor, {.reason = error.what()});
  }
}

// Encoding a task runs users' codecs. If one throws, the task has failed.
Commands Driver::send(const command::Send& send) {
  try {
    cluster_->send(send.executor, send.order);
    return {};
  } catch (...) {
    const auto* task = std::get_if<RunTask>(&send.order);
    if (task == nullptr) throw;
    return scheduler_.task_ended(
        send.executor, {.task = task->task,
                        .partition = task->partition,
                        .failure = Failure::current("a task's arguments", task->partition)});
  }
}

}  // namespace hibana::detail
