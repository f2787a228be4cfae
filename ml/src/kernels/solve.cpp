// Conjugate gradient on one factor row. A product with the normal matrix is a pass over the rated
// rows of the other side, y (w y'p) for each: 2nk operations, where forming the matrix would take
// nk^2. Started from the last iteration's row, two or three steps are enough.

#include "kernels/solve.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/solve.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/entries.hpp"

HWY_BEFORE_NAMESPACE();
namespace hibana::ml::kernels::HWY_NAMESPACE {
namespace {

// In floats: the narrowest row that counts as wide, and about what stays in a core's own cache.
constexpr std::size_t wide = 8 * line;
constexpr std::size_t cached_floats = 100'000;

// out = A v - b, returning b'v; or out = A v.
template <bool WithTargets>
float multiply(const RowSystem& shared, const float* v, float* HWY_RESTRICT out) {
  const RowSystem system = shared;  // A copy that the stores below cannot alias.
  const std::size_t width = system.fixed.width;
  for (std::size_t k = 0; k < width; k += lanes) {
    hn::Store(hn::Mul(hn::Load(tag, system.diagonal + k), hn::Load(tag, v + k)), tag, out + k);
  }
  // The pass with targets is the first over these rows. Later ones find them in the cache, unless
  // they are very many. Wide rows are too many lines to ask for at once.
  const std::size_t count = system.columns.size();
  float fit = 0;
  std::size_t first = 0;
  if (width >= wide && (WithTargets || count * width > cached_floats)) {
    for (; first + (2 * fused) <= count; first += fused) {
      fit += add_entries<WithTargets, fused, fused>(system, first, v, out);
    }
  }
  Prefetcher ahead{.fixed = system.fixed, .columns = system.columns.subspan(first)};
  if constexpr (WithTargets) ahead.fetch(2 * fused);
  for (; first + fused <= count; first += fused) {
    if constexpr (WithTargets) ahead.fetch(fused);
    fit += add_entries<WithTargets, fused>(system, first, v, out);
  }
  for (; first < system.columns.size(); ++first) {
    fit += add_entries<WithTargets, 1>(system, first, v, out);
  }
  return fit;
}

// N entries' share of v'Av.
template <std::size_t N, std::size_t Next = 0>
HWY_INLINE float curve_entries(const RowSystem& system, std::size_t first, const float* v) {
  const Group<N> rows = rows_at<N>(system, first);
  const Group<Next> next = rows_at<Next>(system, first - Next);
  const std::array<float, N> scores = dots(rows, v, system.fixed.width, next);
  float sum = 0;
  for (std::size_t j = 0; j < N; ++j) sum += system.weights[first + j] * scores[j] * scores[j];
  return sum;
}

// v'Av, in half the work of A v. It goes backwards, so as to start with rows that the pass before
// it left in the cache.
float curvature_along(const RowSystem& system, const float* v) {
  Vector diagonal = hn::Zero(tag);
  for (std::size_t k = 0; k < system.fixed.width; k += lanes) {
    const Vector part = hn::Load(tag, v + k);
    diagonal = hn::MulAdd(hn::Mul(part, hn::Load(tag, system.diagonal + k)), part, diagonal);
  }
  float sum = hn::GetLane(hn::SumOfLanes(tag, diagonal));
  std::size_t end = system.columns.size();
  for (; end % fused != 0; --end) sum += curve_entries<1>(system, end - 1, v);
  if (end * system.fixed.width > cached_floats) {
    for (; end > fused; end -= fused) sum += curve_entries<fused, fused>(system, end - fused, v);
  }
  for (; end > 0; end -= fused) sum += curve_entries<fused>(system, end - fused, v);
  return sum;
}

}  // namespace

float solve_row(const RowSystem& system, int steps, float* x, float* scratch) {
  const std::size_t width = system.fixed.width;
  float* const gradient = scratch;
  float* const direction = scratch + width;
  float* const product = scratch + (2 * width);

  const Survey* const survey = system.survey;
  const float fit = survey != nullptr ? survey->fit : multiply<true>(system, x, gradient);
  for (std::size_t k = 0; survey != nullptr && k < width; ++k) {
    gradient[k] = survey->gradient[k] + (system.diagonal[k] * x[k]);
  }
  float objective = dot(x, gradient, width) - fit;

  float last_norm = 0;
  for (int step = 0; step < steps; ++step) {
    for (std::size_t k = 0; k < width; ++k) product[k] = system.preconditioner[k] * gradient[k];
    const float norm = dot(gradient, product, width);
    if (norm < 1e-20F) break;
    if (step == 0) {
      std::copy_n(product, width, direction);
    } else {
      combine(product, norm / last_norm, direction, width, direction);
    }
    last_norm = norm;
    const bool last = step + 1 == steps;  // Then the new gradient is of no use.
    if (!last) multiply<false>(system, direction, product);
    const float curvature =
        last ? curvature_along(system, direction) : dot(direction, product, width);
    if (curvature <= 0) break;
    const float length = norm / curvature;
    combine(x, -length, direction, width, x);
    if (!last) combine(gradient, -length, product, width, gradient);
    objective -= length * norm;
  }
  for (std::size_t k = 0; k < width; ++k) x[k] = std::abs(x[k]) < least_factor ? 0 : x[k];
  return objective;
}

}  // namespace hibana::ml::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hibana::ml::kernels {

HWY_EXPORT(solve_row);

float solve_row(const RowSystem& system, int steps, float* x, float* scratch) {
  return HWY_DYNAMIC_DISPATCH(solve_row)(system, steps, x, scratch);
}

}  // namespace hibana::ml::kernels
#endif
