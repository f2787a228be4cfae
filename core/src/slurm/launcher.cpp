// Each executor has an `srun` of its own, which passes on its input, its output and its end.

#include "slurm/launcher.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "cluster/child_launcher.hpp"
#include "cluster/losses.hpp"
#include "cluster/shipping.hpp"
#include "hibana/executor_command.hpp"
#include "slurm/allocation.hpp"
#include "slurm/commands.hpp"
#include "slurm/request.hpp"

namespace hibana::detail::slurm {
namespace {

/// A driver under the user's `srun` is in a step that may hold all of the job's cores and memory,
/// so executors must overlap it. Slurm does not keep such steps apart, and so this deals them out.
class Overlap {
 public:
  static bool is_needed() {
    return !variable("SLURM_STEP_ID").empty() && variable(fitted_step_variable).empty();
  }

  Overlap(Hosts nodes, Share each) : nodes_(std::move(nodes)), each_(each) {}

  /// The step gets all of the job's cores on its node and, by asking for no memory, all of that.
  Words place(ExecutorId executor) {
    const auto room_on = [&](std::size_t node) {
      return Hosts{.all = {nodes_.all[node]}}.room_for(each_) -
             std::ranges::count(places_ | std::views::values, node);
    };
    const auto node = std::ranges::max(std::views::iota(0UZ, nodes_.all.size()), {}, room_on);
    places_[executor] = node;
    Words words = step_command({.cores = nodes_.all[node].cores, .memory = 0});
    words.append_range(Words{"--overlap", fmt::format("--relative={}", node)});
    return words;
  }

  void vacate(ExecutorId executor) { places_.erase(executor); }

 private:
  Hosts nodes_;
  Share each_;
  std::map<ExecutorId, std::size_t> places_;
};

class StepLauncher final : public ChildLauncher {
 public:
  StepLauncher(const Settings& settings, const Master& master, std::string staging,
               FunctionRef<void(std::string)> notify)
      : staging_(std::move(staging)), each_{master.cores, master.memory} {
    const auto job = enclosing_job();
    if (job) job->require_room(master);
    if (job && Overlap::is_needed()) overlap_.emplace(job->nodes, each_);
    const Words flags = job ? Words() : job_flags(settings, master);

    // Before the wait, in which the program may well be built again.
    Words executor = chosen_executor_command();
    if (executor.empty()) executor = ship(this_program(), staging_);
    job_ = job ? job->id : allocation_.emplace(flags, notify).id();

    // A lost node takes its room with it, so a step that finds none must not wait for any. The
    // seconds are for Slurm to clear away the step that it replaces.
    words_ = {"--jobid=" + job_, "--job-name=hibana-executor", "--immediate=2"};
    words_.append_range(executor);
    words_.emplace_back(executor_flag);
  }

  ~StepLauncher() override { end_all(); }  // Before their job ends.

 private:
  // The ticket does not go through `srun`, whose streams are not encrypted.
  std::unique_ptr<Child> launch(const Ticket& ticket) override {
    Execution command{.words = overlap_ ? overlap_->place(ticket.config.id) : step_command(each_),
                      .environment = outside_any_job(current_environment())};
    command.words.append_range(words_);
    leave_ticket(ticket, fmt::format("{}/ticket-{}", staging_, ticket.config.id),
                 command.environment);
    return std::make_unique<Child>(std::move(command));
  }

  void forget(ExecutorId stopped) override {
    if (overlap_) overlap_->vacate(stopped);
  }

  [[nodiscard]] Loss loss_of(int status) const override {
    constexpr int out_of_memory = 253;
    const int code = exit_status_of(status);
    if (code == out_of_memory) return {"Slurm ended it for using too much memory"};
    return loss_by_status(code, "its step of Slurm job " + job_);
  }

  std::string staging_;
  Share each_;
  std::optional<Overlap> overlap_;
  std::optional<Allocation> allocation_;
  std::string job_;
  Words words_;  // What follows a step's sizes.
};

}  // namespace

std::unique_ptr<Launcher> make_launcher(const Settings& settings, const Master& master,
                                        const std::string& staging,
                                        FunctionRef<void(std::string)> notify) {
  return std::make_unique<StepLauncher>(settings, master, staging, notify);
}

}  // namespace hibana::detail::slurm
