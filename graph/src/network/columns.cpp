#include "network/columns.hpp"

namespace hibana::graph::detail {
namespace {

using SharedTopology = std::shared_ptr<const Topology>;

template <class V>
using ValuesOf = std::conditional_t<std::is_same_v<V, VertexId>, IdList, Array<V>>;

template <class E>
SharedTopology topology_of(const SharedShard<E>& shard) {
  return {shard, &shard->topology};
}

template <class V>
Rounds<VertexColumn<ValuesOf<V>>> put_in_order(Peer& peer, const Input<SharedTopology>& topologies,
                                               const Input<Array<V>>& input) {
  const SharedTopology topology = *topologies.single();
  const auto values = input.single();
  Array<V> ordered = co_await in_id_order(peer, *topology, *values);
  VertexColumn<ValuesOf<V>> column{.names = {topology, &topology->names}};
  if constexpr (std::is_same_v<V, VertexId>) {
    column.values = co_await names_of(peer, topology->names, ordered);
  } else {
    column.values = std::move(ordered);
  }
  co_return std::move(column);
}

template <class V>
auto make_column(const Network& network, const Dataset<Array<V>>& values) {
  (void)values.count();
  const auto topologies = std::visit(
      []<class E>(const Graph<None, E>& graph) { return graph.shards().map(fn<topology_of<E>>); },
      network.graph());
  return resident_loop(values.context(), values.partitions(), fn<put_in_order<V>>, topologies,
                       values);
}

}  // namespace

Dataset<VertexColumn<Array<double>>> column_of(const Network& network,
                                               const Dataset<Array<double>>& values) {
  return make_column(network, values);
}

Dataset<VertexColumn<Array<std::uint64_t>>> column_of(const Network& network,
                                                      const Dataset<Array<std::uint64_t>>& values) {
  return make_column(network, values);
}

Dataset<VertexColumn<IdList>> column_of(const Network& network,
                                        const Dataset<Array<VertexId>>& values) {
  return make_column(network, values);
}

}  // namespace hibana::graph::detail
