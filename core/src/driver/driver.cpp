#include "driver/driver.hpp"

#include <filesystem>
#include <utility>

#include "cluster/secret.hpp"
#include "driver/machine.hpp"
#include "driver/master.hpp"
#include "loop/checkpoint_files.hpp"

namespace hibana::detail {
namespace {

std::string new_checkpoint_folder() {
  return std::filesystem::temp_directory_path() /
         ("hibana-checkpoints-" + random_token().substr(0, 16));
}

}  // namespace

Driver::Driver(const Settings& settings, Listener listener) {
  if (listener) first_listener_ = events_.subscribe(std::move(listener));
  const Master master = parse_master(settings.master);
  const std::uint64_t memory = master.processes > 0 ? master.memory : settings.executor_memory;
  config_ = {
      .cores = master.cores,
      .memory = memory > 0 ? memory : machine_memory(),
      .may_poll = std::max(master.processes, 1) * master.cores <= machine_cores(),
      .checkpoint_folder = master.processes > 0 ? new_checkpoint_folder() : "",
      .checkpoint_interval = settings.checkpoint_interval,
      .spill_folder = settings.local_dir.empty() ? std::filesystem::temp_directory_path()
                                                 : std::filesystem::absolute(settings.local_dir),
      .result_limit = settings.result_limit > 0 ? settings.result_limit : machine_memory() / 3};
  if (!config_.checkpoint_folder.empty()) temporary_checkpoints_.emplace(config_.checkpoint_folder);
  if (!settings.checkpoint_dir.empty()) resume_store_.emplace(settings.checkpoint_dir, config_);
  auto cluster = master.processes > 0 ? start_processes(master.processes, config_, *this)
                                      : start_in_process(config_, *this);
  const std::scoped_lock lock(mutex_);
  cluster_ = std::move(cluster);
}

Driver::~Driver() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  cluster_.reset();
}

std::map<int, std::vector<Parcel>> Driver::run(const std::shared_ptr<const Plan>& plan,
                                               const std::vector<int>& partitions) {
  const auto outcome = std::make_shared<Outcome>();
  {
    const std::scoped_lock lock(mutex_);
    outcomes_[++last_job_] = outcome;
    execute(scheduler_.job_submitted(last_job_, plan, partitions));
  }
  outcome->ended.wait_for(1, config_.poll(100));
  if (outcome->failure) outcome->failure->raise();
  return std::move(outcome->results);
}

void Driver::release(NodeId node) {
  const std::scoped_lock lock(mutex_);
  execute(scheduler_.node_released(node));
}

int Driver::executors() const {
  const std::scoped_lock lock(mutex_);
  return scheduler_.executors();
}

int Driver::cores() const {
  const std::scoped_lock lock(mutex_);
  return scheduler_.cores();
}

void Driver::joined(const event::ExecutorJoined& executor) {
  const std::scoped_lock lock(mutex_);
  execute(scheduler_.executor_joined(executor));
}

void Driver::reported(ExecutorId executor, Report report) {
  const std::scoped_lock lock(mutex_);
  if (closing_) return;
  if (auto* task = std::get_if<TaskReport>(&report)) {
    ledgers_.record(std::move(task->tallies));
    execute(scheduler_.task_ended(executor, std::move(*task)));
    return;
  }
  auto& body = std::get<EventBody>(report);
  if (const auto* committed = std::get_if<event::CheckpointCommitted>(&body)) {
    execute(scheduler_.checkpoint_committed({committed->stage, committed->number}));
  }
  events_.publish(std::move(body));
}

void Driver::lost(ExecutorId executor, const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  if (!closing_) execute(scheduler_.executor_lost(executor, reason));
}

void Driver::execute(Commands commands) {
  for (std::size_t i = 0; i < commands.size(); ++i) {
    Command next = std::move(commands[i]);
    if (const auto* order = std::get_if<command::Send>(&next)) {
      commands.append_range(send(*order));
    } else if (auto* deliver = std::get_if<command::Deliver>(&next)) {
      outcomes_.at(deliver->job)->results[deliver->partition] = std::move(deliver->result);
    } else if (auto* end = std::get_if<command::EndJob>(&next)) {
      const auto outcome = outcomes_.extract(end->job).mapped();
      outcome->failure = std::move(end->failure);
      outcome->ended.add();
    } else if (const auto* stop = std::get_if<command::StopExecutor>(&next)) {
      if (cluster_) cluster_->stop(stop->executor);
    } else if (const auto* stale = std::get_if<command::DeleteCheckpoint>(&next)) {
      delete_checkpoint(config_.checkpoint_folder, stale->checkpoint);
    } else {
      events_.publish(std::move(std::get<EventBody>(next)));
    }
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
        send.executor, {.stage = task->stage->id,
                        .partition = task->partition,
                        .failure = Failure::current("a task's arguments", task->partition)});
  }
}

}  // namespace hibana::detail
