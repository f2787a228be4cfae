// Each executor has an `srun` of its own, which passes on its input, its output and its end.

#include "slurm/launcher.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>

#include "cluster/child_launcher.hpp"
#include "cluster/shipping.hpp"
#include "hibana/executor_command.hpp"
#include "slurm/allocation.hpp"
#include "slurm/commands.hpp"
#include "slurm/request.hpp"

namespace hibana::detail::slurm {
namespace {

/// A driver under `srun` is in a step that holds the job's cores and memory, so executors must
/// overlap it. Slurm does not keep such steps apart, so each gets all of the job's cores, and by
/// asking for no memory, all of that.
Words executor_step(const Master& master, const std::optional<EnclosingJob>& job) {
  if (!job || job->nodes.all.size() > 1 || variable("SLURM_STEP_ID").empty()) {
    return step_command({master.cores, master.memory});
  }
  Words words = step_command({.cores = job->nodes.all.front().cores, .memory = 0});
  words.emplace_back("--overlap");
  return words;
}

class StepLauncher final : public ChildLauncher {
 public:
  StepLauncher(const Settings& settings, const Master& master, std::string staging,
               FunctionRef<void(std::string)> notify)
      : staging_(std::move(staging)) {
    const auto job = enclosing_job();
    if (job) job->require_room(master);
    const Words flags = job ? Words() : job_flags(settings, master);

    // Before the wait, in which the program may well be built again.
    Words executor = chosen_executor_command();
    if (executor.empty())
      executor = ship(std::filesystem::read_symlink("/proc/self/exe"), staging_);
    job_ = job ? job->id : allocation_.emplace(flags, notify).id();

    // A lost node takes its room with it, so a step that finds none must not wait for any. The
    // seconds are for Slurm to clear away the step that it replaces.
    words_ = executor_step(master, job);
    words_.append_range(Words{"--jobid=" + job_, "--job-name=hibana-executor", "--immediate=2"});
    words_.append_range(executor);
    words_.emplace_back(executor_flag);
  }

  ~StepLauncher() override { end_all(); }  // Before their job ends.

 private:
  // The ticket does not go through `srun`, whose streams are not encrypted.
  std::unique_ptr<Child> launch(const Ticket& ticket) override {
    Execution command{.words = words_, .environment = outside_any_job(current_environment())};
    leave_ticket(ticket, fmt::format("{}/ticket-{}", staging_, ticket.config.id),
                 command.environment);
    return std::make_unique<Child>(std::move(command));
  }

  [[nodiscard]] Loss loss_of(int status) const override {
    constexpr int out_of_memory = 253;
    const int code = exit_status_of(status);
    if (code == out_of_memory) return {"Slurm ended it for using too much memory"};
    if (code > 128 && code < 128 + NSIG) return loss_by_signal(code - 128);
    if (code == 0) return {"it lost touch with the driver"};
    return {fmt::format("its step of Slurm job {} ended with status {}", job_, code), true};
  }

  std::string staging_;
  std::optional<Allocation> allocation_;
  std::string job_;
  Words words_;
};

}  // namespace

std::unique_ptr<Launcher> make_launcher(const Settings& settings, const Master& master,
                                        const std::string& staging,
                                        FunctionRef<void(std::string)> notify) {
  return std::make_unique<StepLauncher>(settings, master, staging, notify);
}

}  // namespace hibana::detail::slurm
