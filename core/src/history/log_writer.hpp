#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "hibana/events.hpp"

namespace hibana::detail {

/// Writes a run's event log on a thread of its own. Whatever the storage does, `hear` does not
/// wait for it, and the events in hand take bounded memory.
class LogWriter {
 public:
  using Notify = std::function<void(std::string)>;

  /// Starts a log in `folder`, or throws. Later trouble goes to `notify`.
  LogWriter(const std::string& folder, Notify notify);
  LogWriter(const LogWriter&) = delete;
  LogWriter& operator=(const LogWriter&) = delete;
  /// Waits for the last lines, but not for long.
  ~LogWriter();

  /// Nothing is written after an `ApplicationEnded`.
  void hear(const Event& event);

  struct Shared;

 private:
  std::shared_ptr<Shared> shared_;  // The thread may outlast this object.
  std::thread thread_;
};

/// Ends all of this process's logs with the error, as the process is about to die.
void end_event_logs(const std::string& error);

}  // namespace hibana::detail
