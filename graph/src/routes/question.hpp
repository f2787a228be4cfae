#pragma once

// A matrix or a list of pairs, cut into the blocks that tasks answer.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hibana/graph/routes/matrix.hpp"
#include "index/columns.hpp"
#include "routes/potentials.hpp"

namespace hibana::graph::detail {

struct Question {
  std::vector<VertexId> from;
  std::vector<VertexId> to;
  std::vector<VertexPair> pairs;  ///< In place of the two above.
  Potentials potentials;
  Cost limit = unreachable;
  bool backward = false;
  std::uint64_t blocks = 1;
  std::optional<cch::Columns> columns;  ///< If an index is to sweep them.
};

template <class T>
std::span<const T> share(const std::vector<T>& all, std::uint64_t block, std::uint64_t blocks) {
  return {all.data() + (all.size() * block / blocks),
          all.data() + (all.size() * (block + 1) / blocks)};
}

[[nodiscard]] Question plan_matrix(const Context& context, const Atlas& atlas,
                                   std::vector<VertexId> from, std::vector<VertexId> to,
                                   const DistanceOptions& options);
[[nodiscard]] Question plan_matrix(const Context& context, const RouteIndex& index,
                                   std::vector<VertexId> from, std::vector<VertexId> to,
                                   const DistanceOptions& options);

[[nodiscard]] std::vector<PairCost> answer(const Atlas& atlas, const Question& question, int block);
[[nodiscard]] std::vector<PairCost> answer(const RouteIndex& index, const Question& question,
                                           int block);

}  // namespace hibana::graph::detail
