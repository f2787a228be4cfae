#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "hibana/graph/operators/reshaping.hpp"

namespace hibana::graph::operators {

template <class E>
Rounds<Array<std::uint64_t>> degrees_of(Peer& peer, const Input<SharedShard<E>>& shards,
                                        Incidence incidence) {
  const SharedShard<E> shard = *shards.single();
  co_return co_await count_degrees(peer, Wiring(*shard), incidence);
}

/// Adds `make(triplet, whether the vertex is its start)` to a vertex's list for each of its edges.
template <class T, class V, class E>
void add_neighbours(const Scene<V, E>& scene, bool turned, bool loops_twice, const auto& make,
                    Array<std::vector<T>>& lists) {
  std::vector<std::uint32_t> edges;
  for (LocalId v = 0; v < scene.topology.owned; ++v) {
    edges_by_link(Wiring(*scene.shard), v, edges);
    for (const std::uint32_t edge : edges) {
      auto ends = scene.ends(v, edge);
      if (turned) std::swap(ends.first, ends.second);
      lists[v].push_back(make(scene.triplet(ends, edge), ends.first == v));
      if (loops_twice && ends.first == ends.second) lists[v].push_back(lists[v].back());
    }
  }
}

template <class T, class V, class E, class Make>
Rounds<Array<std::vector<T>>> collect_lists(Peer& peer, const Input<SharedShard<E>>& shards,
                                            const Input<Array<V>>& input, Incidence incidence,
                                            const Make& make) {
  const SharedShard<E> shard = *shards.single();
  const auto values = input.single();
  const auto sizes = co_await count_degrees(peer, Wiring(*shard), incidence);
  peer.require_memory(std::reduce(sizes.begin(), sizes.end()) * sizeof(T), "the neighbours");
  Array<std::vector<T>> lists(sizes.size());
  for (std::size_t v = 0; v < sizes.size(); ++v) lists[v].reserve(sizes[v]);

  const bool cables = has_cables(shard->topology);
  if (cables || incidence != Incidence::in) {
    const auto scene = co_await Scene<V, E>::of(peer, shard, *values);
    add_neighbours(scene, false, cables && incidence == Incidence::both, make, lists);
  }
  if (!cables && incidence != Incidence::out) {
    const SharedShard<E> turned = co_await reversed(peer, shard);
    const auto scene = co_await Scene<V, E>::of(peer, turned, *values);
    add_neighbours(scene, true, false, make, lists);
  }
  co_return std::move(lists);
}

/// What lies round each vertex, as its new value. A list has an entry for each link that the degree
/// counts, in link order, and with `Incidence::both` the links that leave come first.
template <class V, class E>
struct Neighbours {
  [[nodiscard]] Graph<std::uint64_t, E> degrees(this const Graph<V, E>& self,
                                                Incidence incidence = Incidence::both) {
    return {self.shards(), over_shards<degrees_of<E>>(self, incidence)};
  }
  [[nodiscard]] Graph<std::uint64_t, E> in_degrees(this const Graph<V, E>& self) {
    return self.degrees(Incidence::in);
  }
  [[nodiscard]] Graph<std::uint64_t, E> out_degrees(this const Graph<V, E>& self) {
    return self.degrees(Incidence::out);
  }

  [[nodiscard]] Graph<std::vector<Id>, E> collect_neighbour_ids(this const Graph<V, E>& self,
                                                                Incidence incidence) {
    return collect<Id>(
        Graph<None, E>(self.shards()), incidence,
        [](const auto& link, bool at_start) { return Id(at_start ? link.to : link.from); });
  }

  /// The ids with their values.
  [[nodiscard]] Graph<std::vector<std::pair<Id, V>>, E> collect_neighbours(
      this const Graph<V, E>& self, Incidence incidence) {
    using Entry = std::pair<Id, V>;
    return collect<Entry>(self, incidence, [](const auto& link, bool at_start) {
      return at_start ? Entry(link.to, link.to_value) : Entry(link.from, link.from_value);
    });
  }

  /// The links, as `links()` gives them.
  [[nodiscard]] Graph<std::vector<std::pair<LinkId, Edge<E>>>, E> collect_edges(
      this const Graph<V, E>& self, Incidence incidence) {
    using Entry = std::pair<LinkId, Edge<E>>;
    return collect<Entry>(Graph<None, E>(self.shards()), incidence,
                          [](const auto& link, bool /*at_start*/) {
                            return Entry(link.link, Edge<E>{link.from, link.to, link.value});
                          });
  }

 private:
  template <class T, class U, class Make>
  static Graph<std::vector<T>, E> collect(const Graph<U, E>& graph, Incidence incidence,
                                          Make make) {
    return {graph.shards(),
            over_shards<collect_lists<T, U, E, Make>>(graph, graph.values(), incidence, make)};
  }
};

}  // namespace hibana::graph::operators
