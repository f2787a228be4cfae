#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/betweenness/route_map.hpp"

namespace hibana::graph::detail {

struct Hop {
  VertexId from;
  std::uint32_t step;
};

/// Every cheapest route from one source.
struct RouteDag {
  std::span<const VertexId> reached;  ///< The source first.
  std::span<const Hop> hops;          ///< All into a vertex come before any out of it.
};

/// One search after another in the same memory. Each takes time only for what it reaches.
class RouteSearch {
 public:
  explicit RouteSearch(const RouteMap& map);

  /// The result lasts until the next call.
  RouteDag run(VertexId source);

 private:
  /// A radix heap: an entry's bucket is the highest bit in which it differs from the last taken.
  class Queue {
   public:
    struct Entry {
      Cost cost;
      VertexId vertex;
    };

    void start(VertexId source);
    void push(Entry entry);
    [[nodiscard]] bool empty() const { return occupied_ == 0; }
    Entry pop();

   private:
    std::array<std::vector<Entry>, 64> buckets_;
    std::uint64_t occupied_ = 0;
    Cost last_ = 0;
  };

  RouteDag by_hops(VertexId source);
  RouteDag by_costs(VertexId source);

  const RouteMap& map_;
  Array<VertexId> reached_;
  Array<Hop> hops_;
  Array<std::uint8_t> unseen_;
  Array<Cost> costs_;
  Queue queue_;
};

}  // namespace hibana::graph::detail
