#include "slurm/step.hpp"

#include <fmt/format.h>

#include "cluster/losses.hpp"
#include "cluster/shipping.hpp"
#include "hibana/executor_command.hpp"
#include "slurm/commands.hpp"

namespace hibana::detail::slurm {

ExecutorSteps::ExecutorSteps(std::string staging)
    : staging_(std::move(staging)), executor_(chosen_executor_command()) {
  if (executor_.empty()) executor_ = ship(this_program(), staging_);
  executor_.emplace_back(executor_flag);
}

std::unique_ptr<Child> ExecutorSteps::start(Words srun, const std::string& job,
                                            const Ticket& ticket) const {
  // A lost node takes its room with it, so a step that finds none must not wait for any. The
  // seconds are for Slurm to clear away the step that it replaces.
  srun.append_range(Words{"--jobid=" + job, "--job-name=hibana-executor", "--immediate=2"});
  srun.append_range(executor_);
  Execution command{.words = std::move(srun),
                    .environment = outside_any_job(current_environment())};
  // The ticket does not go through `srun`, whose streams are not encrypted.
  leave_ticket(ticket, fmt::format("{}/ticket-{}", staging_, ticket.config.id),
               command.environment);
  return std::make_unique<Child>(std::move(command));
}

Loss ExecutorSteps::loss_of(int status, const std::string& job) {
  constexpr int out_of_memory = 253;
  const int code = exit_status_of(status);
  if (code == out_of_memory) return {"Slurm ended it for using too much memory"};
  return loss_by_status(code, "its step of Slurm job " + job);
}

}  // namespace hibana::detail::slurm
