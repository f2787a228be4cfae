// The work on a few of a row's rated entries at once, from which the solver's passes are made.
#if defined(HIBANA_KERNEL_ENTRIES) == defined(HWY_TARGET_TOGGLE)
#ifdef HIBANA_KERNEL_ENTRIES
#undef HIBANA_KERNEL_ENTRIES
#else
#define HIBANA_KERNEL_ENTRIES
#endif

#include <algorithm>
#include <array>

#include "kernels/solve.hpp"
#include "kernels/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace hibana::ml::kernels::HWY_NAMESPACE {

// Rows handled together, which hides the latency of each one's sums.
constexpr std::size_t fused = 8;

template <std::size_t N>
using Group = std::array<const float*, N>;

// The other side's rows for N entries from `first` on.
template <std::size_t N>
HWY_INLINE Group<N> rows_at(const RowSystem& system, std::size_t first) {
  Group<N> rows;
  for (std::size_t j = 0; j < N; ++j) rows[j] = system.fixed[system.columns[first + j]];
  return rows;
}

// out = a + scale b
HWY_INLINE void combine(const float* a, float scale, const float* b, std::size_t width,
                        float* out) {
  for (std::size_t k = 0; k < width; k += lanes) {
    hn::Store(hn::MulAdd(hn::Set(tag, scale), hn::Load(tag, b + k), hn::Load(tag, a + k)), tag,
              out + k);
  }
}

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
  const Group<N> rows = rows_at<N>(system, first);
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
  const Group<Next> next = rows_at<Next>(system, first + N);
  add_scaled(rows, scales, system.fixed.width, out, next);
  return fit;
}

}  // namespace hibana::ml::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
