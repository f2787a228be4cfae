#pragma once

#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "driver/event_stream.hpp"
#include "hibana/serving.hpp"
#include "hibana/settings.hpp"

namespace hibana::detail {

class LogWriter;

/// Attaches the event log and the live page, as the settings ask, and publishes the application's
/// first event and its last.
class Observers {
 public:
  Observers(const Settings& settings, EventStream& events);
  Observers(const Observers&) = delete;
  Observers& operator=(const Observers&) = delete;
  ~Observers();

  /// Null if there is none.
  [[nodiscard]] const std::shared_ptr<ServedPage>& page() const { return page_; }
  void note_failure(std::string error);

 private:
  EventStream& events_;
  const int exceptions_at_start_ = std::uncaught_exceptions();
  std::unique_ptr<LogWriter> log_;
  std::shared_ptr<ServedPage> page_;
  std::vector<std::shared_ptr<void>> subscriptions_;
  std::mutex mutex_;
  std::string error_;
};

}  // namespace hibana::detail
