// Kills and freezes real executors at random moments. The seed picks the workload, the fault, the
// victims and the moments, but the machine's timing decides what each one interrupts.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <map>
#include <mutex>
#include <random>
#include <thread>

#include "chaos/workloads.hpp"
#include "support/build_kind.hpp"

namespace hibana::testing {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Strikes executors of the one context whose events it hears.
class Saboteur {
 public:
  void hear(const Event& heard) {
    const std::scoped_lock lock(mutex_);
    if (const auto* joined = std::get_if<event::ExecutorJoined>(&heard.body)) {
      healthy_[joined->executor] = joined->process;
    } else if (const auto* lost = std::get_if<event::ExecutorLost>(&heard.body)) {
      healthy_.erase(lost->executor);
      if (struck_.erase(lost->executor) > 0 && jobs_ > 0) ++landed_;
    } else if (std::holds_alternative<event::JobStarted>(heard.body)) {
      ++jobs_;
    } else if (std::holds_alternative<event::JobEnded>(heard.body)) {
      --jobs_;
      last_end_ = Clock::now();
    }
    changed_.notify_all();
  }

  /// After the delay, and once a job is running, signals one of the healthy executors.
  void strike(const std::stop_token& stop, Seconds delay, int signal, std::size_t choice) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, delay, [] { return false; });
    changed_.wait(lock, stop, [&] { return jobs_ > 0 && !healthy_.empty(); });
    if (stop.stop_requested()) return;
    const auto victim = std::next(healthy_.begin(), static_cast<int>(choice % healthy_.size()));
    kill(victim->second, signal);
    struck_.insert(healthy_.extract(victim));
  }

  /// Wakes those that were frozen too late to be missed, so that the context can end quickly.
  void thaw() {
    const std::scoped_lock lock(mutex_);
    for (const auto& [executor, process] : struck_) kill(process, SIGCONT);
  }

  // Once the context has gone.

  /// The faults that were struck during a job, and cost a running job its executor.
  [[nodiscard]] int landed() const { return landed_; }
  [[nodiscard]] Clock::time_point last_job_ended() const { return last_end_; }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<int, pid_t> healthy_;
  std::map<int, pid_t> struck_;
  int jobs_ = 0;
  int landed_ = 0;
  Clock::time_point last_end_;
};

struct Fault {
  Seconds delay;  ///< After the one before.
  int signal = 0;
  std::size_t victim = 0;
};

struct Outcome {
  std::string output;
  Seconds time{};
  int landed = 0;
};

Outcome run(const Workload& workload, const std::string& input, const std::vector<Fault>& faults,
            bool resumable) {
  const ScratchFolder scratch;
  Settings settings{.master = "local-cluster[3,1,256]", .checkpoint_interval = 0};
  if (resumable) settings.checkpoint_dir = scratch.path();
  settings.set("hibana.heartbeat.timeout", sanitized ? "3s" : "500ms");
  Saboteur saboteur;
  Outcome outcome;
  Clock::time_point start;
  {
    Context context(settings, [&](const Event& heard) { saboteur.hear(heard); });
    start = Clock::now();
    const std::jthread striker([&](const std::stop_token& stop) {
      for (const Fault& fault : faults)
        saboteur.strike(stop, fault.delay, fault.signal, fault.victim);
    });
    outcome.output = workload.run(context, input, scratch.path("output"));
    saboteur.thaw();
  }
  outcome.time = saboteur.last_job_ended() - start;
  outcome.landed = saboteur.landed();
  std::filesystem::remove_all(scratch.path("output"));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path())) << "staging or checkpoints were left";
  return outcome;
}

/// A workload's input, and its run without faults.
struct Calm {
  explicit Calm(const Workload& workload) {
    workload.prepare(folder);
    outcome = run(workload, folder.path("input"), {}, false);
  }

  ScratchFolder folder;
  Outcome outcome;
};

const Workload& workload_of(int seed) { return workloads[seed % workloads.size()]; }
bool freezes(int seed) { return seed / workloads.size() % 2 == 1; }

using Chaos = ::testing::TestWithParam<int>;

TEST_P(Chaos, TheOutputIsTheCalmRuns) {
  static std::map<std::string, Calm> calm_runs;
  const int seed = GetParam();
  const Workload& workload = workload_of(seed);
  const Calm& calm = calm_runs.try_emplace(workload.name, workload).first->second;
  ASSERT_GT(calm.outcome.output.size(), 100'000);

  std::mt19937 random(seed);
  std::uniform_real_distribution<double> share;
  constexpr int most_tries = 20;
  for (int tries = 1; tries <= most_tries; ++tries) {
    // A second fault often strikes during the recovery from the first.
    std::vector<Fault> faults(1 + random() % 2);
    for (Fault& fault : faults) {
      fault = {calm.outcome.time * share(random), freezes(seed) ? SIGSTOP : SIGKILL, random()};
    }
    const Outcome outcome = run(workload, calm.folder.path("input"), faults, random() % 2 == 0);
    ASSERT_TRUE(outcome.output == calm.outcome.output);
    if (outcome.landed == 0) continue;
    RecordProperty("faults", outcome.landed);
    RecordProperty("tries", tries);
    return;
  }
  FAIL() << "no fault landed while a job ran";
}

INSTANTIATE_TEST_SUITE_P(, Chaos, ::testing::Range(0, long_tests() ? 100 : 10),
                         [](const ::testing::TestParamInfo<int>& seed) {
                           return fmt::format("{}_{}_{}", workload_of(seed.param).name,
                                              freezes(seed.param) ? "frozen" : "killed",
                                              seed.param);
                         });

}  // namespace
}  // namespace hibana::testing
