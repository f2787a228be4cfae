#include "traffic/flow.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "hibana/errors.hpp"

namespace hibana::graph::traffic {

double rounded(double value) {
  if (!std::isfinite(value)) return value;
  std::array<char, 32> text{};
  const auto written =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, 14);
  std::from_chars(text.begin(), written.ptr, value);
  return value;
}

FlowUnit FlowUnit::of(std::span<const Demand> demands) {
  double total = 0;
  for (const Demand& demand : demands) {
    if (!(demand.volume >= 0)) throw InputError("a demand's volume must be a number from 0 up");
    total += demand.volume;
  }
  if (!std::isfinite(total)) throw InputError("the volumes of the demands add up to over 1e308");
  return {std::ldexp(1.0, std::ilogb(std::max(total, 1e-250)) - 120)};
}

// Rounded up, so that no demand is too small to count as unrouted.
Flow FlowUnit::flow(double volume) const { return static_cast<Flow>(std::ceil(volume / size)); }

}  // namespace hibana::graph::traffic
