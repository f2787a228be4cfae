#pragma once

// The vector code of the index, which Highway picks at run time.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace hibana::graph::cch {

/// The weight of no route. Two of them add up without overflow, and only a `min` is ever stored.
template <class Weight>
inline constexpr Weight no_weight = std::numeric_limits<Weight>::max() / 2;

/// `into[i] = min(into[i], from[i] + offset)`
void relax(std::uint32_t* into, const std::uint32_t* from, std::uint32_t offset, std::size_t count);
void relax(std::uint64_t* into, const std::uint64_t* from, std::uint64_t offset, std::size_t count);

/// How many sources one sweep serves.
template <class Weight>
inline constexpr std::size_t sweep_lanes = 128 / sizeof(Weight);

/// A node that a sweep visits.
struct Stop {
  std::uint32_t node;
  std::uint32_t size;
  std::uint32_t depth;
  std::uint32_t end;  ///< Of its shortcuts, which start where those of the stop before it end.
  std::uint32_t is_target;
};

/// One pass down the tree. A row has a weight for each lane.
template <class Weight>
struct Sweep {
  std::span<const Stop> stops;  ///< In preorder, with all the ancestors of each.
  const std::uint32_t* depths;  ///< Of each shortcut's head.
  const Weight* weights;
  const Weight* sources;  ///< A row of nodes.
  const Weight* climbs;   ///< By depth, a row of weights up to the sources' ancestors.
  Weight* rows;           ///< Room for a row for each depth.
  Weight* results;        ///< Gets, for each of the first `used` lanes, a weight for each target.
  std::size_t used;
  std::size_t targets;
};

void run_sweep(const Sweep<std::uint32_t>& sweep);
void run_sweep(const Sweep<std::uint64_t>& sweep);

}  // namespace hibana::graph::cch
