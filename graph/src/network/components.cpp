#include "hibana/graph/components.hpp"

#include "hibana/graph/network.hpp"

namespace hibana::graph {
namespace {

template <class E>
Rounds<ComponentNames> name_components(Peer& peer, const Input<SharedShard<E>>& shards,
                                       const Input<Array<VertexId>>& input) {
  const SharedShard<E> shard = *shards.single();
  const auto firsts = input.single();
  const auto ordered = co_await in_id_order(peer, shard->topology, *firsts);
  auto names = co_await names_of(peer, shard->topology.names, ordered);
  co_return ComponentNames{{shard, &shard->topology.names}, std::move(names)};
}

}  // namespace

Dataset<ComponentNames> Network::components() const {
  notice_direction();
  return std::visit(
      [&]<class E>(const Graph<None, E>& links) {
        const auto firsts = graph::components(links);
        firsts.compute();
        return resident_loop(firsts.context(), firsts.partitions(), fn<name_components<E>>,
                             firsts.shards(), firsts.values());
      },
      graph_);
}

}  // namespace hibana::graph
