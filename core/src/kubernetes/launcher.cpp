// The driver's calls only note what is wanted. One thread talks to the API server, and asks about
// pods only while one has yet to start or has lost its connection.

#include "kubernetes/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "cluster/losses.hpp"
#include "hibana/errors.hpp"
#include "hibana/stopwatch.hpp"
#include "kubernetes/executor_pods.hpp"

namespace hibana::detail::kubernetes {
namespace {

using enum PodState::Phase;

Loss loss_of(const PodState& state, const std::string& pod) {
  if (state.phase == hopeless)
    return {fmt::format("its pod {} cannot start: {}", pod, state.cause)};
  if (!state.cause.empty()) return {fmt::format("its pod {} ended: {}", pod, state.cause)};
  return loss_by_status(state.exit_status.value_or(0), "its pod " + pod, state.last_lines);
}

class PodLauncher final : public Launcher {
 public:
  PodLauncher(const Settings& settings, const Master& master, FunctionRef<void(std::string)> notify)
      : timeout_(start_timeout(settings)),
        needed_(master.processes),
        notify_(notify),
        pods_(settings, master),
        thread_([this](const std::stop_token& stop) { work(stop); }) {}

 private:
  struct Executor {
    std::optional<Ticket> ticket;  // Until its pod is made.
    PodState state;
    Stopwatch age;
  };

  // Left to wait anew, each of the replacements that the driver tries would double the time.
  void start(const Ticket& ticket) override {
    const std::scoped_lock lock(mutex_);
    Executor& executor = executors_[ticket.config.id];
    if (given_up_ && given_up_->age.seconds() < 1) {
      executor.state = given_up_->state;
      return;
    }
    executor.ticket = ticket;
    hurry();
  }

  void stop(ExecutorId id) override {
    const std::scoped_lock lock(mutex_);
    const PodState state = executors_.extract(id).mapped().state;
    if (state.phase == hopeless) given_up_ = {.state = state};
    stopped_.push_back(id);
    hurry();
  }

  void tidy() override {}

  std::optional<Loss> fate(ExecutorId id) override {
    const std::scoped_lock lock(mutex_);
    const PodState& state = executors_.at(id).state;
    if (state.phase == hopeless || state.phase == ended) return loss_of(state, pods_.name_of(id));
    if (state.phase == running) {
      doubted_ = true;
      pause_ = std::min(pause_, 0.5);
    }
    return std::nullopt;
  }

  bool queued(ExecutorId id) override {
    const std::scoped_lock lock(mutex_);
    return executors_.at(id).state.phase == waiting;
  }

  [[nodiscard]] double seconds_to_learn_fate() const override { return 8; }

  void hurry() {
    pause_ = 0;
    woken_.notify_one();
  }

  // Only a round for which there is a reason calls the server. Those come ever more seldom.
  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    for (Stopwatch since_round; !stop.stop_requested();) {
      woken_.wait_for(lock, stop, std::chrono::milliseconds(100), [&] { return pause_ == 0; });
      if (stop.stop_requested() || since_round.seconds() < pause_) continue;
      pause_ = std::clamp(pause_ * 1.3, 0.2, 5.0);
      lock.unlock();
      do_round();
      lock.lock();
      since_round = {};
    }
  }

  void do_round() {
    try {
      pods_.keep_alive();
      remove_stopped();
      make_wanted();
      look();
    } catch (const Error& error) {
      const std::scoped_lock lock(mutex_);
      for (auto& [id, executor] : executors_) {
        if (executor.state.phase == waiting) executor.state.cause = error.what();
      }
    }
    if (const std::string cause = review_waits(); !cause.empty()) {
      notify_("waiting for Kubernetes to start an executor: " + cause);
    }
  }

  void remove_stopped() {
    for (std::unique_lock lock(mutex_); !stopped_.empty(); stopped_.erase(stopped_.begin())) {
      const ExecutorId id = stopped_.front();
      lock.unlock();
      pods_.remove(id);
      lock.lock();
    }
  }

  void make_wanted() {
    std::vector<Ticket> tickets;
    std::unique_lock lock(mutex_);
    for (const auto& [id, executor] : executors_) {
      if (executor.ticket && executor.state.phase == waiting) tickets.push_back(*executor.ticket);
    }
    lock.unlock();
    if (tickets.empty()) return;
    const auto refusals = pods_.make(tickets);
    lock.lock();
    for (const Ticket& ticket : tickets) {
      const auto found = executors_.find(ticket.config.id);
      if (found == executors_.end()) continue;
      const auto refusal = refusals.find(found->first);
      if (refusal == refusals.end()) found->second.ticket.reset();
      found->second.state = refusal == refusals.end() ? PodState() : refusal->second;
    }
  }

  void look() {
    std::unique_lock lock(mutex_);
    const auto waits = [](const auto& entry) { return entry.second.state.phase == waiting; };
    if (!std::exchange(doubted_, false) && std::ranges::none_of(executors_, waits)) return;
    lock.unlock();
    const auto states = pods_.states();
    lock.lock();
    for (auto& [id, executor] : executors_) {
      if (executor.ticket || executor.state.phase == hopeless) continue;
      const auto found = states.find(pods_.name_of(id));
      executor.state =
          found != states.end() ? found->second : PodState{ended, "it was deleted from outside"};
    }
  }

  /// Gives up those that have kept the application waiting too long. Returns any new cause for
  /// which the others wait.
  std::string review_waits() {
    const std::scoped_lock lock(mutex_);
    const auto runs = [](const auto& entry) { return entry.second.state.phase == running; };
    const auto working = std::ranges::count_if(executors_, runs);
    if (working >= needed_) needed_ = 1;
    for (auto& [id, executor] : executors_) {
      const double waited = executor.age.seconds();
      if (working < needed_) executor.state = after_waiting(executor.state, waited, timeout_);
      if (executor.state.phase != waiting || waited < (executor.state.cause.empty() ? 20 : 2))
        continue;
      const std::string cause =
          executor.state.cause.empty() ? "its node may be pulling the image" : executor.state.cause;
      if (told_.insert(cause).second) return cause;
    }
    return "";
  }

  const double timeout_;
  int needed_;  // For the application to go on: at first all, and then any one.
  FunctionRef<void(std::string)> notify_;
  ExecutorPods pods_;

  std::mutex mutex_;
  std::condition_variable_any woken_;
  std::map<ExecutorId, Executor> executors_;
  std::optional<Executor> given_up_;  // The last that was, and since when.
  std::vector<ExecutorId> stopped_;
  std::set<std::string> told_;
  bool doubted_ = false;  // Whether the driver has asked after a pod that is thought to run.
  double pause_ = 1;      // The seconds between rounds.
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<Launcher> make_launcher(const Settings& settings, const Master& master,
                                        FunctionRef<void(std::string)> notify) {
  return std::make_unique<PodLauncher>(settings, master, notify);
}

}  // namespace hibana::detail::kubernetes
