#pragma once

#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

namespace hibana::detail {

/// The tokens that cancel a context's jobs. Safe from any thread, and from a listener.
class Cancellations {
 public:
  /// A token that the next `cancel_all` stops.
  [[nodiscard]] std::stop_token of_all() const;
  void cancel_all();

  /// Ties a token to the calling thread, for as long as the result is held.
  [[nodiscard]] std::shared_ptr<void> tie_to_this_thread(std::stop_token token);
  [[nodiscard]] std::vector<std::stop_token> of_this_thread() const;

 private:
  struct Tie {
    std::thread::id thread;
    std::stop_token token;
  };

  mutable std::mutex mutex_;
  std::stop_source all_;
  std::vector<std::weak_ptr<Tie>> ties_;
};

}  // namespace hibana::detail
