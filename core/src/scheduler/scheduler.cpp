#include "scheduler/scheduler.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace hibana::detail {

int Scheduler::cores() const {
  int total = 0;
  for (const auto& [executor, cores] : executors_) total += cores.total;
  return total;
}

Commands Scheduler::executor_joined(const event::ExecutorJoined& joined) {
  executors_[joined.executor] = {.total = joined.cores};
  commands_.emplace_back(EventBody(joined));
  return settle();
}

Commands Scheduler::executor_lost(ExecutorId executor, const std::string& reason) {
  lose(executor, reason);
  return settle();
}

Commands Scheduler::job_submitted(int job, std::shared_ptr<const Plan> plan,
                                  const std::vector<int>& partitions) {
  commands_.emplace_back(event::JobStarted{.job = job, .action = plan->steps.at(plan->root)->name});
  Job& submitted = jobs_[job];
  submitted.roots = {plan->root};
  submitted.plan = std::move(plan);
  for (const int partition : partitions) submitted.delivered[partition] = false;
  return settle();
}

Commands Scheduler::task_ended(ExecutorId executor, TaskReport report) {
  const auto found = job_running(report.stage);
  if (found == jobs_.end()) return {};
  auto& [id, job] = *found;
  Attempt& attempt = job.attempt.value();
  const auto task = attempt.running.find(report.partition);
  if (task == attempt.running.end() || task->second != executor) return {};  // Stale or repeated.
  attempt.running.erase(task);
  Cores& cores = executors_.at(executor);
  cores.busy -= attempt.loop() ? cores.total : 1;
  commands_.emplace_back(
      event::TaskEnded{report.stage, report.partition, executor, report.seconds});

  for (const auto& [node, partition, holder] : report.kept) {
    if (holder == executor) catalogue_.record(*job.plan->steps.at(node), partition, holder);
  }
  if (!report.failure) {
    if (attempt.stage->action) {
      job.delivered[report.partition] = true;
      commands_.emplace_back(
          command::Deliver{id, report.partition, std::move(report.result.pages)});
    }
    return settle();
  }

  halt(attempt);
  const Failure& failure = *report.failure;
  if (failure.kind == Failure::Kind::unreachable) {
    lose(failure.executor, failure.message);
  } else if (failure.kind != Failure::Kind::aborted &&
             (!job.failure || report.partition < job.failed_partition)) {
    job.failure = failure;  // The earliest partition's, so that timing does not pick the message.
    job.failed_partition = report.partition;
  }
  return settle();
}

Commands Scheduler::checkpoint_committed(CheckpointId checkpoint) {
  const auto found = job_running(checkpoint.stage);
  if (found == jobs_.end()) return {};
  Job& job = found->second;
  const auto [latest, first] = job.checkpoints.try_emplace(job.roots.back(), checkpoint);
  if (!first &&
      (latest->second.stage != checkpoint.stage || latest->second.number < checkpoint.number)) {
    commands_.emplace_back(command::DeleteCheckpoint{std::exchange(latest->second, checkpoint)});
  }
  return settle();
}

Commands Scheduler::node_released(NodeId node) {
  if (!catalogue_.forget_node(node)) return {};
  for (const auto& [executor, cores] : executors_) {
    commands_.emplace_back(command::Send{executor, ReleaseBlocks{node}});
  }
  return settle();
}

std::map<int, Scheduler::Job>::iterator Scheduler::job_running(int stage) {
  return std::ranges::find_if(jobs_, [&](const auto& entry) {
    return entry.second.attempt && entry.second.attempt->stage->id == stage;
  });
}

// Ends the stages that are over, starts the next ones and fills free cores.
Commands Scheduler::settle() {
  bool cores_open = true;
  for (auto at = jobs_.begin(); at != jobs_.end();) {
    auto& [id, job] = *at;
    if (job.attempt && job.attempt->running.empty() && job.attempt->waiting.empty()) {
      commands_.emplace_back(event::StageEnded{.job = id, .stage = job.attempt->stage->id});
      job.attempt.reset();
    }
    if (!job.attempt && (job.failure || !start_next_stage(id, job))) {
      end_job(id, job);
      at = jobs_.erase(at);
      continue;
    }
    cores_open = cores_open && dispatch(job.attempt.value());
    ++at;
  }
  return std::exchange(commands_, {});
}

// Returns false if the job needs, or can have, no further stage.
bool Scheduler::start_next_stage(int id, Job& job) {
  while (!job.roots.empty()) {
    const Step& root = *job.plan->steps.at(job.roots.back());
    std::vector<int> partitions;
    if (root.id != job.plan->root) {
      partitions = catalogue_.missing(root);
    } else {
      for (const auto& [partition, done] : job.delivered) {
        if (!done) partitions.push_back(partition);
      }
    }
    if (partitions.empty()) {
      job.roots.pop_back();
    } else if (executors_.empty()) {
      job.failure =
          Failure{.message = "no executor is left to run " + root.name + "; " + last_loss_};
      return false;
    } else if (Cut cut = catalogue_.cut(*job.plan, root.id); cut.missing) {
      job.roots.push_back(*cut.missing);
    } else {
      start(id, job, std::move(cut), partitions);
      return true;
    }
  }
  return false;
}

void Scheduler::start(int id, Job& job, Cut cut, const std::vector<int>& partitions) {
  Stage& stage = cut.stage;
  const Step& root = *stage.steps.at(stage.root);
  stage.id = ++last_stage_;
  for (const auto& [executor, cores] : executors_) stage.executors.push_back(executor);
  Attempt& attempt = job.attempt.emplace(Attempt{});
  if (root.loop()) {
    for (int partition = 0; partition < root.partitions; ++partition) {
      stage.placement.push_back(place(cut, partition));
      attempt.waiting.try_emplace(stage.placement.back(), 1, partition);
    }
    if (job.checkpoints.contains(root.id)) stage.resume = job.checkpoints.at(root.id);
  } else {
    for (const int partition : partitions)
      attempt.waiting[place(cut, partition)].push_back(partition);
  }
  const int count = root.loop() ? root.partitions : static_cast<int>(partitions.size());
  commands_.emplace_back(event::StageStarted{id, stage.id, root.name, count});
  attempt.stage = std::make_shared<const Stage>(std::move(stage));
}

// A task follows the data that it reads. Data that will stay is dealt out evenly, and not to
// whichever executor is free, because later loops run where it lies.
ExecutorId Scheduler::place(const Cut& cut, int partition) const {
  const Step& root = *cut.stage.steps.at(cut.stage.root);
  if (!cut.anchor && !root.loop()) return nowhere;
  if (cut.anchor) {
    const auto& holders = cut.stage.stored.at(*cut.anchor).holders;
    if (std::ssize(holders) == root.partitions && holders[partition] != nowhere) {
      return holders[partition];
    }
  }
  return std::next(executors_.begin(), partition % executors())->first;
}

// Returns false if the attempt is a loop that waits for its executors to empty, in which case
// later jobs must not fill them.
bool Scheduler::dispatch(Attempt& attempt) {
  const auto busy = [&](const auto& entry) { return executors_.at(entry.first).busy > 0; };
  if (attempt.loop() && std::ranges::any_of(attempt.waiting, busy)) return false;

  for (bool launched = true; std::exchange(launched, false);) {
    for (auto& [executor, cores] : executors_) {
      auto queue = attempt.waiting.find(executor);
      if (queue == attempt.waiting.end()) queue = attempt.waiting.find(nowhere);
      if (queue == attempt.waiting.end() || cores.busy == cores.total) continue;
      const int partition = queue->second.front();
      queue->second.pop_front();
      if (queue->second.empty()) attempt.waiting.erase(queue);
      attempt.running[partition] = executor;
      cores.busy += attempt.loop() ? cores.total : 1;
      commands_.emplace_back(command::Send{executor, RunTask{attempt.stage, partition}});
      launched = true;
    }
  }
  return true;
}

// Launches no more of an attempt. Its running tasks still report.
void Scheduler::halt(Attempt& attempt) {
  attempt.waiting.clear();
  if (std::exchange(attempt.halted, true) || !attempt.loop()) return;
  for (const auto& [partition, executor] : attempt.running) {
    commands_.emplace_back(command::Send{executor, AbortLoop{attempt.stage->id}});
  }
}

void Scheduler::lose(ExecutorId executor, const std::string& reason) {
  if (executors_.erase(executor) == 0) return;
  last_loss_ = "executor " + std::to_string(executor) + " was lost: " + reason;
  commands_.emplace_back(event::ExecutorLost{executor, reason});
  commands_.emplace_back(command::StopExecutor{executor});
  catalogue_.forget_executor(executor);
  for (auto& [id, job] : jobs_) {
    if (!job.attempt) continue;
    std::erase_if(job.attempt->running, [&](const auto& task) { return task.second == executor; });
    halt(*job.attempt);
  }
}

void Scheduler::end_job(int id, Job& job) {
  for (const auto& [node, checkpoint] : job.checkpoints) {
    commands_.emplace_back(command::DeleteCheckpoint{checkpoint});
  }
  commands_.emplace_back(
      event::JobEnded{.job = id, .error = job.failure ? job.failure->message : ""});
  commands_.emplace_back(command::EndJob{id, std::move(job.failure)});
}

}  // namespace hibana::detail
