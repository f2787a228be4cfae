#pragma once

// Matrices from an index. The targets and their ancestors are copied out once, and one sweep down
// that copy then serves many sources, each in a lane of a vector.

#include "hibana/graph/routes/vertex_lists.hpp"
#include "index/kernels.hpp"
#include "index/metric.hpp"

namespace hibana::graph::cch {

/// The part of an index that leads down to some vertices.
struct Columns {
  Array<Stop> stops;
  Array<std::uint32_t> depths;
  std::variant<Array<std::uint32_t>, Array<std::uint64_t>> weights;
  std::uint32_t targets = 0;   ///< The distinct ones.
  Array<std::uint32_t> slots;  ///< For each column, which of those it is.
};

[[nodiscard]] Columns select_columns(const IndexData& index, std::span<const VertexId> to);

/// See `cost_matrix`. `columns` must be those of `to`.
[[nodiscard]] std::vector<PairCost> sweep_block(const IndexData& index, const Columns& columns,
                                                std::span<const VertexId> from,
                                                std::span<const VertexId> to, Cost limit);

/// The same as the cells of `dense_matrix`.
void sweep_cells(const IndexData& index, const Columns& columns, std::span<const VertexId> from,
                 std::span<const VertexId> to, Cost limit, std::span<double> cells);

}  // namespace hibana::graph::cch
