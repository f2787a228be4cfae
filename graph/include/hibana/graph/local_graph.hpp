#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "hibana/graph/edge_lists.hpp"
#include "hibana/graph/graph.hpp"

// A namespace of its own, because `boost/concepts.hpp` adds functions with very common names.
namespace hibana::graph::local {

template <class E>
Rounds<std::pair<Array<operators::EdgeEnds>, Array<E>>> ranked_links(
    Peer& peer, const Input<SharedShard<E>>& shards) {
  const SharedShard<E> shard = *shards.single();
  auto ordered = co_await operators::order_links(peer, operators::Wiring(*shard));
  auto values = co_await operators::carry<E>(
      peer, ordered.second, [&](std::uint32_t edge) { return shard->arcs[edge].value; });
  co_return std::pair(std::move(ordered.first), std::move(values));
}

/// A whole graph in this process, whose vertices are its `VertexId`s. With `boost.hpp` it is a
/// graph for Boost's algorithms. A directed one has two edges for a cable that is no loop; an
/// undirected one has an edge for each link, whatever its direction.
template <class V = None, class E = None, Direction Kind = Direction::directed>
class LocalGraph {
 public:
  /// Runs the jobs that collect it.
  explicit LocalGraph(const Graph<V, E>& graph) {
    for (auto& [id, value] : graph.vertices().collect()) {
      ids_.push_back(std::move(id));
      vertex_values_.push_back(std::move(value));
    }
    const GraphSummary summary = graph.summary();
    const bool split = Kind == Direction::directed && summary.direction == Direction::undirected;
    if (split && summary.edges >= no_link)
      throw InputError("the graph has too many edges to be a directed local graph");
    const std::size_t count = split ? summary.edges : summary.links;
    edges_.reserve(count);
    links_.reserve(count);
    edge_values_.reserve(count);
    for (const auto& [ends, values] : operators::over_shards<ranked_links<E>>(graph).collect()) {
      for (std::size_t i = 0; i < ends.size(); ++i) {
        const auto [from, to, link] = ends[i];
        add(from, to, link, values[i]);
        if (split && from != to) add(to, from, link, values[i]);
      }
    }
    out_ = EdgeLists(vertex_count(), edges_, &LocalEdge::from, Kind == Direction::undirected);
    in_ = EdgeLists(vertex_count(), edges_, &LocalEdge::to, Kind == Direction::undirected);
  }

  [[nodiscard]] VertexId vertex_count() const { return static_cast<VertexId>(ids_.size()); }
  [[nodiscard]] std::span<const LocalEdge> edges() const { return edges_; }
  [[nodiscard]] std::span<const LocalEdge> out(VertexId v) const { return out_[v]; }
  [[nodiscard]] std::span<const LocalEdge> in(VertexId v) const { return in_[v]; }

  [[nodiscard]] const std::vector<Id>& ids() const { return ids_; }
  [[nodiscard]] LinkId link(LocalEdge edge) const { return links_[edge.index]; }
  /// An unknown id is an `InputError`.
  [[nodiscard]] VertexId require(const Id& id) const {
    const auto found = std::ranges::lower_bound(ids_, id);
    if (found == ids_.end() || *found != id) detail::refuse_unknown(id);
    return static_cast<VertexId>(found - ids_.begin());
  }

  [[nodiscard]] const std::vector<V>& vertex_values() const { return vertex_values_; }
  [[nodiscard]] const std::vector<E>& edge_values() const { return edge_values_; }
  [[nodiscard]] decltype(auto) operator[](VertexId v) const { return vertex_values_[v]; }
  [[nodiscard]] decltype(auto) operator[](LocalEdge edge) const { return edge_values_[edge.index]; }

 private:
  void add(VertexId from, VertexId to, LinkId link, const E& value) {
    edges_.push_back({from, to, static_cast<std::uint32_t>(edges_.size())});
    links_.push_back(link);
    edge_values_.push_back(value);
  }

  std::vector<Id> ids_;
  std::vector<V> vertex_values_;
  Array<LocalEdge> edges_;
  Array<LinkId> links_;
  std::vector<E> edge_values_;
  EdgeLists out_;
  EdgeLists in_;
};

}  // namespace hibana::graph::local

namespace hibana::graph {

using local::LocalEdge;
using local::LocalGraph;

}  // namespace hibana::graph
