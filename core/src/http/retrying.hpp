#pragma once

#include <stop_token>

#include "http/client.hpp"

namespace hibana::detail::http {

/// How long to go on after a first fault.
struct Patience {
  double seconds = 30;
  std::stop_token stop = {};
};

/// Whether a status says that the server is busy or out of reach for now.
[[nodiscard]] bool is_transient(int status);

/// Pauses that start at 50 ms and double up to 2 s, each shortened by chance.
class Pauses {
 public:
  explicit Pauses(Patience patience) : patience_(std::move(patience)) {}

  /// Waits and returns true, or returns false if patience has run out.
  bool wait();

 private:
  Patience patience_;
  double first_fault_ = 0;
  double next_ = 0.05;
};

/// Calls `attempt` until it throws no `Fault`, which it may throw itself, or patience runs out.
/// Then the last one passes on. The attempt must be safe to repeat.
template <class Attempt>
auto retrying(Attempt attempt, Patience patience = {}) {
  for (Pauses pauses(std::move(patience));;) {
    try {
      return attempt();
    } catch (const Fault&) {
      if (!pauses.wait()) throw;
    }
  }
}

/// `client.send(request)`, retrying. A transient status counts as a fault.
Response send_patiently(const Client& client, const Request& request, double seconds = 30);

}  // namespace hibana::detail::http
