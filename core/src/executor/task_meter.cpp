#include "executor/task_meter.hpp"

#include <algorithm>

namespace hibana::detail {

void TaskMeter::count(std::uint64_t more) {
  constexpr double seconds_between = 0.2;
  bytes.input += more;
  if (!silence_) {
    silence_.emplace();
  } else if (silence_->seconds() >= seconds_between) {
    // What a packed file holds is only an estimate.
    tell(expected_ > 0 ? std::max(expected_, bytes.input) : 0);
  }
}

void TaskMeter::tell(std::uint64_t total) {
  silence_.emplace();
  site_.report(event::InputRead{stage_.id, partition_, bytes.input, total});
}

}  // namespace hibana::detail
