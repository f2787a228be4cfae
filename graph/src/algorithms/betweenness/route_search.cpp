// The loops write each candidate and then count it or not, since a branch would be a coin toss.

#include "algorithms/betweenness/route_search.hpp"

#include <algorithm>
#include <bit>

namespace hibana::graph::detail {

void RouteSearch::Queue::start(VertexId source) {
  last_ = 0;
  push({0, source});
}

inline void RouteSearch::Queue::push(Entry entry) {
  const int bucket = std::bit_width(static_cast<std::uint64_t>(entry.cost ^ last_));
  buckets_[bucket].push_back(entry);
  occupied_ |= std::uint64_t{1} << bucket;
}

inline RouteSearch::Queue::Entry RouteSearch::Queue::pop() {
  const int lowest = std::countr_zero(occupied_);
  std::vector<Entry>& bucket = buckets_[lowest];
  if (lowest > 0 && bucket.size() > 1) {
    last_ = std::ranges::min(bucket, {}, &Entry::cost).cost;
    occupied_ &= occupied_ - 1;
    for (const Entry& entry : bucket) push(entry);
    bucket.clear();
    return pop();
  }
  const Entry entry = bucket.back();
  bucket.pop_back();
  occupied_ &= occupied_ - (bucket.empty() ? 1 : 0);
  last_ = entry.cost;
  return entry;
}

RouteSearch::RouteSearch(const RouteMap& map)
    : map_(map), reached_(std::size_t{map.size()} + 1), hops_(map.targets.size() + 1) {
  if (map.costs.empty()) {
    unseen_.assign(map.size(), 1);
  } else {
    costs_.assign(map.size(), unreachable);
  }
}

RouteDag RouteSearch::run(VertexId source) {
  return map_.costs.empty() ? by_hops(source) : by_costs(source);
}

RouteDag RouteSearch::by_hops(VertexId source) {
  const std::uint32_t* const starts = map_.starts.data();
  const VertexId* const targets = map_.targets.data();
  std::uint8_t* const unseen = unseen_.data();
  VertexId* reached = reached_.data();
  Hop* hop = hops_.data();
  *reached++ = source;
  unseen[source] = 0;
  for (const VertexId* next = reached_.data(); next != reached;) {
    const Hop* const level = hop;
    for (; next != reached; ++next) {
      const VertexId v = *next;
      if (map_.zones[v] != 0 && v != source) continue;
      for (std::uint32_t step = starts[v], end = starts[v + 1]; step != end; ++step) {
        *hop = {v, step};
        hop += unseen[targets[step]];
      }
    }
    for (const Hop taken : std::span<const Hop>(level, hop)) {
      const VertexId to = targets[taken.step];
      *reached = to;
      reached += std::exchange(unseen[to], 0);
    }
  }
  const RouteDag dag{{reached_.data(), reached}, {hops_.data(), hop}};
  for (const VertexId v : dag.reached) unseen[v] = 1;
  return dag;
}

RouteDag RouteSearch::by_costs(VertexId source) {
  const std::uint32_t* const starts = map_.starts.data();
  const VertexId* const targets = map_.targets.data();
  const Cost* const lengths = map_.costs.data();
  Cost* const costs = costs_.data();
  VertexId* reached = reached_.data();
  Hop* hop = hops_.data();
  costs[source] = 0;
  for (queue_.start(source); !queue_.empty();) {
    const auto [cost, v] = queue_.pop();
    if (cost != costs[v]) continue;
    *reached++ = v;
    if (map_.zones[v] != 0 && v != source) continue;
    const Hop* const offers = hop;
    for (std::uint32_t step = starts[v], end = starts[v + 1]; step != end; ++step) {
      *hop = {v, step};
      hop += cost + lengths[step] <= costs[targets[step]] ? 1 : 0;
    }
    for (const Hop offer : std::span<const Hop>(offers, hop)) {
      const Queue::Entry entry{cost + lengths[offer.step], targets[offer.step]};
      if (entry.cost >= costs[entry.vertex]) continue;
      costs[entry.vertex] = entry.cost;
      queue_.push(entry);
    }
  }
  Hop* kept = hops_.data();
  for (const Hop offer : std::span(hops_.data(), hop)) {
    *kept = offer;
    kept += costs[offer.from] + lengths[offer.step] == costs[targets[offer.step]] ? 1 : 0;
  }
  const RouteDag dag{{reached_.data(), reached}, {hops_.data(), kept}};
  for (const VertexId v : dag.reached) costs[v] = unreachable;
  return dag;
}

}  // namespace hibana::graph::detail
