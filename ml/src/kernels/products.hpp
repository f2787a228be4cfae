#pragma once

#include <cstdint>
#include <functional>
#include <optional>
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
  /// For exclusions that are dear to list. It is asked only about items that would be chosen.
  std::function<bool(std::uint32_t)> refuses = {};
  std::vector<Candidate> best;  ///< Best first; a tie goes to the earlier item.
};

/// What `select_best` may be told about the items.
struct Catalogue {
  /// Each row's Euclidean length. It changes no answer, but with `order` spares reading most rows.
  std::span<const float> lengths = {};
  /// What multiplies each item's product. None is negative.
  std::span<const float> scales = {};
  /// The only items that may be chosen. With `lengths` and no `scales`, the longest comes first.
  std::optional<std::span<const std::uint32_t>> order = {};
  std::span<const std::uint32_t> denied = {};  ///< To every user. Ascending.
};

/// Users that `select_best` scores in one sweep over the items.
inline constexpr std::size_t selection_block = 64;

/// Finds each user's `count` items with the highest dot product, without storing the products. A
/// user's scores have the same bits whoever else is in `users`.
void select_best(Rows items, std::size_t count, std::span<Selection> users,
                 const Catalogue& catalogue = {});

[[nodiscard]] float length_of(std::span<const float> row);

}  // namespace hibana::ml::kernels
