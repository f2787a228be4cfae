#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "hibana/array.hpp"
#include "hibana/loop/peer.hpp"
#include "hibana/ml/fit.hpp"
#include "kernels/rows.hpp"
#include "ratings/blocks.hpp"

namespace hibana::ml::detail {

/// A partition's factor rows for one side, one for each slot of the side's block: its own rows,
/// which it solves, and then copies of the rows that it imports.
struct FactorTable {
  std::size_t own_rows = 0;
  std::size_t width = 0;
  /// Floats in a row: `width` factors and then, for explicit ALS, their variances.
  std::size_t stride = 0;
  Array<float> data;

  /// Zeros.
  static FactorTable for_block(const Block& block, std::size_t width, std::size_t stride);

  [[nodiscard]] float* operator[](std::size_t slot) { return data.data() + (slot * stride); }
  [[nodiscard]] kernels::Rows factors() const {
    return {.data = data.data(), .count = data.size() / stride, .width = width, .stride = stride};
  }
  [[nodiscard]] kernels::Rows own_factors() const { return factors().slice(0, own_rows); }
  [[nodiscard]] std::span<const float> own_floats() const {
    return std::span(data).first(own_rows * stride);
  }
  [[nodiscard]] bool is_finite() const;

  /// Fills the factors of each own row from the seed and the row's id alone, within `size` of zero.
  void randomise(const Block& block, const Fit& fit, float size);
};

/// The most of a table that one partition sends another in a round.
inline constexpr std::size_t floats_a_letter = 1 << 16;

/// Brings the imported rows up to date.
Rounds<> share_factors(Peer& peer, const Block& block, FactorTable& table);

}  // namespace hibana::ml::detail
