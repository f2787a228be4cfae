#pragma once

#include <cstddef>

namespace hibana::ml::kernels {

/// Floats in a cache line. Factor rows are padded with zeros to whole lines, so that no kernel
/// needs a loop for a last partial vector.
inline constexpr std::size_t line = 16;

constexpr std::size_t padded(std::size_t columns) { return (columns + line - 1) / line * line; }

/// A view of a row-major matrix whose rows start on cache lines.
struct Rows {
  const float* data = nullptr;
  std::size_t count = 0;
  std::size_t width = 0;   ///< A multiple of `line`.
  std::size_t stride = 0;  ///< Floats from one row to the next.

  [[nodiscard]] const float* operator[](std::size_t row) const { return data + (row * stride); }

  [[nodiscard]] Rows slice(std::size_t first, std::size_t rows) const {
    return {.data = (*this)[first], .count = rows, .width = width, .stride = stride};
  }
};

}  // namespace hibana::ml::kernels
