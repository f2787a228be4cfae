// A job cannot grow, so under dynamic allocation each executor has a job of its own.

#include <list>
#include <map>
#include <mutex>

#include "hibana/errors.hpp"
#include "slurm/allocation.hpp"
#include "slurm/launcher.hpp"
#include "slurm/request.hpp"
#include "slurm/step.hpp"

namespace hibana::detail::slurm {
namespace {

class JobLauncher final : public Launcher {
 public:
  JobLauncher(Words flags, Share each, const std::string& staging,
              FunctionRef<void(std::string)> notify)
      : flags_(std::move(flags)), each_(each), steps_(staging), notify_(notify) {}

  ~JobLauncher() override {
    for (auto& [executor, seat] : seats_) {
      if (seat->step) seat->step->dismiss();  // All exit side by side.
    }
  }

  void start(const Ticket& ticket) override {
    const std::scoped_lock lock(mutex_);
    seats_[ticket.config.id] = std::make_unique<Seat>(ticket, flags_);
  }

  void stop(ExecutorId executor) override {
    const std::scoped_lock lock(mutex_);
    const auto& seat = stopped_.emplace_back(std::move(seats_.extract(executor).mapped()));
    if (seat->step) seat->step->kill();
    seat->job.give_back();
  }

  void tidy() override {
    const std::scoped_lock lock(mutex_);
    std::erase_if(stopped_, [](const auto& seat) { return seat->job.has_ended(); });
  }

  std::optional<Loss> fate(ExecutorId executor) override {
    const std::scoped_lock lock(mutex_);
    Seat& seat = *seats_.at(executor);
    if (seat.waits()) run_if_granted(seat);
    if (!seat.step) return seat.refusal;
    return seat.step->status().transform(
        [&](int status) { return ExecutorSteps::loss_of(status, seat.job.id()); });
  }

  bool queued(ExecutorId executor) override {
    const std::scoped_lock lock(mutex_);
    return seats_.at(executor)->waits();
  }

 private:
  struct Seat {
    Seat(Ticket given, const Words& flags) : ticket(std::move(given)), job(flags) {}
    [[nodiscard]] bool waits() const { return !step && !refusal; }

    Ticket ticket;
    Allocation job;
    std::unique_ptr<Child> step;
    std::optional<Loss> refusal;
  };

  // A wait is worth a notice only if it holds up the whole application.
  void run_if_granted(Seat& seat) try {
    const bool alone = &seat == seats_.begin()->second.get();
    const auto notify = [&](std::string text) {
      if (alone) notify_(std::move(text));
    };
    if (seat.job.granted(0, notify)) {
      seat.step = steps_.start(step_command(each_), seat.job.id(), seat.ticket);
    }
  } catch (const Error& error) {
    seat.refusal = {error.what()};
  }

  const Words flags_;
  const Share each_;
  const ExecutorSteps steps_;
  FunctionRef<void(std::string)> notify_;

  std::mutex mutex_;
  std::map<ExecutorId, std::unique_ptr<Seat>> seats_;
  std::list<std::unique_ptr<Seat>> stopped_;
};

}  // namespace

std::unique_ptr<Launcher> make_job_launcher(const Settings& settings, Master master,
                                            const std::string& staging,
                                            FunctionRef<void(std::string)> notify) {
  const Hosts nodes = partition_of(settings);
  job_flags(settings, nodes, master);  // It refuses a start that could never be made.
  master.processes = 1;
  return std::make_unique<JobLauncher>(job_flags(settings, nodes, master),
                                       Share{master.cores, master.memory}, staging, notify);
}

}  // namespace hibana::detail::slurm
