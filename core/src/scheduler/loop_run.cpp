#include "scheduler/loop_run.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "plan/stage_name.hpp"
#include "scheduler/placement.hpp"

namespace hibana::detail {

void LatestCheckpoint::replace(std::optional<CheckpointId> next) {
  if (id_) board_.commands.emplace_back(command::DeleteCheckpoint{*id_});
  id_ = next;
}

LoopRun::LoopRun(Board& board, std::shared_ptr<const Step> root,
                 std::shared_ptr<LatestCheckpoint> checkpoint)
    : StageRun(board, std::move(root)), checkpoint_(std::move(checkpoint)) {}

void LoopRun::adopt(int job, Stage stage) {
  job_ = job;
  stage.placement = Placement(stage).of_loop();
  stage.resume = checkpoint_->id();
  draft_ = std::move(stage);
}

// The stage is numbered only now, so that each executor meets epochs in rising order.
void LoopRun::dispatch() {
  if (!draft_) return;
  std::map<ExecutorId, int> first_partitions;
  for (int p = 0; p < root_->partitions; ++p) first_partitions.emplace(draft_->placement[p], p);
  bool all_idle = true;
  for (Seat& seat : board_.roster.seats()) {
    if (!first_partitions.contains(seat.executor)) continue;
    all_idle = all_idle && seat.idle();
    seat.reserved = true;
  }
  if (!all_idle) return;

  // Two runs' results must not be mixed.
  if (Stock& stock = board_.catalogue.of(*root_); std::exchange(stock.launched, true)) {
    stock.holders = Holders(root_->partitions);
    std::ranges::fill(stock.stored_since, board_.last_stage);
    board_.release_everywhere(root_->id);
  }
  for (const Seat& seat : board_.roster.seats()) {
    if (seat.fatal_step && first_partitions.contains(seat.executor)) {
      draft_->fatal_steps.emplace_back(seat.executor, *seat.fatal_step);
    }
  }
  open(job_, *std::exchange(draft_, std::nullopt), root_->partitions);
  attempt_ = {};
  for (const auto [executor, partition] : first_partitions) {
    attempt_.running.insert(board_.launch({.run = this,
                                           .job = job_,
                                           .stage = stage_,
                                           .partition = partition,
                                           .executor = executor,
                                           .cores = board_.roster.find(executor)->cores}));
  }
}

bool LoopRun::relies_on(NodeId node) const { return draft_ && draft_->stored.contains(node); }

void LoopRun::task_ended(Launched& task, TaskReport& report) {
  attempt_.running.erase(task.id);
  if (const auto& failure = report.failure) {
    auto& thrown = attempt_.thrown;
    if (!excuses(task, *failure) && (!thrown || failure->partition < thrown->partition)) {
      thrown = failure;
    }
    abort();
  }
  conclude_if_all_ended();
}

void LoopRun::task_lost(const Launched& task, const Loss& loss, bool /*alone*/) {
  attempt_.running.erase(task.id);
  if (attempt_.loss && attempt_.loss->first.crashed) return;
  const auto others = std::ranges::count(stage_->placement, task.executor) - 1;
  attempt_.loss = {loss,
                   place_of(*stage_, task.partition) + (others > 0 ? ", or one beside it," : "")};
}

// Even if its task had reported, its last frames may not have got through.
void LoopRun::executor_lost(ExecutorId executor) {
  outdate();
  if (!stage_ || !std::ranges::contains(stage_->placement, executor)) return;
  abort();
  conclude_if_all_ended();
}

void LoopRun::checkpoint_committed(CheckpointId checkpoint) {
  if (!stage_ || checkpoint.stage != stage_->id || checkpoint.number <= attempt_.checkpoints) {
    return;
  }
  attempt_.checkpoints = checkpoint.number;
  checkpoint_->replace(checkpoint);
  strikes_.forgive_kills();
  board_.fruitless_losses = 0;

  // Moving costs least just now. It must take a third off the fullest executor.
  const auto share = [&](std::size_t executors) { return (root_->partitions - 1) / executors + 1; };
  const std::size_t at_work = board_.roster.at_work().size();
  if (at_work > 0 && 3 * share(at_work) <= 2 * share(stage_->executors.size())) abort();
}

bool LoopRun::waits_for_room(const Failure& failure) {
  const auto had = static_cast<int>(stage_->executors.size());
  const auto& dynamic = board_.policy.dynamic;
  const int most = std::min(root_->partitions, dynamic ? dynamic->most : board_.roster.staying());
  if (failure.kind != Failure::Kind::too_large || had >= most || had < executors_needed_) {
    return false;
  }
  if (std::exchange(executors_needed_, had + 1) == 1) {
    board_.commands.emplace_back(event::Notice{"waiting for more executors: " + failure.message});
  }
  return true;
}

// The tasks are not cancelled but end their round, which may find an earlier partition's error.
void LoopRun::abort() {
  if (std::exchange(attempt_.aborted, true)) return;
  for (const TaskId task : attempt_.running) {
    board_.commands.emplace_back(
        command::Send{board_.tasks.at(task).executor, AbortLoop{stage_->id}});
  }
}

void LoopRun::conclude_if_all_ended() {
  if (!attempt_.running.empty()) return;
  const int attempts = board_.policy.attempts;
  if (!attempt_.aborted) {
    Stock& stock = board_.catalogue.of(*root_);
    for (int p = 0; p < root_->partitions; ++p) stock.holders.add(p, stage_->placement[p]);
    if (!std::exchange(stock.ever_whole, true)) board_.fruitless_losses = 0;
  } else if (attempt_.thrown) {
    if (!waits_for_room(*attempt_.thrown)) failure_ = strikes_.threw(*attempt_.thrown, attempts);
  } else if (attempt_.loss) {
    failure_ = strikes_.lost(attempt_.loss->first, attempt_.loss->second, attempts);
  }
  over_ = !attempt_.aborted || failure_;
  close();
}

}  // namespace hibana::detail
