#pragma once

// Costs as doubles in the file's own unit, and a whole matrix of them on the driver.

#include <cstdint>
#include <limits>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/graph/routes/matrix.hpp"

namespace hibana::graph {

/// The nearest double, or infinity for `unreachable`.
[[nodiscard]] inline double real_cost(Cost cost, std::int32_t scale) {
  if (cost == unreachable) return std::numeric_limits<double>::infinity();
  return scale == 0 ? static_cast<double>(cost) : Decimal{cost, scale}.to_double();
}

/// The costs of `cost_matrix`, a line for each of `from`, with infinity beyond the limit.
[[nodiscard]] Array<double> dense_matrix(Context& context, const Broadcast<Atlas>& atlas,
                                         std::vector<VertexId> from, std::vector<VertexId> to,
                                         const DistanceOptions& options = {});
[[nodiscard]] Array<double> dense_matrix(Context& context, const Broadcast<RouteIndex>& index,
                                         std::vector<VertexId> from, std::vector<VertexId> to,
                                         const DistanceOptions& options = {});

}  // namespace hibana::graph
