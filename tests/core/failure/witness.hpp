#pragma once

// What the tests of failure watch with: a record of events, and marks that cross processes.

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "hibana/hibana.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

inline void pause_ms(int time) { std::this_thread::sleep_for(std::chrono::milliseconds(time)); }

/// False if it does not come true in half a minute.
inline bool eventually(FunctionRef<bool()> holds) {
  for (int tries = 0; tries < 15'000 && !holds(); ++tries) pause_ms(2);
  return holds();
}

/// Returns how often the path has been marked, by any process, with this time.
inline int mark(const std::string& path) {
  int times = 1;
  while (mkdir((path + "." + std::to_string(times)).c_str(), 0700) != 0 && errno == EEXIST) ++times;
  return times;
}

inline int marks(const std::string& path) {
  int times = 0;
  while (access((path + "." + std::to_string(times + 1)).c_str(), F_OK) == 0) ++times;
  return times;
}

inline bool await_marks(const std::string& path, int times = 1) {
  return eventually([&] { return marks(path) >= times; });
}

[[noreturn]] inline void crash() {
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  std::abort();
}

/// A context with all of its events, and a folder for marks.
class Witness {
 public:
  explicit Witness(Settings settings, Listener also = {})
      : context(std::move(settings), [this, also = std::move(also)](const Event& happened) {
          if (also) also(happened);
          const std::scoped_lock lock(mutex_);
          events_.push_back(happened.body);
        }) {}

  template <class Kind>
  std::vector<Kind> all() {
    const std::scoped_lock lock(mutex_);
    std::vector<Kind> found;
    for (const EventBody& body : events_) {
      if (const auto* one = std::get_if<Kind>(&body)) found.push_back(*one);
    }
    return found;
  }

  int losses() { return static_cast<int>(all<event::ExecutorLost>().size()); }

  /// Waits for the executor to join.
  int process(int executor) {
    int found = 0;
    const bool joined = eventually([&] {
      for (const auto& next : all<event::ExecutorJoined>()) {
        if (next.executor == executor) found = next.process;
      }
      return found != 0;
    });
    if (!joined) throw std::runtime_error("executor " + std::to_string(executor) + " never came");
    return found;
  }

  /// Returns once the driver has noticed.
  void kill_executor(int executor) {
    const int before = losses();
    kill(process(executor), SIGKILL);
    ASSERT_TRUE(eventually([&] { return losses() > before; }));
  }

 private:
  std::mutex mutex_;
  std::vector<EventBody> events_;

 public:
  ScratchFolder folder;
  Context context;
};

inline const std::string two_executors = "local-cluster[2,1,512]";

/// Passes elements on, and leaves a mark for each.
inline std::int64_t marked(std::int64_t x, const std::string& path) {
  mark(path);
  return x;
}

/// Holds up each element until `gate` is marked, after marking `gate-reached`.
inline std::int64_t gated(std::int64_t x, const std::string& gate) {
  mark(gate + "-reached");
  await_marks(gate);
  return x;
}

}  // namespace hibana::testing
