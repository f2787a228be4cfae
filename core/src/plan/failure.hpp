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
    aborted,      ///< The driver asked for it.
  };

  Kind kind = Kind::job;
  std::string message;
  ExecutorId executor = nowhere;

  /// Describes the exception being handled, which arose in this partition of this stage.
  static Failure current(std::string_view stage, int partition);
  [[noreturn]] void raise() const;
};

/// Thrown by a transport. It is no `std::exception`, so that users' handlers let it pass.
struct Unreachable {
  ExecutorId executor = nowhere;
};

}  // namespace hibana::detail
