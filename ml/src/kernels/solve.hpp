#pragma once

#include <cstdint>
#include <span>

#include "kernels/rows.hpp"

namespace hibana::ml::kernels {

/// The normal equations A x = b of one factor row, kept in pieces and never formed:
///
///     A = diag(diagonal) + sum_j weights[j] y_j y_j'     y_j = fixed[columns[j]]
///     b = sum_j targets[j] y_j
///
/// `diagonal` and `preconditioner` start on cache lines and are as wide as `fixed`.
struct RowSystem {
  Rows fixed;
  std::span<const std::uint32_t> columns;
  const float* weights = nullptr;
  const float* targets = nullptr;
  const float* diagonal = nullptr;
  /// Roughly 1 / A[k][k]. An entry of x whose preconditioner is zero is held constant.
  const float* preconditioner = nullptr;
};

/// Regularisation shrinks an unused factor geometrically, and denormal numbers would be slow. So a
/// factor smaller than this becomes zero.
inline constexpr float least_factor = 1e-12F;

/// Rows of scratch space that `solve_row` needs.
inline constexpr std::size_t solver_scratch_rows = 3;

/// Improves `x` by `steps` of conjugate gradient and returns x'Ax - 2b'x, which they minimise.
float solve_row(const RowSystem& system, int steps, float* x, float* scratch);

/// Sums the chosen rows, each of which holds `width / 2` means and then their variances, into
/// `sums`: first the squares of the means, then the variances. Unless `means` is null, the rows'
/// means are also copied there, one after another.
void sum_moments(Rows moments, std::span<const std::uint32_t> columns, float* sums, float* means);

}  // namespace hibana::ml::kernels
