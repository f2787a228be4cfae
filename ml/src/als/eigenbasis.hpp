#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "hibana/array.hpp"

namespace hibana::ml::detail {

struct Eigenbasis {
  /// An orthogonal matrix with the eigenvectors as its columns, the largest eigenvalue's first.
  Array<float> vectors;
  std::vector<float> values;
};

/// Decomposes a positive semi-definite matrix of `rank` rows, given as the rows of its upper
/// triangle. The result is padded with zeros to `width`.
[[nodiscard]] Eigenbasis eigenbasis(std::span<const double> triangle, std::size_t rank,
                                    std::size_t width);

}  // namespace hibana::ml::detail
