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
    task,         ///< A user's exception.
    too_large,    ///< `TooLarge`.
    cancelled,    ///< Of a whole job.
    unreachable,  ///< `executor` did not answer. The work is sound and will run again.
    evicted,      ///< `executor` no longer holds `partition` of `node`. The work will run again.
    aborted,      ///< The driver asked for it.
  };

  Kind kind = Kind::job;
  std::string message;
  ExecutorId executor = nowhere;
  NodeId node = 0;
  int partition = 0;
  /// For a user's exception, as in `TaskError`.
  std::string type_name;
  std::string own_message;
  std::string stage;

  static Failure cancellation() {
    return {.kind = Kind::cancelled, .message = "the job was cancelled"};
  }
  /// Describes the exception being handled, which arose in this partition of this stage.
  static Failure current(std::string_view stage, int partition);
  [[noreturn]] void raise() const;
};

/// A job is past a stated limit, so trying again cannot help.
class TooLarge : public JobError {
 public:
  using JobError::JobError;
};

/// A job would bring more than `limit` bytes to the driver.
class ResultTooLarge : public TooLarge {
 public:
  explicit ResultTooLarge(std::uint64_t limit);
};

/// How an executor came to an end.
struct Loss {
  std::string reason;
  bool crashed =
      false;  ///< By its own doing, as far as can be told, and not by a kill or a freeze.
};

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

/// Thrown through its parents by a step that needs no more of their elements.
struct Enough {
  const void* reader = nullptr;
};

}  // namespace hibana::detail
