#pragma once

#include <unistd.h>

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "application.hpp"
#include "engine/deputy.hpp"
#include "engine/executor/worker_pool.hpp"
#include "hibana/console.hpp"
#include "hibana/settings.hpp"

namespace hibana::python {

/// What the engine's threads have for Python: notices for its logger, and events for subscribers.
/// They draw progress themselves, but only while the main thread waits for them.
class News {
 public:
  News() { console.hold_line(true); }

  void add_notice(std::string text);
  /// Some subscription has an event.
  void note_event() { any_ = subscribed_ = true; }
  [[nodiscard]] bool any() const { return any_; }
  /// With the GIL.
  void deliver();

  Console console{{.prefix = "hibana: ", .notice_kind = ""}};

 private:
  std::atomic<bool> any_ = false;
  std::atomic<bool> subscribed_ = false;
  std::mutex mutex_;
  std::vector<std::string> waiting_;
};

struct Application::State {
  /// A call of `run` that is under way, and the Python thread that made it.
  struct Call {
    unsigned long thread = 0;
    std::stop_source stop;
  };

  /// Starts the executors.
  State(Settings settings, WorkerCommand worker_command);

  /// Cancels the calls of one Python thread, or with 0 of all.
  void cancel(unsigned long thread);
  /// The context goes as soon as the cancelled calls have returned.
  void stop();
  [[nodiscard]] bool forked() const { return getpid() != process; }

  const pid_t process = getpid();
  const std::shared_ptr<News> news = std::make_shared<News>();
  const std::shared_ptr<WorkerPool> workers;
  Deputy deputy;
  std::mutex mutex;  // For the rest.
  std::list<Call> calls;
  std::shared_ptr<Context> context;
};

}  // namespace hibana::python
