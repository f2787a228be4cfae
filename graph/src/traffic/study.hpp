#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hibana/graph/traffic/loads.hpp"
#include "traffic/flow.hpp"

namespace hibana::graph::traffic {

/// The demands that end at one vertex and start at another.
struct Destination {
  VertexId vertex;
  std::vector<std::size_t> demands;
};

/// A network and its demands, as tasks receive them.
struct Study {
  Atlas atlas;
  std::vector<Demand> demands;
  std::vector<Destination> destinations;
  FlowUnit unit;
  /// What a link adds to a route's hops. Hops only order the ends of links that cost 0, so without
  /// such links this is 0, and a failure that changes no cost cuts nothing off.
  std::uint32_t hop = 0;

  /// Throws `InputError` for a negative cost or a demand that does not fit the atlas.
  [[nodiscard]] static Study of(const Atlas& atlas, std::span<const Demand> demands);

  /// Not rounded. NaN if the arc has no capacity.
  [[nodiscard]] double utilization(ArcId arc, Flow load) const;
  [[nodiscard]] ArcLoad result(ArcId arc, Flow load) const;
};

/// A task's share of some work: every `count`-th item from `index` on. Neighbours tend to be
/// equally hard, so this balances better than ranges.
struct Part {
  std::size_t index;
  std::size_t count;
};

}  // namespace hibana::graph::traffic
