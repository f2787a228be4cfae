// A cheapest route climbs from its start to an ancestor of both its ends, and then descends.

#include <algorithm>

#include "hibana/errors.hpp"
#include "index/climb.hpp"
#include "routes/guided_search.hpp"

namespace hibana::graph {
namespace cch {
namespace {

template <class W>
class Searcher {
 public:
  Searcher(const IndexData& index, const Weights<W>& weights)
      : index_(index),
        hierarchy_(*index.hierarchy),
        weights_(weights),
        up_(climbing_row<W>(hierarchy_)),
        down_(climbing_row<W>(hierarchy_)) {}

  Cost cost(VertexId start, VertexId end) {
    if (start == end) return index_.cost_of_staying(start);
    const NodeId from = hierarchy_.departures[start];
    const NodeId to = hierarchy_.arrivals[end];
    const std::uint32_t shared = hierarchy_.shared_depths(from, to);
    climb(hierarchy_, weights_, Way::up, from, shared, up_.data());
    climb(hierarchy_, weights_, Way::down, to, shared, down_.data());
    W best = no_weight<W>;
    for (std::uint32_t at = 0; at < shared; ++at) best = std::min<W>(best, up_[at] + down_[at]);
    return index_.metric.cost(best, start, end);
  }

  /// Searches breadth-first from the end over the arcs that lie on cheapest routes. Taking them in
  /// their order makes the first route found the one with the fewest hops and earliest last links.
  std::optional<AtlasRoute> route(VertexId start, VertexId end) {
    const Atlas& atlas = index_.atlas;
    const Cost total = cost(start, end);
    if (total == unreachable) return std::nullopt;
    leave(start);
    const auto cost_to = [&](VertexId vertex) {
      if (vertex == start) return Cost{0};
      if (atlas.zones[vertex] != 0) return unreachable;
      return index_.metric.cost(weight_to(hierarchy_.arrivals[vertex]), start, vertex);
    };
    reach({.vertex = end, .cost = total});
    for (std::uint32_t next = 0; queue_.back().vertex != start; ++next) {
      if (next == queue_.size()) throw InputError(atlas.source + ": the index is damaged");
      const Cost so_far = queue_[next].cost;
      for (const Step& step : atlas.in[queue_[next].vertex]) {
        if (reached_[step.vertex]) continue;
        __builtin_prefetch(atlas.in[step.vertex].data());
        if (cost_to(step.vertex) != so_far - step.cost) continue;
        reach({step.vertex, so_far - step.cost, step.arc, next});
        if (step.vertex == start) break;
      }
    }
    Trail trail{.cost = total};
    for (std::size_t at = queue_.size() - 1; at > 0; at = queue_[at].onward) {
      trail.arcs.push_back(queue_[at].arc);
    }
    return to_route(atlas, start, trail);
  }

 private:
  static constexpr W unknown = std::numeric_limits<W>::max();

  /// A vertex on a cheapest route.
  struct Visit {
    VertexId vertex;
    Cost cost;                 ///< From the start.
    ArcId arc = no_arc;        ///< Towards the end.
    std::uint32_t onward = 0;  ///< The visit that the arc leads to.
  };

  void reach(const Visit& visit) { reached_[queue_.emplace_back(visit).vertex] = true; }

  /// Forgets the last route, and makes `weight_to` measure from here.
  void leave(VertexId start) {
    known_.resize(hierarchy_.nodes.size(), unknown);
    reached_.resize(index_.atlas.vertex_count());
    for (const NodeId node : measured_) known_[node] = unknown;
    for (const Visit& visit : queue_) reached_[visit.vertex] = false;
    measured_.clear();
    queue_.clear();
    origin_ = hierarchy_.departures[start];
    climb(hierarchy_, weights_, Way::up, origin_, hierarchy_.summary.height, up_.data());
  }

  /// Descends from the lowest ancestor that is measured already.
  W weight_to(NodeId target) {
    const std::size_t before = measured_.size();
    for (NodeId id = target; id != no_node && known_[id] == unknown;) {
      id = hierarchy_.nodes[measured_.emplace_back(id)].parent;
    }
    const W* shortcuts = weights_.shortcuts(Way::down).data();
    for (std::size_t at = measured_.size(); at-- > before;) {
      const Node& node = hierarchy_.nodes[measured_[at]];
      W best = origin_ - measured_[at] < node.size ? up_[node.depth] : no_weight<W>;
      for (std::uint32_t arc = node.first; arc < node.end; ++arc) {
        best = std::min<W>(best, known_[hierarchy_.heads[arc]] + shortcuts[arc]);
      }
      known_[measured_[at]] = best;
    }
    return known_[target];
  }

  const IndexData& index_;
  const Hierarchy& hierarchy_;
  const Weights<W>& weights_;
  Array<W> up_;
  Array<W> down_;

  // Only routes need the rest.
  NodeId origin_ = no_node;
  std::vector<W> known_;
  std::vector<NodeId> measured_;
  std::vector<bool> reached_;
  std::vector<Visit> queue_;
};

using AnySearcher = std::variant<Searcher<std::uint32_t>, Searcher<std::uint64_t>>;

}  // namespace
}  // namespace cch

struct IndexQuery::State {
  RouteIndex index;
  cch::AnySearcher searcher;

  auto ask(VertexId start, VertexId end, auto question) {
    index.data().check(std::max(start, end));
    return std::visit(question, searcher);
  }
};

IndexQuery::IndexQuery(RouteIndex index) {
  const cch::IndexData& data = index.data();
  const auto make = [&](const auto& weights) {
    return cch::AnySearcher(cch::Searcher(data, weights));
  };
  state_ = std::make_unique<State>(std::move(index), std::visit(make, data.metric.weights));
}

IndexQuery::IndexQuery(IndexQuery&&) noexcept = default;
IndexQuery& IndexQuery::operator=(IndexQuery&&) noexcept = default;
IndexQuery::~IndexQuery() = default;

Cost IndexQuery::cost(VertexId start, VertexId end) {
  return state_->ask(start, end, [&](auto& searcher) { return searcher.cost(start, end); });
}

std::optional<AtlasRoute> IndexQuery::route(VertexId start, VertexId end) {
  return state_->ask(start, end, [&](auto& searcher) { return searcher.route(start, end); });
}

}  // namespace hibana::graph
