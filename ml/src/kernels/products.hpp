#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/rows.hpp"

namespace hibana::ml::kernels {

/// Writes Y'Y, a square as wide as Y that starts on a cache line. Only the entries on and above
/// the diagonal are meaningful.
void gram(Rows factors, float* out);

/// Replaces each of `count` adjacent rows, as wide as the square `matrix`, by its product with it.
void transform(float* rows, std::size_t count, Rows matrix);

struct Candidate {
  float score = 0;
  std::uint32_t item = 0;
};

/// One user's question to `select_best`, and its answer.
struct Selection {
  const float* factors = nullptr;
  std::span<const std::uint32_t> excluded;  ///< Ascending.
  std::vector<Candidate> best;              ///< Best first; a tie goes to the earlier item.
};

/// Users that `select_best` scores in one sweep over the items.
inline constexpr std::size_t selection_block = 64;

/// Finds each user's `count` items with the highest dot product, without storing the products.
void select_best(Rows items, std::size_t count, std::span<Selection> users);

}  // namespace hibana::ml::kernels
