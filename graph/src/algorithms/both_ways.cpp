#include "algorithms/both_ways.hpp"

#include "algorithms/places.hpp"
#include "formats/pair_counts.hpp"
#include "hibana/graph/build/assemble.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::graph::detail {
namespace {

using operators::Wiring;

/// A sum of hashes, in which an edge and its reverse cancel out.
std::uint64_t imbalance(Wiring graph, const Array<Place>& place_of) {
  std::uint64_t sum = 0;
  operators::for_each_edge(graph.topology, [&](LocalId v, std::uint32_t edge) {
    const std::uint64_t pair = pair_of(place_of[v], place_of[graph.to(edge)]);
    sum += mix(pair) - mix(reverse_of(pair));
  });
  return sum;
}

Lists<Arc<None>> side_by_side(Wiring out, Wiring in, const Places& places) {
  const std::pair<Wiring, Array<Place>> sides[] = {{out, places_of(out.topology, places)},
                                                   {in, places_of(in.topology, places)}};
  Lists<Arc<None>> edges;
  edges.items.reserve(std::size_t{out.edges()} + in.edges());
  for (LocalId v = 0; v < places.own_count(); ++v) {
    for (const auto& [side, place_of] : sides) {
      for (const std::uint32_t edge : side.topology.edges(v)) {
        edges.items.push_back({place_of[side.to(edge)], side.link(edge)});
      }
    }
    edges.end_list();
  }
  return edges;
}

}  // namespace

Rounds<std::optional<Shard<None>>> both_ways(Peer& peer, Wiring graph) {
  const Topology& topology = graph.topology;
  if (operators::has_cables(topology)) co_return std::nullopt;
  const Places places = co_await operators::ranges_of(peer, topology.owned);
  if (co_await peer.sum(imbalance(graph, places_of(topology, places))) == 0) co_return std::nullopt;

  const operators::Rewired turned = (co_await operators::transpose(peer, graph)).first;
  require_memory(peer, graph.edges() + turned.arcs.size(), topology.owned, 0);
  Array<VertexId> ids(topology.owned);
  for (LocalId v = 0; v < topology.owned; ++v) ids[v] = topology.vertices[v].id;
  co_return connect(places, ids, side_by_side(graph, Wiring(turned), places));
}

}  // namespace hibana::graph::detail
