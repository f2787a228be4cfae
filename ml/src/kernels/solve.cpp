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

HWY_BEFORE_NAMESPACE();
namespace hibana::ml::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);
using Vector = hn::Vec<decltype(tag)>;

// Rows handled together, which hides the latency of each one's sums.
constexpr std::size_t fused = 8;

// In floats: the narrowest row that counts as wide, and about what stays in a core's own cache.
constexpr std::size_t wide = 8 * line;
constexpr std::size_t cached_floats = 100'000;

template <std::size_t N>
using Group = std::array<const float*, N>;

// out += sum_j scales[j] rows[j]
// The rows are in the cache by now, so this is when memory is free to bring the `next` ones.
template <std::size_t N, std::size_t Next>
HWY_INLINE void add_scaled(const Group<N>& rows, const std::array<Vector, N>& scales,
                           std::size_t width, float* HWY_RESTRICT out, const Group<Next>& next) {
  for (std::size_t k = 0; k < width; k += lanes) {
    if (k % line == 0) {
      for (const float* row : next) __builtin_prefetch(row + k);
    }
    Vector sum = hn::Load(tag, out + k);
    for (std::size_t j = 0; j < N; ++j) {
      sum = hn::MulAdd(scales[j], hn::Load(tag, rows[j] + k), sum);
    }
    hn::Store(sum, tag, out + k);
  }
}

template <std::size_t N, std::size_t Next = 0>
HWY_INLINE std::array<float, N> dots(const Group<N>& rows, const float* v, std::size_t width,
                                     const Group<Next>& next = {}) {
  std::array<Vector, N> sums;
  for (std::size_t j = 0; j < N; ++j) sums[j] = hn::Mul(hn::Load(tag, rows[j]), hn::Load(tag, v));
  for (const float* row : next) __builtin_prefetch(row);
  for (std::size_t k = lanes; k < width; k += lanes) {
    if (k % line == 0) {
      for (const float* row : next) __builtin_prefetch(row + k);
    }
    const Vector part = hn::Load(tag, v + k);
    for (std::size_t j = 0; j < N; ++j) {
      sums[j] = hn::MulAdd(hn::Load(tag, rows[j] + k), part, sums[j]);
    }
  }
  std::array<float, N> result;
  for (std::size_t j = 0; j < N; ++j) result[j] = hn::GetLane(hn::SumOfLanes(tag, sums[j]));
  return result;
}

HWY_INLINE float dot(const float* a, const float* b, std::size_t width) {
  return dots<1>({a}, b, width)[0];
}

// Asks for rows a little before they are needed.
struct Prefetcher {
  Rows fixed;
  std::span<const std::uint32_t> columns;

  HWY_INLINE void fetch(std::size_t rows) {
    rows = std::min(rows, columns.size());
    for (const std::uint32_t column : columns.first(rows)) {
      for (std::size_t k = 0; k < fixed.width; k += line) {
        __builtin_prefetch(fixed[column] + k);
      }
    }
    columns = columns.subspan(rows);
  }
};

// Adds N entries' share of A v - b (or of A v) to `out`, and returns their share of b'v.
template <bool WithTargets, std::size_t N, std::size_t Next = 0>
HWY_INLINE float add_entries(const RowSystem& system, std::size_t first, const float* v,
                             float* HWY_RESTRICT out) {
  Group<N> rows;
  for (std::size_t j = 0; j < N; ++j) rows[j] = system.fixed[system.columns[first + j]];
  const std::array<float, N> scores = dots(rows, v, system.fixed.width);
  std::array<Vector, N> scales;
  float fit = 0;
  for (std::size_t j = 0; j < N; ++j) {
    float scale = system.weights[first + j] * scores[j];
    if constexpr (WithTargets) {
      scale -= system.targets[first + j];
      fit += system.targets[first + j] * scores[j];
    }
    scales[j] = hn::Set(tag, scale);
  }
  Group<Next> next;
  for (std::size_t j = 0; j < Next; ++j) next[j] = system.fixed[system.columns[first + N + j]];
  add_scaled(rows, scales, system.fixed.width, out, next);
  return fit;
}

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
  Group<N> rows;
  for (std::size_t j = 0; j < N; ++j) rows[j] = system.fixed[system.columns[first + j]];
  Group<Next> next;
  for (std::size_t j = 0; j < Next; ++j) next[j] = system.fixed[system.columns[first - Next + j]];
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

// out = a + scale b
HWY_INLINE void combine(const float* a, float scale, const float* b, std::size_t width,
                        float* out) {
  for (std::size_t k = 0; k < width; k += lanes) {
    hn::Store(hn::MulAdd(hn::Set(tag, scale), hn::Load(tag, b + k), hn::Load(tag, a + k)), tag,
              out + k);
  }
}

template <std::size_t N>
HWY_INLINE float survey_entries(const RowSystem& system, std::size_t first, const float* x,
                                const Survey& out) {
  const std::size_t width = system.fixed.width;
  Group<N> rows;
  for (std::size_t j = 0; j < N; ++j) rows[j] = system.fixed[system.columns[first + j]];
  for (std::size_t k = 0; k < width; k += lanes) {
    Vector squares = hn::Load(tag, out.squares + k);
    Vector variances = hn::Load(tag, out.variances + k);
    for (std::size_t j = 0; j < N; ++j) {
      const Vector mean = hn::Load(tag, rows[j] + k);
      if (out.copies != nullptr) hn::Store(mean, tag, out.copies + ((first + j) * width) + k);
      squares = hn::MulAdd(mean, mean, squares);
      variances = hn::Add(variances, hn::Load(tag, rows[j] + width + k));
    }
    hn::Store(squares, tag, out.squares + k);
    hn::Store(variances, tag, out.variances + k);
  }
  return add_entries<true, N>(system, first, x, out.gradient);
}

// At the default rank of explicit ALS, a survey's sums fit in registers.
constexpr std::size_t narrow = 2 * line;

HWY_INLINE float survey_narrow_entries(const RowSystem& system, const float* x, const Survey& out) {
  constexpr std::size_t parts = narrow / lanes;
  constexpr std::size_t ahead = 2 * fused;
  std::array<Vector, parts> squares;
  squares.fill(hn::Zero(tag));
  auto variances = squares;
  auto gradient = squares;
  Vector fit = hn::Zero(tag);
  const std::size_t count = system.columns.size();
  for (std::size_t j = 0; j < count; ++j) {
    const float* const later = system.fixed[system.columns[std::min(j + ahead, count - 1)]];
    for (std::size_t k = 0; k < 2 * narrow; k += line) __builtin_prefetch(later + k);
    const float* const row = system.fixed[system.columns[j]];
    std::array<Vector, parts> y;
    std::array products{hn::Zero(tag), hn::Zero(tag)};
    for (std::size_t p = 0; p < parts; ++p) {
      y[p] = hn::Load(tag, row + (p * lanes));
      squares[p] = hn::MulAdd(y[p], y[p], squares[p]);
      variances[p] = hn::Add(variances[p], hn::Load(tag, row + narrow + (p * lanes)));
      products[p % 2] = hn::MulAdd(y[p], hn::Load(tag, x + (p * lanes)), products[p % 2]);
    }
    const Vector score = hn::SumOfLanes(tag, hn::Add(products[0], products[1]));
    const Vector target = hn::Set(tag, system.targets[j]);
    const Vector scale = hn::MulSub(hn::Set(tag, system.weights[j]), score, target);
    fit = hn::MulAdd(target, score, fit);
    for (std::size_t p = 0; p < parts; ++p) {
      gradient[p] = hn::MulAdd(scale, y[p], gradient[p]);
      if (out.copies != nullptr) hn::Store(y[p], tag, out.copies + (j * narrow) + (p * lanes));
    }
  }
  for (std::size_t p = 0; p < parts; ++p) {
    hn::Store(squares[p], tag, out.squares + (p * lanes));
    hn::Store(variances[p], tag, out.variances + (p * lanes));
    hn::Store(gradient[p], tag, out.gradient + (p * lanes));
  }
  return hn::GetLane(fit);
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

void survey_row(const RowSystem& shared, const float* x, Survey& survey) {
  const RowSystem system = shared;  // Copies that the stores below cannot alias.
  const Survey out = survey;
  Prefetcher ahead{.fixed = system.fixed, .columns = system.columns};
  ahead.fixed.width *= 2;
  ahead.fetch(2 * fused);
  if (system.fixed.width == narrow) {
    survey.fit = survey_narrow_entries(system, x, out);
    return;
  }
  for (float* sums : {out.squares, out.variances, out.gradient}) {
    std::fill_n(sums, system.fixed.width, 0.0F);
  }
  float fit = 0;
  std::size_t first = 0;
  for (; first + fused <= system.columns.size(); first += fused) {
    ahead.fetch(fused);
    fit += survey_entries<fused>(system, first, x, out);
  }
  for (; first < system.columns.size(); ++first) fit += survey_entries<1>(system, first, x, out);
  survey.fit = fit;
}

}  // namespace hibana::ml::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hibana::ml::kernels {

HWY_EXPORT(solve_row);
HWY_EXPORT(survey_row);

float solve_row(const RowSystem& system, int steps, float* x, float* scratch) {
  return HWY_DYNAMIC_DISPATCH(solve_row)(system, steps, x, scratch);
}

void survey_row(const RowSystem& system, const float* x, Survey& survey) {
  HWY_DYNAMIC_DISPATCH(survey_row)(system, x, survey);
}

}  // namespace hibana::ml::kernels
#endif
