// Coordinate descent on one factor row. Each step moves one entry to its best value that is not
// below zero, and so needs a whole row of the normal matrix: unlike conjugate gradient, this forms
// it, at nk^2 operations, and then a sweep over the entries costs only k^2.

#include "kernels/nonnegative.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/products.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nonnegative.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/entries.hpp"

HWY_BEFORE_NAMESPACE();
namespace hibana::ml::kernels::HWY_NAMESPACE {
namespace {

// Adds the entries' share to the upper triangle of `a`, and to `b`.
void add_rated_rows(const RowSystem& system, float* a, float* b, float* scratch) {
  const std::size_t width = system.fixed.width;
  float* const product = scratch;
  float* const gathered = scratch + (width * width);
  for (std::size_t first = 0; first < system.columns.size(); first += gathered_rows) {
    const std::size_t count = std::min(gathered_rows, system.columns.size() - first);
    for (std::size_t j = 0; j < count; ++j) {
      const float* const y = system.fixed[system.columns[first + j]];
      const auto root = hn::Sqrt(hn::Set(tag, system.weights[first + j]));
      for (std::size_t k = 0; k < width; k += lanes) {
        hn::Store(hn::Mul(root, hn::Load(tag, y + k)), tag, gathered + (j * width) + k);
      }
      combine(b, system.targets[first + j], y, width, b);
    }
    kernels::gram({gathered, count, width, width}, product);
    for (std::size_t i = 0; i < width; ++i) {
      const std::size_t from = i / lanes * lanes;
      float* const row = a + (i * width) + from;
      combine(row, 1, product + (i * width) + from, width - from, row);
    }
  }
}

}  // namespace

float solve_nonnegative(const RowSystem& system, const float* square, std::size_t bounded,
                        int sweeps, float* x, float* scratch) {
  const std::size_t width = system.fixed.width;
  float* const b = scratch;
  float* const slope = b + width;  // A x - b
  float* const a = slope + width;
  std::fill_n(scratch, (2 + width) * width, 0.0F);
  if (square != nullptr) std::copy_n(square, width * width, a);
  add_rated_rows(system, a, b, a + (width * width));
  for (std::size_t i = 0; i < width; ++i) {
    for (std::size_t j = 0; j < i; ++j) a[(i * width) + j] = a[(j * width) + i];
    a[(i * width) + i] += system.diagonal[i];
  }

  combine(slope, -1, b, width, slope);
  for (std::size_t k = 0; k < width; ++k) {
    if (x[k] != 0) combine(slope, x[k], a + (k * width), width, slope);
  }
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (std::size_t k = 0; k < width; ++k) {
      if (system.preconditioner[k] == 0 || (k < bounded && x[k] == 0 && slope[k] >= 0)) continue;
      float best = x[k] - (slope[k] / a[(k * width) + k]);
      if ((k < bounded ? best : std::abs(best)) < least_factor) best = 0;
      combine(slope, best - x[k], a + (k * width), width, slope);
      x[k] = best;
    }
  }
  float objective = 0;
  for (std::size_t k = 0; k < width; ++k) objective += x[k] * (slope[k] - b[k]);
  return objective;
}

}  // namespace hibana::ml::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hibana::ml::kernels {

HWY_EXPORT(solve_nonnegative);

float solve_nonnegative(const RowSystem& system, const float* square, std::size_t bounded,
                        int sweeps, float* x, float* scratch) {
  return HWY_DYNAMIC_DISPATCH(solve_nonnegative)(system, square, bounded, sweeps, x, scratch);
}

}  // namespace hibana::ml::kernels
#endif
