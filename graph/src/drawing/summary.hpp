#pragma once

// The loop in which a partitioned network is drawn.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "drawing/replay.hpp"
#include "formats/coordinates.hpp"

namespace hibana::graph::drawing {

struct SummaryRequest {
  std::optional<CoordinateFile> coordinates;
  /// The vertices to find, and the positions among them of those to keep as themselves.
  IdList stops;
  std::vector<std::size_t> notable;
  double unit = 1;  ///< Edge values are costs times this.
};

/// One partition's share of a picture. Its size does not grow with the network's.
struct Summary {
  GraphSummary graph;
  Grouping grouping;
  std::string remark;
  std::vector<Dot> dots;
  std::vector<Line> lines;
  std::vector<std::pair<std::size_t, Stop>> stops;
};

/// Each partition's summary, and its vertices' dots by local id. `values` are in id order.
[[nodiscard]] Dataset<std::pair<Summary, Array<DotId>>> summarise(
    const Dataset<AnyShard>& shards, const Dataset<VertexValues>& values, SummaryRequest request);

}  // namespace hibana::graph::drawing
