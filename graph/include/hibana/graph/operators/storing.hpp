#pragma once

// The typed half of the graph format (docs/graph-format.md). Stored files depend on every line.

#include <cstdint>
#include <string>
#include <utility>

#include "hibana/graph/operators/rebuilding.hpp"
#include "hibana/graph/operators/saved_graph.hpp"

namespace hibana::graph::operators {

template <class V, class E>
std::string graph_shape() {
  return "graph<" + hibana::detail::shape_of<V>() + "," + hibana::detail::shape_of<E>() + ">";
}

template <class T>
void write_value(BinaryWriter& out, const T& value) {
  if constexpr (!std::is_empty_v<T>) hibana::detail::write_binary(out, value);
}

template <class T>
T read_value(BinaryReader& in) {
  if constexpr (std::is_empty_v<T>) {
    return {};
  } else {
    return hibana::detail::read_binary<T>(in);
  }
}

/// Brings a partition's shard and values to one task, with no copy of either.
template <class V, class E>
struct PairUp {
  using Both = std::pair<SharedShard<E>, std::shared_ptr<const Array<V>>>;

  static void operator()(hibana::detail::Task& task, hibana::detail::Sink sink) {
    Both both(*Input<SharedShard<E>>(task, 0).single(), Input<Array<V>>(task, 1).single());
    sink({.data = &both, .size = 1, .owner = nullptr});
  }
};

template <class V, class E>
void write_part(hibana::detail::Task& task, hibana::detail::ByteSink file, std::uint64_t stamp) {
  const auto [shard, values] = *Input<typename PairUp<V, E>::Both>(task, 0).single();
  BinaryWriter out({graph_shape<V, E>(), static_cast<std::uint64_t>(task.partition()),
                    static_cast<std::uint64_t>(task.partitions())},
                   file);
  write_topology(out, shard->topology, stamp);
  for (const Arc<E>& arc : shard->arcs) {
    write_value(out, arc.to);
    write_value(out, arc.link);
    write_value(out, arc.value);
  }
  for (const V& value : *values) write_value(out, value);
  out.finish();
}

template <class V, class E>
std::pair<Shard<E>, Array<V>> read_part(Peer& peer, const SavedGraph& saved, std::size_t part) {
  BinaryReader in(saved.files[part], saved.shape);
  Shard<E> shard{.topology = read_topology(in, saved, part)};
  const LocalId size = shard.topology.size();
  const std::size_t edges = shard.topology.vertices.back().first_edge;
  peer.require_memory((edges * sizeof(Arc<E>)) + (size * (sizeof(Topology::Vertex) + sizeof(V))),
                      "the graph");
  shard.arcs.resize(edges);
  bool negative = false;
  for (Arc<E>& arc : shard.arcs) {
    arc = {read_value<LocalId>(in), read_value<LinkId>(in), read_value<E>(in)};
    if (arc.to >= size || arc.link == no_link) in.fail();
    negative |= is_negative(arc.value);
    if constexpr (std::is_empty_v<E>) {
      for (unsigned left = saved.skipped_bytes / 4U; left > 0; --left)
        read_value<std::uint32_t>(in);
    }
  }
  shard.topology.summary.negative_values = negative;
  Array<V> values(shard.topology.owned);
  for (auto&& value : values) value = read_value<V>(in);
  if (in.more()) in.fail();
  return {std::move(shard), std::move(values)};
}

template <class V, class E>
Rounds<Built<V, E>> load_partition(Peer& peer, const SavedGraph& saved) {
  const auto parts = static_cast<int>(saved.files.size());
  if (parts == peer.count()) {
    auto part = read_part<V, E>(peer, saved, peer.index());
    part.first.topology.summary = co_await join_parts(peer, Wiring(part.first), saved);
    co_return Built<V, E>(std::make_shared<const Shard<E>>(std::move(part.first)),
                          std::move(part.second));
  }
  Rebuilder<V, E> rebuilder;
  const auto slice = hibana::detail::Dependency().range(peer.index(), peer.count(), parts);
  for (int file = slice.first; file < slice.second; ++file) {
    auto part = read_part<V, E>(peer, saved, file);
    rebuilder.add_shard(part.first);
    rebuilder.add_values(std::move(part.second));
  }
  co_return co_await rebuilder.finish(peer);
}

template <class V, class E>
void save_graph(const Graph<V, E>& graph, const std::string& folder, std::uint64_t stamp) {
  using namespace hibana::detail;
  save_parts(make_node(graph.context(), "graph", graph.partitions(), Stream::bind(PairUp<V, E>{}),
                       {graph.shards().node(), graph.values().node()}),
             "save", folder, WritePart::bind(fn<write_part<V, E>>, stamp));
}

template <class V, class E>
Graph<V, E> load_graph(Context& context, SavedGraph saved, int partitions) {
  return unpack(resident_loop(context, partitions, fn<load_partition<V, E>>, std::move(saved)));
}

/// Keeping a built graph on disk. `V` and `E` are types that `save_as_binary_file` takes.
template <class V, class E>
struct Storing {
  /// A job in which each partition writes its part of a new folder, which appears whole or not at
  /// all.
  void save(this const Graph<V, E>& self, const std::string& folder) {
    save_graph(self, folder, new_stamp());
  }

  /// What `save` wrote, in any later release. It is quickest with the partition count that it was
  /// saved with; 0 is the context's default. Other value types and missing parts are an
  /// `InputError` at once, and a damaged part is one when the graph is first needed.
  [[nodiscard]] static Graph<V, E> load(Context& context, const std::string& folder,
                                        int partitions = 0) {
    return load_graph<V, E>(context, plan_saved_graph(folder, graph_shape<V, E>()), partitions);
  }
};

}  // namespace hibana::graph::operators
