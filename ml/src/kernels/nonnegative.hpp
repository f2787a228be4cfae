#pragma once

#include <cstddef>

#include "kernels/solve.hpp"

namespace hibana::ml::kernels {

/// Rated rows that are multiplied together at a time.
inline constexpr std::size_t gathered_rows = 128;

constexpr std::size_t nonnegative_scratch_rows(std::size_t width) {
  return (2 * width) + gathered_rows + 2;
}

/// Improves `x` by `sweeps` of coordinate descent that keep its first `bounded` entries at or above
/// zero, and returns x'Ax - 2b'x. The upper triangle of `square`, if there is one, is added to A.
/// No weight is negative.
float solve_nonnegative(const RowSystem& system, const float* square, std::size_t bounded,
                        int sweeps, float* x, float* scratch);

}  // namespace hibana::ml::kernels
