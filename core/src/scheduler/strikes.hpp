#pragma once

#include <optional>
#include <string_view>

#include "plan/failure.hpp"

namespace hibana::detail {

/// What has gone wrong with one task or loop. Each call returns the failure to give up with, or
/// nothing if it should be tried again.
class Strikes {
 public:
  std::optional<Failure> threw(const Failure& failure, int attempts);
  /// Its executor was lost with nothing else running there. A crash uses up an attempt. A kill or a
  /// freeze usually comes from outside and uses up less, but may be for want of memory.
  std::optional<Failure> lost(const Loss& loss, std::string_view place, int attempts);
  void forgive_kills() { kills_ = 0; }

 private:
  int failures_ = 0;
  int kills_ = 0;
};

}  // namespace hibana::detail
