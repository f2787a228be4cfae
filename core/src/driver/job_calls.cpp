// The driver's calls for the threads that define steps and wait for jobs.

#include <algorithm>
#include <list>
#include <utility>

#include "driver/driver.hpp"
#include "hibana/stopwatch.hpp"

namespace hibana::detail {

void Driver::define(std::shared_ptr<const Step> step) {
  const std::scoped_lock lock(mutex_);
  execute(scheduler_.step_defined(std::move(step)));
}

void Driver::release(NodeId node) {
  const std::scoped_lock lock(mutex_);
  execute(scheduler_.step_released(node));
}

void Driver::keep_for_running_jobs(const std::vector<NodePointer>& nodes) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [job, outcome] : outcomes_) outcome->kept.append_range(nodes);
}

// A token only wakes this thread, which does the cancelling. So a listener, which runs under the
// lock, may stop one.
std::map<int, std::vector<Parcel>> Driver::run(NodeId action, const std::vector<int>& partitions,
                                               std::stop_token stop) {
  auto tokens = cancellations_.of_this_thread();
  tokens.push_back(std::move(stop));
  if (std::ranges::any_of(tokens, &std::stop_token::stop_requested)) {
    Failure::cancellation().raise();
  }
  const auto outcome = std::make_shared<Outcome>();
  const auto wake = [&outcome] { outcome->woken.add(); };
  std::list<std::stop_callback<decltype(wake)>> alarms;
  for (const auto& token : tokens) alarms.emplace_back(token, wake);

  std::unique_lock lock(mutex_);
  const int job = ++last_job_;
  outcomes_[job] = outcome;
  execute(scheduler_.job_submitted(job, action, partitions));
  lock.unlock();
  outcome->woken.wait_for(1, config_.poll(100));
  if (!outcome->ended) {
    const std::scoped_lock again(mutex_);
    execute(scheduler_.job_cancelled(job));
  }

  const auto kept = std::move(outcome->kept);  // Releasing them takes the lock.
  if (!outcome->failure) return std::move(outcome->results);
  let_tasks_stop(job);
  outcome->failure->raise();
}

// The caller will tidy up what the tasks were writing, so they get a moment to see that they are
// cancelled. One that is stuck in a user's function is left to itself.
void Driver::let_tasks_stop(int job) const {
  constexpr double grace_seconds = 1;
  for (const Stopwatch waited; waited.seconds() < grace_seconds;) {
    {
      const std::scoped_lock lock(mutex_);
      if (!scheduler_.winding_down(job)) return;
    }
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

}  // namespace hibana::detail
