#pragma once

// Nothing in a cluster stands for a driver outside it, which may vanish without a word. So the
// owner of its executors is a job that runs no pod, and whose deadline the driver keeps putting
// off. Once that passes, Kubernetes removes the job and all that it owns.

#include <chrono>
#include <string>

#include "kubernetes/api.hpp"

namespace hibana::detail::kubernetes {

class Lease {
 public:
  /// Takes it out. `pod` is any valid one.
  Lease(Api& api, const Json& pod, double seconds);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  /// Gives it up, or else leaves it to run out.
  ~Lease();

  [[nodiscard]] const Json& job() const { return job_; }
  [[nodiscard]] bool due() const;
  /// If it has run out, as when the server was long out of reach, `job` becomes another.
  void renew();

 private:
  using Clock = std::chrono::system_clock;  // It goes on while this machine sleeps.

  void take_out();
  [[nodiscard]] std::string path() const { return "jobs/" + text_at(job_, "metadata.name"); }

  Api& api_;
  const Json pod_;
  const std::chrono::seconds term_;
  Json job_;
  int taken_ = 0;
  Clock::time_point begun_;
  Clock::time_point renewed_;
};

}  // namespace hibana::detail::kubernetes
