// Inertial flow without coordinates: hop counts from far-apart nodes stand in for them. The nodes
// at the two ends of an axis are sources and sinks, and a maximum flow finds the narrowest place.

#include "index/separator.hpp"

#include <algorithm>
#include <numeric>

namespace hibana::graph::cch {
namespace {

/// The sources and the sinks are each this share of the nodes, which bounds the imbalance.
constexpr double terminal_share = 0.3;

struct Hops {
  Axis counts;
  NodeId farthest;
};

Hops hops_from(const Topology& graph, NodeId origin) {
  Axis counts(graph.size(), -1);
  std::vector<NodeId> queue(graph.size());
  counts[queue[0] = origin] = 0;
  for (std::size_t next = 0, end = 1; end < queue.size(); ++next) {
    for (const NodeId other : graph[queue[next]]) {
      if (counts[other] < 0) counts[queue[end++] = other] = counts[queue[next]] + 1;
    }
  }
  return {std::move(counts), queue.back()};
}

Axis combine(const Axis& one, const Axis& other, auto operation) {
  Axis result(one.size());
  std::ranges::transform(one, other, result.begin(), operation);
  return result;
}

std::vector<NodeId> sort_along(const Axis& axis) {
  const auto [low, high] = std::ranges::minmax(axis);
  std::vector<NodeId> places(high - low + 2);
  for (const std::int32_t value : axis) ++places[value - low + 1];
  std::inclusive_scan(places.begin(), places.end(), places.begin());
  std::vector<NodeId> order(axis.size());
  for (NodeId node = 0; node < axis.size(); ++node) order[places[axis[node] - low]++] = node;
  return order;
}

/// Node-disjoint paths from sources to sinks, as a matching of each node's entrance to the exit
/// that feeds it, which is its own while no path uses it. Nodes are numbered along the axis.
class Paths {
 public:
  Paths(const Topology& graph, const std::vector<NodeId>& order)
      : sources_(std::max<NodeId>(1, static_cast<NodeId>(graph.size() * terminal_share))),
        first_sink_(graph.size() - sources_),
        ranges_(first_sink_),
        entrances_(graph.size()),
        started_(sources_) {
    std::vector<NodeId> ranks(order.size());
    for (NodeId rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
    std::uint32_t total = 0;
    for (NodeId rank = 0; rank < first_sink_; ++rank) {
      ranges_[rank] = {total, total};
      total += graph[order[rank]].size() + 1;
    }
    // Filling from the sinks back makes every search try the most promising step first.
    steps_.resize(total);
    for (NodeId rank = graph.size(); rank-- > sources_;) {
      const auto offer = [&](NodeId from) {
        if (from < first_sink_) steps_[ranges_[from].end++] = rank;
      };
      for (const NodeId other : graph[order[rank]]) offer(ranks[other]);
      offer(rank);
      entrances_[rank].feeder = rank < first_sink_ ? rank : no_node;
    }
  }

  /// Tries each free source, entering no node twice (Pothen and Fan). Returns the paths gained.
  std::uint32_t augment() {
    ++phase_;
    std::uint32_t gained = 0;
    for (NodeId source = 0; source < sources_; ++source) {
      if (started_[source] == 0 && search(source)) gained += started_[source] = 1;
    }
    return gained;
  }

  /// Once `augment` gains nothing: the nodes at which its searches were stopped.
  [[nodiscard]] Separator cut(const std::vector<NodeId>& order) const {
    std::vector<std::uint8_t> left(order.size());
    for (NodeId source = 0; source < sources_; ++source) left[source] = started_[source] == 0;
    for (const Entrance& entrance : entrances_) {
      if (entrance.phase == phase_) left[entrance.feeder] = 1;
    }
    Separator separator;
    NodeId near = 0;
    for (NodeId rank = 0; rank < order.size(); ++rank) {
      near += left[rank];
      if (left[rank] == 0 && (rank < sources_ || entrances_[rank].phase == phase_)) {
        separator.nodes.push_back(order[rank]);
      }
    }
    separator.lesser_side = std::min<NodeId>(near, order.size() - near - separator.nodes.size());
    return separator;
  }

 private:
  struct Range {
    std::uint32_t next;
    std::uint32_t end;
  };
  struct Entrance {
    NodeId feeder = no_node;
    std::uint32_t phase = 0;  // In which it was last entered.
  };

  bool search(NodeId source) {
    trail_.assign(1, ranges_[source]);
    while (!trail_.empty()) {
      Range& range = trail_.back();
      while (range.next < range.end && entrances_[steps_[range.next]].phase == phase_) ++range.next;
      if (range.next == range.end) {
        trail_.pop_back();
        continue;
      }
      Entrance& entrance = entrances_[steps_[range.next]];
      entrance.phase = phase_;
      if (entrance.feeder == no_node) break;
      trail_.push_back(ranges_[entrance.feeder]);
    }
    for (const Range& range : trail_) std::swap(source, entrances_[steps_[range.next]].feeder);
    return !trail_.empty();
  }

  NodeId sources_;
  NodeId first_sink_;
  std::vector<Range> ranges_;  // Of each exit's steps.
  std::vector<NodeId> steps_;
  std::vector<Entrance> entrances_;
  std::vector<std::uint8_t> started_;
  std::vector<Range> trail_;
  std::uint32_t phase_ = 0;
};

}  // namespace

std::vector<Axis> find_axes(const Topology& graph, int count) {
  const Hops west = hops_from(graph, graph.size() - 1);
  const Hops east = hops_from(graph, west.farthest);
  std::vector<Axis> axes;
  axes.push_back(combine(west.counts, east.counts, std::minus{}));
  if (count == 1) return axes;
  const Axis aside = combine(west.counts, east.counts, std::ranges::min);
  const Hops north = hops_from(graph, std::ranges::max_element(aside) - aside.begin());
  axes.push_back(combine(north.counts, hops_from(graph, north.farthest).counts, std::minus{}));
  if (count == 2) return axes;
  axes.push_back(combine(axes[0], axes[1], std::plus{}));
  axes.push_back(combine(axes[0], axes[1], std::minus{}));
  return axes;
}

std::optional<Separator> separate(const Topology& graph, const Axis& axis, std::uint32_t most) {
  const std::vector<NodeId> order = sort_along(axis);
  Paths paths(graph, order);
  for (std::uint32_t total = 0; const std::uint32_t gained = paths.augment();) {
    if ((total += gained) > most) return std::nullopt;
  }
  return paths.cut(order);
}

}  // namespace hibana::graph::cch
