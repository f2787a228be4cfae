#pragma once

// Sums of edge weights that are exact, so that ties are real and the order of work cannot matter.

#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "hibana/graph/edge.hpp"

namespace hibana::graph {

/// A sum of doubles in twice their precision. It is exact while it spans at most 106 bits: for
/// instance, while the largest sum is under 10^15 times the smallest weight.
struct RealCost {
  double rounded;
  double remainder;

  auto operator<=>(const RealCost&) const = default;
};

/// What the weights `E` add up to. Edges without values cost 1.
template <class E>
using CostOf = std::conditional_t<std::is_floating_point_v<E>, RealCost, std::uint64_t>;

/// The cost of no route. It is never the result of a sum.
template <class Cost>
inline constexpr Cost infinite_cost = std::numeric_limits<Cost>::max();
template <>
inline constexpr RealCost infinite_cost<RealCost>{std::numeric_limits<double>::infinity(), 0};

/// Where a sum stops if it would pass its type's range. `shortest_paths` never returns it.
template <class Cost>
inline constexpr Cost overflowed_cost = std::numeric_limits<Cost>::max() - 1;
template <>
inline constexpr RealCost overflowed_cost<RealCost>{std::numeric_limits<double>::max(), 0};

constexpr std::uint64_t add_cost(std::uint64_t cost, None /*weight*/) { return cost + 1; }

template <std::integral Weight>
constexpr std::uint64_t add_cost(std::uint64_t cost, Weight weight) {
  const auto more = static_cast<std::uint64_t>(weight);
  // A route has fewer than 2^32 links, so 32-bit weights cannot overflow.
  if (sizeof(Weight) > 4 && more >= overflowed_cost<std::uint64_t> - cost) {
    return overflowed_cost<std::uint64_t>;
  }
  return cost + more;
}

/// Knuth's two-sum recovers what rounding the addition lost.
constexpr RealCost add_cost(RealCost cost, double weight) {
  const double sum = cost.rounded + weight;
  const double taken = sum - cost.rounded;
  const double lost = (cost.rounded - (sum - taken)) + (weight - taken) + cost.remainder;
  const double rounded = sum + lost;
  if (!(rounded < overflowed_cost<RealCost>.rounded)) return overflowed_cost<RealCost>;
  return {.rounded = rounded, .remainder = lost - (rounded - sum)};
}

/// The cost as a plain number.
constexpr std::uint64_t plain(std::uint64_t cost) { return cost; }
constexpr double plain(RealCost cost) { return cost.rounded; }

}  // namespace hibana::graph
