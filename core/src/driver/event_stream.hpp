#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "hibana/events.hpp"
#include "hibana/stopwatch.hpp"

namespace hibana::detail {

/// Stamps events and hands them to the listeners, one at a time.
class EventStream {
 public:
  /// Once the token is gone, the listener is not running and will not be called again.
  [[nodiscard]] std::shared_ptr<void> subscribe(Listener listener);
  void publish(EventBody body);

 private:
  struct Audience {
    std::mutex mutex;
    std::vector<const Listener*> listeners;
  };

  Stopwatch age_;
  std::shared_ptr<Audience> audience_ = std::make_shared<Audience>();
};

}  // namespace hibana::detail
