#include "stopwatch.hpp"

#include <fmt/core.h>

#include <utility>

namespace hibana::cli {

void Stopwatch::begin(Phase phase) {
  const Clock::time_point now = Clock::now();
  const std::chrono::duration<double> elapsed = now - std::exchange(since_, now);
  seconds_[std::to_underlying(std::exchange(current_, phase))] += elapsed.count();
}

void Stopwatch::reassign(double seconds, Phase to) {
  seconds_[std::to_underlying(current_)] -= seconds;
  seconds_[std::to_underlying(to)] += seconds;
}

std::string Stopwatch::report() {
  begin(current_);
  const auto [read, build, compute, write] = seconds_;
  return fmt::format(R"({{"read": {:.6f}, "build": {:.6f}, "compute": {:.6f}, "write": {:.6f}}})",
                     read, build, compute, write);
}

}  // namespace hibana::cli
