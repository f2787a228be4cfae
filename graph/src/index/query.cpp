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
    return index_.metric.cost(meet(up_.data(), down_.data(), shared), start, end);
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
    onward_[queue_.emplace_back(end, total).first] = 0;
    for (std::size_t next = 0; onward_[start] == no_arc; ++next) {
      if (next == queue_.size()) throw InputError(atlas.source + ": the index is damaged");
      const auto [vertex, so_far] = queue_[next];
      for (const Step& step : atlas.in[vertex]) {
        if (onward_[step.vertex] != no_arc || cost_to(step.vertex) != so_far - step.cost) continue;
        onward_[step.vertex] = step.arc;
        queue_.emplace_back(step.vertex, so_far - step.cost);
      }
    }
    Trail trail{.cost = total};
    for (VertexId at = start; at != end; at = atlas.arcs[onward_[at]].to) {
      trail.arcs.push_back(onward_[at]);
    }
    return to_route(atlas, start, trail);
  }

 private:
  static constexpr W unknown = std::numeric_limits<W>::max();

  /// Forgets the last route, and makes `weight_to` measure from here.
  void leave(VertexId start) {
    known_.resize(hierarchy_.nodes.size(), unknown);
    onward_.resize(index_.atlas.vertex_count(), no_arc);
    for (const NodeId node : measured_) known_[node] = unknown;
    for (const auto& [vertex, cost] : queue_) onward_[vertex] = no_arc;
    measured_.clear();
    queue_.clear();
    origin_ = hierarchy_.departures[start];
    climb(hierarchy_, weights_, Way::up, origin_, hierarchy_.summary.height, up_.data());
  }

  W weight_to(NodeId target) {
    if (known_[target] == unknown) {
      measured_.push_back(target);
      known_[target] = measure(target);
    }
    return known_[target];
  }

  W measure(NodeId target) {
    const Node& node = hierarchy_.nodes[target];
    if (weights_.has_label(node)) {
      return meet(up_.data(), weights_.label(Way::down, node),
                  hierarchy_.shared_depths(origin_, target));
    }
    const W* shortcuts = weights_.shortcuts(Way::down).data();
    W best = origin_ - target < node.size ? up_[node.depth] : no_weight<W>;
    for (std::uint32_t arc = node.first; arc < node.end; ++arc) {
      if (shortcuts[arc] < best) {
        best = std::min<W>(best, weight_to(hierarchy_.heads[arc]) + shortcuts[arc]);
      }
    }
    return best;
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
  std::vector<ArcId> onward_;  // For each vertex in the queue, its arc towards the end.
  std::vector<std::pair<VertexId, Cost>> queue_;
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
