#pragma once

#include <optional>
#include <utility>

#include "hibana/graph/operators/scene.hpp"

namespace hibana::graph::operators {

/// The rows that have come to a partition's vertices or edges.
template <class U>
struct Matches {
  static Rounds<Matches> fetch(Peer& peer, Routing routing, Array<U> given) {
    auto rows =
        co_await send<U>(peer, routing.picks, [&](std::uint32_t i) -> U { return given[i]; });
    co_return Matches{std::move(routing.order), std::move(rows)};
  }

  [[nodiscard]] std::optional<U> operator[](std::size_t place) const {
    return order[place] == no_item ? std::nullopt : std::optional<U>(rows[order[place]]);
  }

  Array<std::uint32_t> order;
  Array<U> rows;
};

/// The two kinds of row that edges are joined with.
template <class Row>
struct EdgeRow;

template <class U>
struct EdgeRow<std::pair<LinkId, U>> {
  using Value = U;
  using Keys = Array<LinkId>;
  static const U& split(const std::pair<LinkId, U>& row, Keys& keys) {
    keys.push_back(row.first);
    return row.second;
  }
};

template <class U>
struct EdgeRow<Edge<U>> {
  using Value = U;
  using Keys = EndKeys;
  static const U& split(const Edge<U>& row, Keys& keys) {
    keys.add(row.from, row.to);
    return row.value;
  }
};

template <class W, class V, class E, class U, class F>
Rounds<Array<W>> join_each_vertex(Peer& peer, const Input<SharedShard<E>>& shards,
                                  const Input<Array<V>>& input, const Input<std::pair<Id, U>>& rows,
                                  const F& f) {
  const SharedShard<E> shard = *shards.single();
  const auto values = input.single();
  IdList ids;
  Array<U> given;
  rows.for_each([&](const std::pair<Id, U>& row) {
    ids.push_back(row.first.view());
    given.push_back(row.second);
  });
  Routing routing = co_await match_vertices(peer, shard->topology, ids);
  const auto matches = co_await Matches<U>::fetch(peer, std::move(routing), std::move(given));
  co_return co_await map_owned<W>(peer, shard->topology, [&](LocalId v, IdView id) {
    return call(f, id, (*values)[v], matches[v]);
  });
}

template <class W, class V, class E, class U, class F>
Rounds<Array<W>> zip_each_vertex(Peer& peer, const Input<SharedShard<E>>& shards,
                                 const Input<Array<V>>& left, const Input<Array<U>>& right,
                                 const F& f) {
  const SharedShard<E> shard = *shards.single();
  const auto values = left.single();
  const auto others = right.single();
  co_return co_await map_owned<W>(peer, shard->topology, [&](LocalId v, IdView id) {
    return call(f, id, (*values)[v], (*others)[v]);
  });
}

template <class W, class E, class Row, class F>
Rounds<SharedShard<W>> join_each_edge(Peer& peer, const Input<SharedShard<E>>& shards,
                                      const Input<Row>& rows, const F& f) {
  using U = EdgeRow<Row>::Value;
  const auto scene = co_await scene_of_edges(peer, *shards.single());
  typename EdgeRow<Row>::Keys keys;
  Array<U> given;
  rows.for_each([&](const Row& row) { given.push_back(EdgeRow<Row>::split(row, keys)); });
  Routing routing = co_await match_edges(peer, Wiring(*scene.shard), keys);
  release(keys);
  const auto matches = co_await Matches<U>::fetch(peer, std::move(routing), std::move(given));
  co_return co_await with_edge_values<W>(peer, *scene.shard, [&](LocalId v, std::uint32_t edge) {
    return call(f, scene.edge(v, edge), matches[edge]);
  });
}

/// Joins with datasets. A row that matches nothing is ignored, and of several that match the same
/// vertex or link the last stands. Ids are `IdView`s, and edges `EdgeView`s.
template <class V, class E>
struct Joining {
  /// `f(id, value, match, args...)` on every vertex, where `match` is a `std::optional<U>`.
  template <class U, class F, class... Args>
  [[nodiscard]] auto outer_join_vertices(this const Graph<V, E>& self,
                                         const Dataset<std::pair<Id, U>>& rows, F f, Args... args) {
    using Bound = std::tuple<F, Args...>;
    using W = CallResult<Bound, IdView, V, std::optional<U>>;
    return Graph<W, E>(self.shards(), over_shards<join_each_vertex<W, V, E, U, Bound>>(
                                          self, self.values(), rows, bound(f, std::move(args)...)));
  }

  /// `f(id, value, match, args...)` on the vertices that have a match. The others keep their value.
  template <class U, class F, class... Args>
  [[nodiscard]] Graph<V, E> join_vertices(this const Graph<V, E>& self,
                                          const Dataset<std::pair<Id, U>>& rows, F f,
                                          Args... args) {
    const auto update = [](IdView id, const V& value, const std::optional<U>& match,
                           const std::tuple<F, Args...>& function) -> V {
      if (!match) return value;
      return call(function, id, value, *match);
    };
    return self.outer_join_vertices(rows, update, bound(f, std::move(args)...));
  }

  /// The same, but the others are dropped with their links, so `f` may return any type.
  template <class U, class F, class... Args>
  [[nodiscard]] auto inner_join_vertices(this const Graph<V, E>& self,
                                         const Dataset<std::pair<Id, U>>& rows, F f, Args... args) {
    using Found = std::optional<CallResult<std::tuple<F, Args...>, IdView, V, U>>;
    const auto update = [](IdView id, const V& value, const std::optional<U>& match,
                           const std::tuple<F, Args...>& function) {
      return match ? Found(call(function, id, value, *match)) : Found();
    };
    return self.outer_join_vertices(rows, update, bound(f, std::move(args)...))
        .filter_vertices([](IdView /*id*/, const Found& found) { return found.has_value(); })
        .map_values([](const Found& found) { return *found; });
  }

  /// `f(id, value, other's value, args...)` on every vertex. One that `other` lacks is an
  /// `InputError`. Nothing moves if the two differ in vertex values alone.
  template <class U, class Other, class F, class... Args>
  [[nodiscard]] auto zip_vertices(this const Graph<V, E>& self, const Graph<U, Other>& other, F f,
                                  Args... args) {
    using Bound = std::tuple<F, Args...>;
    using W = CallResult<Bound, IdView, V, U>;
    Bound function = bound(f, std::move(args)...);
    if (self.shards().node() == other.shards().node()) {
      return Graph<W, E>(self.shards(),
                         over_shards<zip_each_vertex<W, V, E, U, Bound>>(
                             self, self.values(), other.values(), std::move(function)));
    }
    const auto update = [](IdView id, const V& value, const std::optional<U>& match,
                           const Bound& inner) {
      if (match) return call(inner, id, value, *match);
      throw InputError("zip_vertices: the other graph has no vertex \"" + id.str() +
                       "\"; use outer_join_vertices with its vertices()");
    };
    return self.outer_join_vertices(other.vertices(), update, std::move(function));
  }

  /// `f(edge, match, args...)` on every link, where `match` is a `std::optional<U>`. A row is a
  /// `std::pair<LinkId, U>`, or an `Edge<U>`, which matches all links from its start to its end and
  /// cables either way round.
  template <class Row, class F, class... Args>
  [[nodiscard]] auto outer_join_edges(this const Graph<V, E>& self, const Dataset<Row>& rows, F f,
                                      Args... args) {
    using Bound = std::tuple<F, Args...>;
    using W = CallResult<Bound, EdgeView<E>, std::optional<typename EdgeRow<Row>::Value>>;
    return Graph<V, W>(
        over_shards<join_each_edge<W, E, Row, Bound>>(self, rows, bound(f, std::move(args)...)),
        self.values());
  }

  /// `f(edge, match, args...)` on the links that have a match. The others keep their value.
  template <class Row, class F, class... Args>
  [[nodiscard]] Graph<V, E> join_edges(this const Graph<V, E>& self, const Dataset<Row>& rows, F f,
                                       Args... args) {
    const auto update = [](const EdgeView<E>& edge,
                           const std::optional<typename EdgeRow<Row>::Value>& match,
                           const std::tuple<F, Args...>& function) -> E {
      if (!match) return edge.value;
      return call(function, edge, *match);
    };
    return self.outer_join_edges(rows, update, bound(f, std::move(args)...));
  }

  /// The same, but the others are dropped, so `f` may return any type.
  template <class Row, class F, class... Args>
  [[nodiscard]] auto inner_join_edges(this const Graph<V, E>& self, const Dataset<Row>& rows, F f,
                                      Args... args) {
    using U = EdgeRow<Row>::Value;
    using Found = std::optional<CallResult<std::tuple<F, Args...>, EdgeView<E>, U>>;
    const auto update = [](const EdgeView<E>& edge, const std::optional<U>& match,
                           const std::tuple<F, Args...>& function) {
      return match ? Found(call(function, edge, *match)) : Found();
    };
    return self.outer_join_edges(rows, update, bound(f, std::move(args)...))
        .filter_edges([](const TripletView<V, Found>& link) { return link.value.has_value(); })
        .map_edges([](const EdgeView<Found>& edge) { return *edge.value; });
  }
};

}  // namespace hibana::graph::operators
