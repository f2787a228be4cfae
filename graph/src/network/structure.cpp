#include "hibana/graph/network/structure.hpp"

#include "hibana/graph/clustering.hpp"
#include "hibana/graph/components.hpp"
#include "hibana/graph/strong_components.hpp"
#include "network/columns.hpp"

namespace hibana::graph {
namespace {

auto answer(const Network& network, auto algorithm) {
  network.notice_direction();
  const auto values = [&](const auto& graph) { return algorithm(graph).values(); };
  return detail::column_of(network, std::visit(values, network.graph()));
}

}  // namespace

Dataset<ComponentNames> Network::components() const {
  return answer(*this, [](const auto& links) { return graph::components(links); });
}

Dataset<ComponentNames> strong_components(const Network& network) {
  return answer(network, [](const auto& links) { return strong_components(links); });
}

Dataset<CommunityNames> communities(const Network& network, CommunityOptions options) {
  return answer(network, [&](const auto& links) { return communities(links, options); });
}

Dataset<TriangleCounts> triangles(const Network& network) {
  return answer(network, [](const auto& links) { return triangles(links); });
}

Dataset<ClusteringCoefficients> clustering(const Network& network) {
  return answer(network, [](const auto& links) { return clustering(links); });
}

}  // namespace hibana::graph
