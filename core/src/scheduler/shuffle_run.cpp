#include "scheduler/shuffle_run.hpp"

#include <utility>

#include "plan/stage_name.hpp"

namespace hibana::detail {

ShuffleRun::ShuffleRun(Board& board, const std::shared_ptr<const Step>& root)
    : TaskSet(board, root, board.catalogue.of(*root).holders.missing()) {}

void ShuffleRun::adopt(int job, Stage stage) {
  if (!failure_) require(board_.catalogue.of(*root_).holders.missing());
  TaskSet::adopt(job, std::move(stage));
}

void ShuffleRun::accept(Launched& task, Yield& result) {
  Stock& stock = board_.catalogue.of(*root_);
  const auto [checksum, first] = stock.checksums.try_emplace(task.partition, result.checksum);
  if (first) board_.fruitless_losses = 0;
  if (checksum->second != result.checksum && stock.read) {
    fail_from(0, {.message = place_of(*task.stage, task.partition) +
                             " was lost and came out differently when it ran again, so a function "
                             "that leads to it is not deterministic; make it so, or call "
                             "checkpoint() on its result"});
    return;
  }
  checksum->second = result.checksum;
  stock.holders.add(task.partition, task.executor);
}

}  // namespace hibana::detail
