#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "hibana/graph/traffic/loads.hpp"

namespace hibana::graph {

struct SweepOptions {
  bool links = true;      ///< Each cable, in both directions.
  bool vertices = false;  ///< Each vertex. The demands that start or end there are unrouted.
  bool groups = false;    ///< Each shared-risk group.
  int depth = 1;          ///< 2 also fails every pair of these, whatever their kinds.
};

/// A sweep past either limit is an `InputError`. The second is on destinations times vertices, of
/// which each takes about 40 bytes in every process.
inline constexpr std::uint64_t most_failures = 20'000'000;
inline constexpr std::uint64_t most_sweep_entries = 50'000'000;

/// A cable, vertex or group that can fail.
struct Risk {
  /// It starts with `link:`, `vertex:` or `group:` if a risk of another kind has the same name.
  std::string name;
  std::vector<ArcId> arcs;  ///< The open arcs that it takes down.
};

inline constexpr std::uint32_t no_risk = std::numeric_limits<std::uint32_t>::max();
inline constexpr std::uint32_t no_failure = std::numeric_limits<std::uint32_t>::max();

struct Failure {
  std::uint32_t first;             ///< A position in `Sweep::risks`.
  std::uint32_t second = no_risk;  ///< Another, for a pair.
  double max_utilization = 0;      ///< NaN if no link has a capacity.
  double unrouted = 0;             ///< With what has no route even when nothing fails.
};

/// The most that an arc carries, with or without a failure.
struct WorstLoad {
  double load;
  double utilization;
  /// The first of `Sweep::failures` that causes it, or `no_failure` if none raises the load.
  std::uint32_t failure;
};

struct Sweep {
  Loads normal;                   ///< With nothing failed.
  std::vector<Risk> risks;        ///< Cables, vertices, then groups; none that is closed already.
  std::vector<Failure> failures;  ///< Each risk, then each pair.
  std::vector<WorstLoad> worst;   ///< By `ArcId`.

  /// `north`, or `north + river` for a pair.
  [[nodiscard]] std::string name(const Failure& failure) const;
};

/// Reroutes the demands under every failure, with the failures shared among the executors. The
/// results are those of `route_demands` with each failure closed, but only the routes that a
/// failure cuts off are found again.
[[nodiscard]] Sweep sweep_failures(Context& context, const Atlas& atlas,
                                   std::span<const Demand> demands,
                                   const SweepOptions& options = {});

}  // namespace hibana::graph
