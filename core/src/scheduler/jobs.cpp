#include "scheduler/jobs.hpp"

#include <set>
#include <utility>

#include "scheduler/action_run.hpp"
#include "scheduler/hand_overs.hpp"
#include "scheduler/shuffle_run.hpp"

namespace hibana::detail {

void Jobs::submit(int job, NodeId action, const std::vector<int>& partitions) {
  const auto& root = board_.steps.at(action);
  board_.commands.emplace_back(event::JobStarted{.job = job, .action = root->name});
  jobs_[job].goals.emplace_back(action, std::make_shared<ActionRun>(board_, root, partitions));
}

void Jobs::end(int job, std::optional<Failure> failure) {
  if (jobs_.erase(job) == 0) return;
  board_.fruitless_losses = 0;
  std::erase_if(shared_runs_, [](const auto& entry) { return entry.second.expired(); });
  board_.commands.emplace_back(
      event::JobEnded{.job = job, .error = failure ? failure->message : ""});
  board_.commands.emplace_back(command::EndJob{job, std::move(failure)});
}

void Jobs::forget(NodeId node) {
  if (shared_runs_.erase(node) == 0) return;
  for (auto& [id, job] : jobs_) {
    for (Goal& goal : job.goals) {
      if (goal.root == node) goal.run.reset();
    }
  }
}

void Jobs::advance(const std::string& last_loss) {
  for (auto next = jobs_.begin(); next != jobs_.end();) {
    auto& [id, job] = *next++;
    if (!pursue(id, job, last_loss)) end(int{id}, std::move(job.failure));
  }
  for (Seat& seat : board_.roster.seats()) seat.reserved = false;
  for (auto& [id, job] : jobs_) {
    if (const auto& run = job.goals.back().run) run->dispatch();
  }
}

// Goes down or up the job's goals as far as one that must be waited for. Returns false if none is.
bool Jobs::pursue(int id, Job& job, const std::string& last_loss) {
  while (true) {
    auto& [root, run] = job.goals.back();
    const bool action = job.goals.size() == 1;
    if (run && run->over()) {
      job.failure = run->failure();
      if (action || job.failure) return false;
      run.reset();
    }
    if (!action && (!board_.steps.contains(root) || board_.catalogue.whole(root))) {
      job.goals.pop_back();
      continue;
    }
    const auto& step = board_.steps.at(root);
    if (step->loop() && !job.checkpoints.contains(root)) {
      job.checkpoints.emplace(root, checkpoint_of(root));
    }
    if (!run) run = run_in_progress(root);
    if (run && !run->needs_stage()) return true;
    growth_.provide(step->loop() ? step->partitions : 1);
    if (board_.roster.seats().empty()) {
      job.failure = {.message = "no executor is left to run " + step->name + "; " + last_loss};
      return false;
    }

    Cut cut = cut_stage(board_, root, run ? run->misses() : Misses());
    if (!cut.missing.empty()) {
      for (const NodeId missing : cut.missing) job.goals.emplace_back(missing);
      continue;
    }
    if (!run) run = start_run(job, step);
    if (waits_for_executors(*run, cut)) return true;
    if (step->loop() && board_.policy.dynamic && !bring_inputs(board_, cut.stage)) return true;
    run->adopt(id, std::move(cut.stage));
    return true;
  }
}

bool Jobs::waits_for_executors(const StageRun& run, const Cut& cut) const {
  const Roster& roster = board_.roster;
  const auto at_work = std::ssize(cut.stage.executors);
  if (at_work == 0 || (at_work < run.executors_needed() && roster.awaits_any())) return true;
  // What stays where it is made should not be crowded on a few. Executors that come with the work
  // get their share of a cache as they join.
  const Step& root = *cut.stage.steps.at(cut.stage.root);
  const bool wants_all = board_.policy.dynamic ? root.loop() && at_work < root.partitions
                                               : root.loop() || cut.fills_cache;
  return wants_all && roster.awaits_any(board_.policy.patience());
}

Backlog Jobs::backlog() const {
  Backlog all;
  std::set<const StageRun*> seen;
  for (const auto& [id, job] : jobs_) {
    const StageRun* run = job.goals.back().run.get();
    if (run == nullptr || !seen.insert(run).second) continue;
    all.tasks += run->backlog();
    all.any = all.any || all.tasks > 0 || run->needs_stage();
  }
  return all;
}

std::shared_ptr<StageRun> Jobs::run_in_progress(NodeId root) {
  const auto found = shared_runs_.find(root);
  auto run = found != shared_runs_.end() ? found->second.lock() : nullptr;
  return run && !run->over() ? run : nullptr;
}

std::shared_ptr<StageRun> Jobs::start_run(Job& job, const std::shared_ptr<const Step>& root) {
  std::erase_if(shared_runs_, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<StageRun> run;
  if (root->loop()) {
    run = std::make_shared<LoopRun>(board_, root, job.checkpoints.at(root->id));
  } else {
    run = std::make_shared<ShuffleRun>(board_, root);
  }
  shared_runs_[root->id] = run;
  return run;
}

std::shared_ptr<LatestCheckpoint> Jobs::checkpoint_of(NodeId loop) {
  for (const auto& [id, job] : jobs_) {
    if (job.checkpoints.contains(loop)) return job.checkpoints.at(loop);
  }
  return std::make_shared<LatestCheckpoint>(board_);
}

void Jobs::for_each_run(FunctionRef<void(StageRun&)> visit) {
  for (const auto& [id, job] : jobs_) visit(*job.goals.front().run);
  for (const auto& [root, shared] : shared_runs_) {
    if (const auto run = shared.lock()) visit(*run);
  }
}

void Jobs::outdate_runs() {
  for_each_run([](StageRun& run) { run.outdate(); });
}

std::optional<CheckpointId> Jobs::checkpoint_kept(int stage) const {
  for (const auto& [id, job] : jobs_) {
    for (const auto& [loop, latest] : job.checkpoints) {
      if (latest->id() && latest->id()->stage == stage) return latest->id();
    }
  }
  return std::nullopt;
}

std::optional<int> Jobs::oldest() const {
  return jobs_.empty() ? std::nullopt : std::optional(jobs_.begin()->first);
}

}  // namespace hibana::detail
