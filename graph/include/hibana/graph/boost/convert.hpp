#pragma once

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/range/iterator_range.hpp>
#include <type_traits>
#include <utility>
#include <vector>

#include "hibana/graph/local_graph.hpp"

namespace hibana::graph {
namespace detail {

template <class Properties, class Tag>
concept HasProperty = boost::lookup_one_property<Properties, Tag>::found;

template <class G>
concept WeightedEdges =
    HasProperty<typename boost::edge_property_type<G>::type, boost::edge_weight_t>;
template <class G>
concept NamedVertices =
    HasProperty<typename boost::vertex_property_type<G>::type, boost::vertex_name_t>;
template <class G>
concept BundledEdges =
    !std::is_same_v<typename boost::edge_bundle_type<G>::type, boost::no_property>;
template <class G>
concept BundledVertices =
    !std::is_same_v<typename boost::vertex_bundle_type<G>::type, boost::no_property>;

}  // namespace detail

/// Any Boost graph that lists its vertices and edges. The functions take its descriptors, run in
/// this process and may capture. Ids must differ. An edge's `LinkId` is its position in `edges(g)`.
template <class G>
[[nodiscard]] auto from_boost(Context& context, const G& g, auto id_of, auto vertex_value,
                              auto edge_value, int partitions = 0) {
  using V = std::remove_cvref_t<decltype(vertex_value(*vertices(g).first))>;
  using E = std::remove_cvref_t<decltype(edge_value(*edges(g).first))>;
  std::vector<std::pair<Id, V>> points;
  for (const auto v : boost::make_iterator_range(vertices(g)))
    points.emplace_back(id_of(v), vertex_value(v));
  std::vector<Edge<E>> rows;
  for (const auto e : boost::make_iterator_range(edges(g)))
    rows.push_back({id_of(source(e, g)), id_of(target(e, g)), edge_value(e)});
  const bool directed = boost::is_directed_graph<G>::value;
  return Graph<V, E>::from_datasets(
      context.parallelize(std::move(points), partitions),
      context.parallelize(std::move(rows), partitions),
      {directed ? Direction::directed : Direction::undirected, partitions});
}

/// The same, with each `vertex_index` as the id and the bundles as the values. Edges with no bundle
/// give their `edge_weight`, if they have one.
template <class G>
[[nodiscard]] auto from_boost(Context& context, const G& g, int partitions = 0) {
  const auto vertex_value = [&]([[maybe_unused]] auto v) {
    if constexpr (detail::BundledVertices<G>) {
      return g[v];
    } else {
      return None();
    }
  };
  const auto edge_value = [&]([[maybe_unused]] auto e) {
    if constexpr (detail::BundledEdges<G>) {
      return g[e];
    } else if constexpr (detail::WeightedEdges<G>) {
      return get(boost::edge_weight, g, e);
    } else {
      return None();
    }
  };
  const auto index = [&](auto v) { return get(boost::vertex_index, g, v); };
  return from_boost(context, g, index, vertex_value, edge_value, partitions);
}

/// A mutable Boost graph such as an `adjacency_list`, with vertices in the order of `VertexId`s and
/// the edges that a `LocalGraph` of its direction has. Values go where `from_boost` finds them, and
/// ids into `vertex_name` if there is one.
template <class G, class V, class E>
[[nodiscard]] G to_boost(const Graph<V, E>& graph) {
  constexpr bool directed = boost::is_directed_graph<G>::value;
  const LocalGraph<V, E, directed ? Direction::directed : Direction::undirected> whole(graph);
  G g;
  std::vector<typename boost::graph_traits<G>::vertex_descriptor> added;
  for (VertexId v = 0; v < whole.vertex_count(); ++v) {
    added.push_back(add_vertex(g));
    if constexpr (detail::BundledVertices<G>) g[added[v]] = whole[v];
    if constexpr (detail::NamedVertices<G>)
      put(boost::vertex_name, g, added[v], whole.ids()[v].str());
  }
  for (const LocalEdge edge : whole.edges()) {
    [[maybe_unused]] const auto [e, is_new] = add_edge(added[edge.from], added[edge.to], g);
    if (!is_new) continue;  // A graph without parallel edges keeps the first.
    if constexpr (detail::BundledEdges<G>) {
      g[e] = whole[edge];
    } else if constexpr (detail::WeightedEdges<G> && std::is_same_v<E, None>) {
      put(boost::edge_weight, g, e, 1);
    } else if constexpr (detail::WeightedEdges<G>) {
      put(boost::edge_weight, g, e, whole[edge]);
    }
  }
  return g;
}

}  // namespace hibana::graph
