#include "scheduler/stage_run.hpp"

#include <utility>

#include "scheduler/accounts.hpp"

namespace hibana::detail {

StageRun::StageRun(Board& board, std::shared_ptr<const Step> root)
    : board_(board), root_(std::move(root)) {}

StageRun::~StageRun() {
  for (const auto& [id, task] : board_.tasks) {
    if (task.run == this) board_.cancel(id);
  }
  close();
}

void StageRun::open(int job, Stage stage, int partitions) {
  job_ = job;
  stage.id = ++board_.last_stage;
  for (const auto& [node, stored] : stage.stored) board_.catalogue.find(node)->read = true;
  board_.commands.emplace_back(account_of(board_, job, stage, partitions));
  stage_ = std::make_shared<const Stage>(std::move(stage));
}

void StageRun::close() {
  if (stage_) board_.commands.emplace_back(event::StageEnded{.job = job_, .stage = stage_->id});
  stage_.reset();
}

bool StageRun::excuses(const Launched& task, const Failure& failure) {
  using Kind = Failure::Kind;
  const Kind kind = failure.kind;
  if (kind == Kind::evicted && task.stage == stage_) {
    ++misses_[failure.node];
    outdate();
  }
  return kind == Kind::evicted || kind == Kind::unreachable || kind == Kind::aborted;
}

}  // namespace hibana::detail
