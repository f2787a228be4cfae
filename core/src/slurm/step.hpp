#pragma once

// Each executor has an `srun` of its own, which passes on its input, its output and its end.

#include <memory>
#include <string>

#include "cluster/ticket.hpp"

namespace hibana::detail::slurm {

class ExecutorSteps {
 public:
  /// Copies the program to `staging`. Do it before any wait, in which it may well be built again.
  explicit ExecutorSteps(std::string staging);

  /// `srun` is the command with the step's sizes.
  [[nodiscard]] std::unique_ptr<Child> start(Words srun, const std::string& job,
                                             const Ticket& ticket) const;
  /// `status` is that of a step's `srun`, as `waitpid` gives it.
  static Loss loss_of(int status, const std::string& job);

 private:
  std::string staging_;
  Words executor_;
};

}  // namespace hibana::detail::slurm
