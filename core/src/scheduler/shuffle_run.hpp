#pragma once

#include "scheduler/task_set.hpp"

namespace hibana::detail {

/// Makes the output that a shuffle lacks, and sees that what is made again is what it was.
class ShuffleRun final : public TaskSet {
 public:
  ShuffleRun(Board& board, const std::shared_ptr<const Step>& root);

  void adopt(int job, Stage stage) override;

 private:
  void accept(Launched& task, Yield& result) override;
};

}  // namespace hibana::detail
