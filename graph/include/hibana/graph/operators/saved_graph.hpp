#pragma once

// The compiled half of the graph format (docs/graph-format.md).

#include <cstdint>
#include <string>
#include <vector>

#include "hibana/files/binary_stream.hpp"
#include "hibana/graph/operators/wiring.hpp"

namespace hibana::graph::operators {

using hibana::detail::BinaryFile;
using hibana::detail::BinaryReader;
using hibana::detail::BinaryWriter;

/// A saved graph, as the driver found it.
struct SavedGraph {
  std::vector<BinaryFile> files;
  std::string shape;
  /// Drawn for each saving, so that the parts of two are never taken for one graph.
  std::uint64_t stamp = 0;
  /// The size of stored edge values that are numbers and are to be passed over.
  std::uint8_t skipped_bytes = 0;
};

std::uint64_t new_stamp();
SavedGraph plan_saved_graph(const std::string& folder, std::string shape);
void write_topology(BinaryWriter& out, const Topology& topology, std::uint64_t stamp);
/// Of the summary, it has only the direction and the count of vertices.
Topology read_topology(BinaryReader& in, const SavedGraph& saved, std::size_t part);
/// Checks that shards which were read fit each other, and returns their summary.
Rounds<GraphSummary> join_parts(Peer& peer, Wiring wiring, const SavedGraph& saved);

}  // namespace hibana::graph::operators
