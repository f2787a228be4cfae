#pragma once

#include <cstddef>
#include <ranges>
#include <utility>
#include <vector>

#include "hibana/graph/by_id.hpp"
#include "hibana/graph/operators/scene.hpp"

namespace hibana::graph::operators {

template <class V, class E>
Rounds<std::vector<std::pair<Id, V>>> list_vertices(Peer& peer, const Input<SharedShard<E>>& shards,
                                                    const Input<Array<V>>& input) {
  const SharedShard<E> shard = *shards.single();
  const auto values = input.single();
  const IdDirectory& names = shard->topology.names;
  std::vector<std::pair<Id, V>> named;
  named.reserve(names.own_count());
  VertexId id = names.first_rank();
  for (auto&& value : co_await in_id_order(peer, shard->topology, *values)) {
    named.emplace_back(names.name(id++), std::move(value));
  }
  co_return std::move(named);
}

/// One partition's range of the links, by column. Rows are made only as they are read.
template <class V, class E>
struct LinkTable {
  Array<EdgeEnds> ends;
  Names names;
  Array<E> values;
  Array<V> from_values;
  Array<V> to_values;

  [[nodiscard]] IdView from(std::size_t row) const { return names.at(2 * row, ends[row].from); }
  [[nodiscard]] IdView to(std::size_t row) const { return names.at((2 * row) + 1, ends[row].to); }
  [[nodiscard]] Edge<E> edge(std::size_t row) const { return {from(row), to(row), values[row]}; }
  [[nodiscard]] auto rows(auto make) const {
    return std::views::iota(0UZ, ends.size()) |
           std::views::transform([this, make](std::size_t row) { return make(*this, row); });
  }
};

/// `values` are those of the vertices and the mirrors.
template <class V, class E>
Rounds<LinkTable<V, E>> tabulate(Peer& peer, const Shard<E>& shard, const Array<V>& values) {
  auto ordered = co_await order_links(peer, Wiring(shard));
  const Routing& routing = ordered.second;
  LinkTable<V, E> table{.ends = std::move(ordered.first)};
  table.names = co_await name_ends(peer, shard.topology.names, table.ends);
  table.values =
      co_await carry<E>(peer, routing, [&](std::uint32_t edge) { return shard.arcs[edge].value; });
  const auto starts = std::is_empty_v<V> ? Array<LocalId>() : edge_starts(shard.topology);
  table.from_values =
      co_await carry<V>(peer, routing, [&](std::uint32_t edge) { return values[starts[edge]]; });
  table.to_values = co_await carry<V>(
      peer, routing, [&](std::uint32_t edge) { return values[shard.arcs[edge].to]; });
  co_return std::move(table);
}

template <class E>
Rounds<LinkTable<None, E>> list_links(Peer& peer, const Input<SharedShard<E>>& shards) {
  const SharedShard<E> shard = *shards.single();
  const Array<None> no_values;
  co_return co_await tabulate(peer, *shard, no_values);
}

template <class V, class E>
Rounds<LinkTable<V, E>> list_triplets(Peer& peer, const Input<SharedShard<E>>& shards,
                                      const Input<Array<V>>& input) {
  const SharedShard<E> shard = *shards.single();
  const Array<V> values = co_await with_mirrors(peer, shard->topology, *input.single());
  co_return co_await tabulate(peer, *shard, values);
}

/// A graph as datasets, whose order is the same on any layout.
template <class V, class E>
struct Listing {
  /// Each vertex with its value, in the natural order of ids: so a `VertexId` is a position here.
  [[nodiscard]] Dataset<std::pair<Id, V>> vertices(this const Graph<V, E>& self) {
    return over_shards<list_vertices<V, E>>(self, self.values())
        .flat_map([](const auto& named) -> const auto& { return named; });
  }

  /// Each link once, in the order of their ids.
  [[nodiscard]] Dataset<Edge<E>> edges(this const Graph<V, E>& self) {
    return over_shards<list_links<E>>(self).flat_map([](const LinkTable<None, E>& links) {
      return links.rows([](const auto& table, std::size_t row) { return table.edge(row); });
    });
  }

  /// The same with those ids.
  [[nodiscard]] Dataset<std::pair<LinkId, Edge<E>>> links(this const Graph<V, E>& self) {
    return over_shards<list_links<E>>(self).flat_map([](const LinkTable<None, E>& links) {
      return links.rows([](const auto& table, std::size_t row) {
        return std::pair(table.ends[row].link, table.edge(row));
      });
    });
  }

  /// The same with the values of their ends.
  [[nodiscard]] Dataset<Triplet<V, E>> triplets(this const Graph<V, E>& self) {
    const auto tables = over_shards<list_triplets<V, E>>(self, self.values());
    return tables.flat_map([](const LinkTable<V, E>& links) {
      return links.rows([](const auto& table, std::size_t row) {
        return Triplet<V, E>{table.ends[row].link, table.from(row),        table.to(row),
                             table.values[row],    table.from_values[row], table.to_values[row]};
      });
    });
  }
};

}  // namespace hibana::graph::operators
