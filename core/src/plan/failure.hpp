#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "hibana/errors.hpp"
#include "plan/plan.hpp"

namespace hibana::detail {

/// An exception on its way from an executor to the driver.
struct Failure {
  enum class Kind : std::uint8_t {
    input,
    job,
    unreachable,  ///< `executor` did not answer. The work is sound and will run again.
    evicted,      ///< `executor` no longer holds `partition` of `node`. The work will run again.
    aborted,      ///< The driver asked for it.
  };

  Kind kind = Kind::job;
  std::string message;
  ExecutorId executor = nowhere;
  NodeId node = 0;
  int partition = 0;

  /// Describes the exception being handled, which arose in this partition of this stage.
  static Failure current(std::string_view stage, int partition);
  [[noreturn]] void raise() const;
};

/// The message for a job that would bring more than `limit` bytes to the driver.
std::string result_too_large(std::uint64_t limit);

/// Thrown by a transport. It is no `std::exception`, so that users' handlers let it pass.
struct Unreachable {
  ExecutorId executor = nowhere;
};

/// Thrown by a task that misses a cached partition, in a stage that lacks the steps to remake it.
struct Evicted {
  NodeId node = 0;
  int partition = 0;
  ExecutorId executor = nowhere;
};

/// Thrown by a task that the driver has called off.
struct Aborted {};

}  // namespace hibana::detail
