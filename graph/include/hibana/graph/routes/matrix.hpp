#pragma once

// Costs between many vertices. The results are lazy, and each partition is a block of consecutive
// rows of bounded size, so `for_each_partition` streams a matrix that no memory could hold. Of `n`
// blocks, block `b` starts at the source or pair `size * b / n`.

#include <cstdint>
#include <vector>

#include "hibana/context.hpp"
#include "hibana/graph/index.hpp"
#include "hibana/graph/routes/distances.hpp"
#include "hibana/graph/routes/vertex_lists.hpp"

namespace hibana::graph {

/// More rows than this are an `InputError`. With a limit, they are estimated from a sample.
inline constexpr std::uint64_t most_matrix_rows = 100'000'000'000;

/// A row for each of `to` within each of `from`, in the order given. With a limit, the pairs that
/// are not within it have no row. A negative cycle that one of `from` can reach is an `InputError`.
[[nodiscard]] Dataset<std::vector<PairCost>> cost_matrix(Context& context,
                                                         const Broadcast<Atlas>& atlas,
                                                         std::vector<VertexId> from,
                                                         std::vector<VertexId> to,
                                                         const DistanceOptions& options = {});

/// A row for each pair, in the order given. One that is not within the limit is `unreachable`.
[[nodiscard]] Dataset<std::vector<PairCost>> pair_costs(Context& context,
                                                        const Broadcast<Atlas>& atlas,
                                                        std::vector<VertexPair> pairs,
                                                        const DistanceOptions& options = {});

/// The same rows from an index.
[[nodiscard]] Dataset<std::vector<PairCost>> cost_matrix(Context& context,
                                                         const Broadcast<RouteIndex>& index,
                                                         std::vector<VertexId> from,
                                                         std::vector<VertexId> to,
                                                         const DistanceOptions& options = {});
[[nodiscard]] Dataset<std::vector<PairCost>> pair_costs(Context& context,
                                                        const Broadcast<RouteIndex>& index,
                                                        std::vector<VertexPair> pairs,
                                                        const DistanceOptions& options = {});

}  // namespace hibana::graph
