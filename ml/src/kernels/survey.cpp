// Explicit ALS's first pass over a row's entries, which sums their squares and variances, and takes
// the first gradient while it waits for memory.

#include <algorithm>
#include <array>

#include "kernels/solve.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/survey.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/entries.hpp"

HWY_BEFORE_NAMESPACE();
namespace hibana::ml::kernels::HWY_NAMESPACE {
namespace {

template <std::size_t N>
HWY_INLINE float survey_entries(const RowSystem& system, std::size_t first, const float* x,
                                const Survey& out) {
  const std::size_t width = system.fixed.width;
  const Group<N> rows = rows_at<N>(system, first);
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

HWY_EXPORT(survey_row);

void survey_row(const RowSystem& system, const float* x, Survey& survey) {
  HWY_DYNAMIC_DISPATCH(survey_row)(system, x, survey);
}

}  // namespace hibana::ml::kernels
#endif
