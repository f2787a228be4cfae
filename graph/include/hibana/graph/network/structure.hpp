#pragma once

// More questions for a `Network`. Each is defined beside the call of the same name on a `Graph`.

#include <cstdint>

#include "hibana/graph/communities.hpp"
#include "hibana/graph/network.hpp"

namespace hibana::graph {

/// Each community is named by the vertex that its label started at.
using CommunityNames = VertexColumn<IdList>;
using TriangleCounts = VertexColumn<Array<std::uint64_t>>;
using ClusteringCoefficients = VertexColumn<Array<double>>;

[[nodiscard]] Dataset<ComponentNames> strong_components(const Network& network);
[[nodiscard]] Dataset<CommunityNames> communities(const Network& network,
                                                  CommunityOptions options = {});
[[nodiscard]] Dataset<TriangleCounts> triangles(const Network& network);
[[nodiscard]] Dataset<ClusteringCoefficients> clustering(const Network& network);

}  // namespace hibana::graph
