#pragma once

// Makes `LocalGraph` a bidirectional, vertex-list, edge-list, adjacency and property graph.

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <boost/property_map/function_property_map.hpp>
#include <boost/property_map/property_map.hpp>
#include <boost/property_map/transform_value_property_map.hpp>
#include <functional>
#include <type_traits>
#include <utility>

#include "hibana/graph/local_graph.hpp"

namespace hibana::graph::local {

template <class G>
inline constexpr bool is_local = false;
template <class V, class E, Direction Kind>
inline constexpr bool is_local<LocalGraph<V, E, Kind>> = true;
template <class G>
concept Local = is_local<std::remove_const_t<G>>;

template <std::uint32_t LocalEdge::* Field>
struct FieldOf {
  std::uint32_t operator()(const LocalEdge& edge) const { return edge.*Field; }
};

using VertexIterator = boost::counting_iterator<VertexId>;
using AdjacencyIterator = boost::transform_iterator<FieldOf<&LocalEdge::to>, const LocalEdge*>;

inline auto bounds(std::span<const LocalEdge> edges) {
  return std::pair(edges.data(), edges.data() + edges.size());
}

auto vertices(const Local auto& g) {
  return std::pair(VertexIterator(0), VertexIterator(g.vertex_count()));
}
VertexId num_vertices(const Local auto& g) { return g.vertex_count(); }
VertexId vertex(VertexId position, const Local auto& /*g*/) { return position; }
auto edges(const Local auto& g) { return bounds(g.edges()); }
std::size_t num_edges(const Local auto& g) { return g.edges().size(); }
VertexId source(LocalEdge edge, const Local auto& /*g*/) { return edge.from; }
VertexId target(LocalEdge edge, const Local auto& /*g*/) { return edge.to; }
auto out_edges(VertexId v, const Local auto& g) { return bounds(g.out(v)); }
auto in_edges(VertexId v, const Local auto& g) { return bounds(g.in(v)); }
std::size_t out_degree(VertexId v, const Local auto& g) { return g.out(v).size(); }
std::size_t in_degree(VertexId v, const Local auto& g) { return g.in(v).size(); }

template <class V, class E, Direction Kind>
std::size_t degree(VertexId v, const LocalGraph<V, E, Kind>& g) {
  return g.out(v).size() + (Kind == Direction::directed ? g.in(v).size() : 0);
}

auto adjacent_vertices(VertexId v, const Local auto& g) {
  const auto [first, end] = out_edges(v, g);
  return std::pair(AdjacencyIterator(first), AdjacencyIterator(end));
}

std::pair<LocalEdge, bool> edge(VertexId from, VertexId to, const Local auto& g) {
  const auto found = std::ranges::find(g.out(from), to, &LocalEdge::to);
  return found == g.out(from).end() ? std::pair(LocalEdge(), false) : std::pair(*found, true);
}

// Property maps, all read-only

auto get(boost::vertex_index_t /*tag*/, const Local auto& /*g*/) {
  return boost::typed_identity_property_map<VertexId>();
}
auto get(boost::edge_index_t /*tag*/, const Local auto& /*g*/) {
  return boost::make_function_property_map<LocalEdge>(FieldOf<&LocalEdge::index>());
}
auto get(boost::vertex_name_t /*tag*/, const Local auto& g) {
  return boost::make_iterator_property_map(g.ids().begin(), get(boost::vertex_index, g));
}
auto get(boost::vertex_bundle_t /*tag*/, const Local auto& g) {
  return boost::make_iterator_property_map(g.vertex_values().begin(), get(boost::vertex_index, g));
}
auto get(boost::edge_bundle_t /*tag*/, const Local auto& g) {
  return boost::make_iterator_property_map(g.edge_values().begin(), get(boost::edge_index, g));
}

/// The edge values, or 1 where there are none.
template <class V, class E, Direction Kind>
auto get(boost::edge_weight_t /*tag*/, const LocalGraph<V, E, Kind>& g) {
  if constexpr (std::is_same_v<E, None>) {
    return boost::make_static_property_map<LocalEdge>(std::uint32_t{1});
  } else {
    return get(boost::edge_bundle, g);
  }
}

/// A member of `E`, or else of `V`: `get(&Road::length, g)`.
template <class T, class Bundle, class V, class E, Direction Kind>
auto get(T Bundle::* member, const LocalGraph<V, E, Kind>& g) {
  using Tag =
      std::conditional_t<std::is_same_v<Bundle, E>, boost::edge_bundle_t, boost::vertex_bundle_t>;
  return boost::make_transform_value_property_map<const T&>(std::mem_fn(member), get(Tag(), g));
}

auto get(auto tag, const Local auto& g, const auto& key) { return get(tag, g)[key]; }

}  // namespace hibana::graph::local

namespace boost {

template <class V, class E, hibana::graph::Direction Kind>
struct graph_traits<hibana::graph::LocalGraph<V, E, Kind>> {
  // NOLINTNEXTLINE(readability-identifier-naming): the name is Boost's.
  struct traversal_category : bidirectional_graph_tag,
                              adjacency_graph_tag,
                              vertex_list_graph_tag,
                              edge_list_graph_tag {};
  using directed_category = std::conditional_t<Kind == hibana::graph::Direction::directed,
                                               bidirectional_tag, undirected_tag>;
  using edge_parallel_category = allow_parallel_edge_tag;
  using vertex_descriptor = hibana::graph::VertexId;
  using edge_descriptor = hibana::graph::LocalEdge;
  using vertex_iterator = hibana::graph::local::VertexIterator;
  using adjacency_iterator = hibana::graph::local::AdjacencyIterator;
  using edge_iterator = const edge_descriptor*;
  using out_edge_iterator = edge_iterator;
  using in_edge_iterator = edge_iterator;
  using vertices_size_type = vertex_descriptor;
  using edges_size_type = std::size_t;
  using degree_size_type = std::size_t;

  static vertex_descriptor null_vertex() { return hibana::graph::no_vertex; }
};

template <class V, class E, hibana::graph::Direction Kind>
struct graph_traits<const hibana::graph::LocalGraph<V, E, Kind>>
    : graph_traits<hibana::graph::LocalGraph<V, E, Kind>> {};

template <hibana::graph::local::Local G, class Tag>
struct property_map<G, Tag> {
  using type = decltype(hibana::graph::local::get(Tag(), std::declval<const G&>()));
  using const_type = type;
};

// For calls that are written `boost::out_edges(v, g)`.
using hibana::graph::local::adjacent_vertices, hibana::graph::local::degree,
    hibana::graph::local::edge, hibana::graph::local::edges, hibana::graph::local::get,
    hibana::graph::local::in_degree, hibana::graph::local::in_edges,
    hibana::graph::local::num_edges, hibana::graph::local::num_vertices,
    hibana::graph::local::out_degree, hibana::graph::local::out_edges, hibana::graph::local::source,
    hibana::graph::local::target, hibana::graph::local::vertex, hibana::graph::local::vertices;

}  // namespace boost
