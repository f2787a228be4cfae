#pragma once

// Each computes a network's values, which are by local id, and then lazily puts them in order.

#include <cstdint>

#include "hibana/graph/network.hpp"

namespace hibana::graph::detail {

Dataset<VertexColumn<Array<double>>> column_of(const Network& network,
                                               const Dataset<Array<double>>& values);
Dataset<VertexColumn<Array<std::uint64_t>>> column_of(const Network& network,
                                                      const Dataset<Array<std::uint64_t>>& values);
/// Values that are vertices become their names.
Dataset<VertexColumn<IdList>> column_of(const Network& network,
                                        const Dataset<Array<VertexId>>& values);

}  // namespace hibana::graph::detail
