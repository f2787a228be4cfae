#pragma once

#include <cstdint>
#include <span>

#include "kernels/rows.hpp"

namespace hibana::ml::kernels {

/// What one pass over the rated rows y finds.
/// The arrays start on cache lines and are as wide as y.
struct Survey {
  float* squares = nullptr;    ///< The sum of each entry's square.
  float* variances = nullptr;  ///< The sum of each entry's variance.
  float* gradient = nullptr;   ///< A x - b, without the diagonal's share.
  float* copies = nullptr;     ///< Unless null, gets each y, one after another.
  float fit = 0;               ///< b'x.
};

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
  /// If taken at the x that is to be improved, it spares the solver its first pass.
  const Survey* survey = nullptr;
};

/// Regularisation shrinks an unused factor geometrically, and denormal numbers would be slow. So a
/// factor smaller than this becomes zero.
inline constexpr float least_factor = 1e-12F;

/// Rows of scratch space that `solve_row` needs.
inline constexpr std::size_t solver_scratch_rows = 3;

/// Improves `x` by `steps` of conjugate gradient and returns x'Ax - 2b'x, which they minimise.
float solve_row(const RowSystem& system, int steps, float* x, float* scratch);

/// Fills in a survey at `x`. Each fixed row must be followed by its variances. The system's
/// diagonal and preconditioner are not read, so they may be made from what this finds.
void survey_row(const RowSystem& system, const float* x, Survey& survey);

}  // namespace hibana::ml::kernels
