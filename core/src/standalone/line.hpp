#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "cluster/outbox.hpp"
#include "standalone/messages.hpp"

namespace hibana::detail::standalone {

/// A call that is made and kept on threads of its own, so that nobody waits for the network.
class Line {
 public:
  /// Both are called on the line's thread.
  struct Listener {
    std::function<void(Message)> heard;
    std::function<void(const std::string& cause)> ended;
  };

  /// With `always`, a call that ends is made again, and opens with the last thing that was said.
  enum class Redial : std::uint8_t { never, always };

  Line(std::string address, Access access, const Message& first, Redial redial, Listener listener);

  void say(const Message& message);
  /// Destroying it does this too, and waits for its threads.
  void hang_up() { thread_.request_stop(); }
  /// Whether destroying it will take no time.
  [[nodiscard]] bool over() const { return over_; }

 private:
  void run(const std::stop_token& stop);
  std::string converse(const std::stop_token& stop);

  std::string address_;
  Access access_;
  Redial redial_;
  Listener listener_;
  std::mutex mutex_;
  Chunks opening_;
  std::unique_ptr<Outbox> outbox_ = std::make_unique<Outbox>();
  std::atomic<bool> over_ = false;
  std::jthread thread_;
};

}  // namespace hibana::detail::standalone
