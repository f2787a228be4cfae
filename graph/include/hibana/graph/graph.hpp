#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "hibana/graph/build.hpp"
#include "hibana/graph/by_id.hpp"
#include "hibana/graph/operators/joining.hpp"
#include "hibana/graph/operators/listing.hpp"
#include "hibana/graph/operators/mapping.hpp"
#include "hibana/graph/operators/messaging.hpp"
#include "hibana/graph/operators/neighbours.hpp"
#include "hibana/graph/operators/reshaping.hpp"
#include "hibana/graph/operators/storing.hpp"
#include "hibana/loop.hpp"

namespace hibana::graph {

struct GraphOptions {
  Direction direction = Direction::directed;
  int partitions = 0;  ///< 0 is the context's default.
};

namespace detail {

template <class E>
Links<E> gather_links(const Input<Edge<E>>& edges) {
  Links<E> links;
  edges.for_each([&](const Edge<E>& edge) {
    const std::uint32_t from = links.ids.encode(edge.from);
    links.add(from, links.ids.encode(edge.to), edge.value);
  });
  return links;
}

template <class E>
Rounds<SharedShard<E>> build_from_edges(Peer& peer, const Input<Edge<E>>& edges,
                                        Direction direction) {
  Links<E> links = gather_links(edges);
  co_return co_await build_shard(peer, links, direction);
}

using operators::Built;

template <class V, class E>
Rounds<Built<V, E>> build_with_values(Peer& peer, const Input<std::pair<Id, V>>& vertices,
                                      const Input<Edge<E>>& edges, Direction direction) {
  Links<E> links = gather_links(edges);
  Array<V> given;
  vertices.for_each([&](const std::pair<Id, V>& vertex) {
    links.vertices.push_back(links.ids.encode(vertex.first));
    given.push_back(vertex.second);
  });
  auto shard = co_await build_shard(peer, links, direction);
  auto ordered = co_await send_to_names(
      peer, shard->topology.names, given.size(), [&](std::size_t i) { return links.vertices[i]; },
      [&](std::size_t i) -> V { return std::move(given[i]); }, V{});
  auto values = co_await in_local_order(peer, shard->topology, std::move(ordered));
  co_return Built<V, E>(std::move(shard), std::move(values));
}

template <class E>
Rounds<SharedShard<E>> build_undirected(Peer& peer, const Input<SharedShard<E>>& input) {
  const SharedShard<E> shard = *input.single();
  auto rows = rows_of(*shard, [&](LocalId v) { return shard->topology.vertices[v].id; });
  co_return co_await build_ranked(peer, std::move(rows), shard->topology.names,
                                  Direction::undirected);
}

[[noreturn]] inline void refuse_unknown(const Id& id) {
  throw InputError("the graph has no vertex \"" + id.str() + "\"");
}

}  // namespace detail

/// A partitioned graph with a `V` on each vertex and an `E` on each edge. Like a dataset it is a
/// cheap, lazy, immutable handle; once built it stays on the executors, shared by every graph that
/// is derived from it. Parallel links and loops are kept. Each base is a family of operators, in
/// `hibana/graph/operators/`.
///
/// A function given to an operator captures nothing, as for a dataset, and must depend on its
/// arguments alone: it may be called for each direction of a cable.
template <class V, class E>
class Graph : public operators::Listing<V, E>,
              public operators::Mapping<V, E>,
              public operators::Joining<V, E>,
              public operators::Reshaping<V, E>,
              public operators::Neighbours<V, E>,
              public operators::Messaging<V, E>,
              public operators::Storing<V, E> {
 public:
  /// The vertices are the edges' ends, each with the value `V{}`.
  static Graph from_edges(const Dataset<Edge<E>>& edges, GraphOptions options = {}) {
    return Graph(resident_loop(edges.context(), options.partitions, fn<detail::build_from_edges<E>>,
                               edges, options.direction)
                     .set_name("graph building"));
  }

  /// A vertex that only edges name gets `V{}`, and one that is listed twice keeps its last value.
  static Graph from_datasets(const Dataset<std::pair<Id, V>>& vertices,
                             const Dataset<Edge<E>>& edges, GraphOptions options = {}) {
    return operators::unpack(resident_loop(edges.context(), options.partitions,
                                           fn<detail::build_with_values<V, E>>, vertices, edges,
                                           options.direction)
                                 .set_name("graph building"));
  }

  /// From one shard a partition and, for each, the values of its vertices by local id.
  Graph(Dataset<SharedShard<E>> shards, Dataset<Array<V>> values)
      : shards_(std::move(shards)), values_(std::move(values)) {}
  explicit Graph(const Dataset<SharedShard<E>>& shards)
      : Graph(shards, shards.map([](const SharedShard<E>& shard) {
          const LocalId owned = shard->topology.owned;
          return std::is_empty_v<V> ? Array<V>(owned) : Array<V>(owned, V{});
        })) {}

  [[nodiscard]] Context& context() const { return shards_.context(); }
  [[nodiscard]] int partitions() const { return shards_.partitions(); }
  [[nodiscard]] const Dataset<SharedShard<E>>& shards() const { return shards_; }
  [[nodiscard]] const Dataset<Array<V>>& values() const { return values_; }

  /// The same vertices and links, with each link as a cable. Builds this graph to see if it is one.
  [[nodiscard]] Graph<None, E> undirected() const {
    if (summary().direction == Direction::undirected) return Graph<None, E>(shards_);
    return Graph<None, E>(
        resident_loop(context(), partitions(), fn<detail::build_undirected<E>>, shards_)
            .set_name("undirected"));
  }

  // Actions

  /// Builds the graph and computes its values now, and not when they are first needed.
  const Graph& compute() const {  // NOLINT(modernize-use-nodiscard): `graph.compute();` is whole.
    (void)values_.count();
    return *this;
  }

  [[nodiscard]] GraphSummary summary() const {
    return shards_.map([](const SharedShard<E>& shard) { return shard->topology.summary; })
        .collect()
        .front();
  }

  [[nodiscard]] std::optional<VertexId> find(const Id& id) const {
    const auto look = [](const SharedShard<E>& shard, const Id& wanted) {
      return shard->topology.names.find(wanted.view());
    };
    for (const auto found : shards_.map(look, id).collect()) {
      if (found) return found;
    }
    return std::nullopt;
  }

  /// As `find`, but an unknown id is an `InputError`.
  [[nodiscard]] VertexId require(const Id& id) const {
    if (const auto found = find(id)) return *found;
    detail::refuse_unknown(id);
  }

  /// The ids behind `vertices`, in the same order. One that is not in the graph gives empty text.
  [[nodiscard]] std::vector<Id> names(const std::vector<VertexId>& vertices) const {
    const auto own = [](const SharedShard<E>& shard, const std::vector<VertexId>& wanted) {
      const IdDirectory& names = shard->topology.names;
      std::vector<std::pair<std::size_t, Id>> known;
      for (const auto [i, vertex] : std::views::enumerate(wanted)) {
        if (vertex >= names.first_rank() && vertex < names.end_rank())
          known.emplace_back(i, names.name(vertex));
      }
      return known;
    };
    std::vector<Id> ids(vertices.size());
    for (auto& [i, id] : shards_.flat_map(own, vertices).collect()) ids[i] = std::move(id);
    return ids;
  }

 private:
  Dataset<SharedShard<E>> shards_;
  Dataset<Array<V>> values_;
};

}  // namespace hibana::graph
