#include "slurm/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "cluster/child_launcher.hpp"
#include "slurm/allocation.hpp"
#include "slurm/commands.hpp"
#include "slurm/request.hpp"
#include "slurm/step.hpp"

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
  StepLauncher(const Settings& settings, const Master& master, const std::string& staging,
               FunctionRef<void(std::string)> notify)
      : each_{master.cores, master.memory} {
    const auto job = enclosing_job();
    if (job) job->require_room(master);
    if (job && Overlap::is_needed()) overlap_.emplace(job->nodes, each_);
    const Words flags = job ? Words() : job_flags(settings, partition_of(settings), master);
    steps_.emplace(staging);
    if (!job) allocation_.emplace(flags).wait(notify);
    job_ = job ? job->id : allocation_->id();
  }

  ~StepLauncher() override { end_all(); }  // Before their job ends.

 private:
  std::unique_ptr<Child> launch(const Ticket& ticket) override {
    return steps_->start(overlap_ ? overlap_->place(ticket.config.id) : step_command(each_), job_,
                         ticket);
  }

  void forget(ExecutorId stopped) override {
    if (overlap_) overlap_->vacate(stopped);
  }

  [[nodiscard]] Loss loss_of(int status) const override {
    return ExecutorSteps::loss_of(status, job_);
  }

  Share each_;
  std::optional<ExecutorSteps> steps_;
  std::optional<Overlap> overlap_;
  std::optional<Allocation> allocation_;
  std::string job_;
};

}  // namespace

std::unique_ptr<Launcher> make_launcher(const Settings& settings, const Master& master,
                                        const std::string& staging,
                                        FunctionRef<void(std::string)> notify) {
  return std::make_unique<StepLauncher>(settings, master, staging, notify);
}

}  // namespace hibana::detail::slurm
