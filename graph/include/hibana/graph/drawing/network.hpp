#pragma once

// Draws a partitioned network. The executors summarise it, and the driver holds only the summary.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "hibana/dataset.hpp"
#include "hibana/graph/drawing.hpp"
#include "hibana/graph/network/results.hpp"

namespace hibana::graph {

class Network;

/// What to show on a network. Its parts are that network's own answers.
struct NetworkOverlay {
  std::optional<NetworkRoute> route = {};
  /// What the values are, such as `rank`.
  std::string measure = {};
  std::variant<std::monostate, Dataset<Distances>, Dataset<VertexColumn<Array<double>>>,
               Dataset<VertexColumn<Array<std::uint64_t>>>, Dataset<VertexColumn<IdList>>>
      values = {};
  /// Runs a search from here in supersteps, on the network's partitions, for a slider to replay.
  std::optional<Id> search_from = {};
};

[[nodiscard]] PageSection draw(const Network& network, const NetworkOverlay& overlay = {});

}  // namespace hibana::graph
