#include "hibana/graph/network.hpp"

namespace hibana::graph {
namespace {

template <class E>
Rounds<PageRanks> order_ranks(Peer& peer, const Input<SharedShard<E>>& shards,
                              const Input<Array<double>>& input) {
  const SharedShard<E> shard = *shards.single();
  const auto ranks = input.single();
  auto ordered = co_await in_id_order(peer, shard->topology, *ranks);
  co_return PageRanks{{shard, &shard->topology.names}, std::move(ordered)};
}

}  // namespace

Dataset<PageRanks> Network::pagerank(const PageRankOptions& options) const {
  notice_direction();
  return std::visit(
      [&]<class E>(const Graph<None, E>& links) {
        const auto ranks = graph::pagerank(links, options).compute();
        return resident_loop(ranks.context(), ranks.partitions(), fn<order_ranks<E>>,
                             ranks.shards(), ranks.values());
      },
      graph_);
}

}  // namespace hibana::graph
