#pragma once

#include <mutex>

#include "hibana/function_ref.hpp"

namespace hibana {
namespace detail {

class InputMeter;

}  // namespace detail

/// Lets what a team of threads reads from files count as their task's input, in its events.
class TeamInput {
 public:
  /// Make it on the task's own thread.
  TeamInput();

  /// Calls `reading`. Any number of threads may do so at once.
  void count(FunctionRef<void()> reading);

 private:
  detail::InputMeter* meter_;
  std::mutex mutex_;
};

}  // namespace hibana
