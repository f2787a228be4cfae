// Dense matrix products, built from one register tile of outer products.

#include "kernels/products.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/products.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hibana::ml::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);
using Vector = hn::Vec<decltype(tag)>;

// Rows in a tile of two vectors: as many as the registers hold.
constexpr std::size_t height = lanes == line ? 8 : 4;

// tile[i][j] = sum over k of left[i][k * step] * (vector j of right[k])
template <std::size_t Vectors>
HWY_INLINE auto product_tile(const std::array<const float*, height>& left, std::size_t step,
                             Rows right) {
  std::array<std::array<Vector, Vectors>, height> tile;
  for (auto& row : tile) {
    for (Vector& sum : row) sum = hn::Zero(tag);
  }
  for (std::size_t k = 0; k < right.count; ++k) {
    for (std::size_t i = 0; i < height; ++i) {
      const Vector scale = hn::Set(tag, left[i][k * step]);
      for (std::size_t j = 0; j < Vectors; ++j) {
        tile[i][j] = hn::MulAdd(scale, hn::Load(tag, right[k] + (j * lanes)), tile[i][j]);
      }
    }
  }
  return tile;
}

// Writes `Vectors` vectors of the product's rows, from `column` on.
template <std::size_t Vectors>
HWY_INLINE void store_product(const std::array<const float*, height>& left, std::size_t step,
                              Rows right, std::size_t column, float* out) {
  right.data += column;
  const auto tile = product_tile<Vectors>(left, step, right);
  for (std::size_t i = 0; i < height; ++i) {
    for (std::size_t j = 0; j < Vectors; ++j) {
      hn::Store(tile[i][j], tag, out + (i * right.width) + column + (j * lanes));
    }
  }
}

// Writes `height` rows of a product, from `column` to their end.
void multiply_rows(const std::array<const float*, height>& left, std::size_t step, Rows right,
                   std::size_t column, float* out) {
  for (; column + (2 * lanes) <= right.width; column += 2 * lanes) {
    store_product<2>(left, step, right, column, out);
  }
  if (column < right.width) store_product<1>(left, step, right, column, out);
}

bool better(const Candidate& a, const Candidate& b) {
  return a.score > b.score || (a.score == b.score && a.item < b.item);
}

// Items come in ascending order, so the excluded ones can be dropped as they are passed.
// `best` is a heap with the worst on top, whose score becomes the bar once the heap is full.
void offer(Selection& user, Candidate candidate, std::size_t count, float& bar) {
  auto& excluded = user.excluded;
  while (!excluded.empty() && excluded.front() < candidate.item) excluded = excluded.subspan(1);
  if (!excluded.empty() && excluded.front() == candidate.item) return;
  if (user.refuses && user.refuses(candidate.item)) return;
  if (user.best.size() == count) {
    std::ranges::pop_heap(user.best, better);
    user.best.pop_back();
  }
  user.best.push_back(candidate);
  std::ranges::push_heap(user.best, better);
  if (user.best.size() == count) bar = user.best.front().score;
}

// Offers an item to those of a vector of users whose bar it clears.
HWY_NOINLINE void offer_to_lanes(Vector scores, std::size_t item, std::size_t count,
                                 Selection* users, float* bars) {
  HWY_ALIGN std::array<float, lanes> score;
  hn::Store(scores, tag, score.data());
  std::uint64_t cleared = 0;
  hn::StoreMaskBits(tag, hn::Gt(scores, hn::Load(tag, bars)),
                    reinterpret_cast<std::uint8_t*>(&cleared));
  for (; cleared != 0; cleared &= cleared - 1) {
    const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero64(cleared);
    offer(users[lane], {.score = score[lane], .item = static_cast<std::uint32_t>(item)}, count,
          bars[lane]);
  }
}

constexpr float infinity = std::numeric_limits<float>::infinity();

// More than two orders of summing a product can differ by, as a share of |x| |y|.
float rounding_of(std::size_t width) { return static_cast<float>(width + 8) * 0x1p-22F; }

// Deals out the allowed items in ascending order. No product exceeds |x| |y|, so it passes over
// those that are too short to clear any user's bar.
class Sieve {
 public:
  Sieve(Rows items, const Catalogue& catalogue, std::span<const Selection> users)
      : catalogue_(catalogue), end_(catalogue.allowed ? catalogue.allowed->size() : items.count) {
    if (catalogue.lengths.empty() || !catalogue.scales.empty()) return;
    for (const Selection& user : users) {
      reaches_.push_back(length_of({user.factors, items.width}) * (1 + rounding_of(items.width)));
    }
  }

  // Empty at the end.
  std::span<const std::uint32_t> next(const float* bars) {
    float shortest = reaches_.empty() ? 0 : infinity;
    for (std::size_t u = 0; u < reaches_.size(); ++u) {
      shortest = std::min(shortest, bars[u] > 1e-20F ? bars[u] / reaches_[u] : 0);
    }
    const std::uint32_t* allowed = catalogue_.allowed ? catalogue_.allowed->data() : nullptr;
    const float* lengths = catalogue_.lengths.data();
    std::size_t found = 0;
    std::size_t place = place_;
    for (const std::size_t end = end_; place < end && found < dealt_.size(); ++place) {
      const std::uint32_t item = allowed != nullptr ? allowed[place] : place;
      dealt_[found] = item;
      found += shortest == 0 || lengths[item] >= shortest ? 1 : 0;
    }
    place_ = place;
    return {dealt_.data(), found};
  }

  [[nodiscard]] float scale(std::uint32_t item) const {
    return catalogue_.scales.empty() ? 1 : catalogue_.scales[item];
  }

 private:
  const Catalogue& catalogue_;
  std::size_t place_ = 0;
  std::size_t end_;
  std::vector<float> reaches_;
  std::array<std::uint32_t, 8 * height> dealt_{};
};

// Users lie across the lanes, so the items are read in place and the test against each user's
// bar is one comparison of vectors.
void select_for_block(Rows items, const Catalogue& catalogue, std::size_t count,
                      std::span<Selection> users) {
  constexpr std::size_t vectors = 2;

  const auto panel = hwy::AllocateAligned<float>(items.width * selection_block);
  std::fill_n(panel.get(), items.width * selection_block, 0.0F);
  HWY_ALIGN std::array<float, selection_block> bars;
  bars.fill(infinity);
  for (std::size_t u = 0; u < users.size(); ++u) {
    bars[u] = -infinity;
    for (std::size_t k = 0; k < items.width; ++k) {
      panel[(k * selection_block) + u] = users[u].factors[k];
    }
  }

  Sieve sieve(items, catalogue, users);
  for (auto dealt = sieve.next(bars.data()); !dealt.empty(); dealt = sieve.next(bars.data())) {
    for (std::size_t at = 0; at < dealt.size(); at += height) {
      std::array<const float*, height> left;
      std::array<float, height> scales;
      for (std::size_t i = 0; i < height; ++i) {
        const std::uint32_t item = dealt[std::min(at + i, dealt.size() - 1)];
        left[i] = items[item];
        scales[i] = sieve.scale(item);
      }
      for (std::size_t first = 0; first < users.size(); first += vectors * lanes) {
        const auto tile = product_tile<vectors>(
            left, 1, {.data = &panel[first], .count = items.width, .stride = selection_block});
        for (std::size_t i = 0; i < height; ++i) {
          for (std::size_t j = 0; j < vectors; ++j) {
            const std::size_t u = first + (j * lanes);
            const Vector scores = hn::Mul(tile[i][j], hn::Set(tag, scales[i]));
            if (HWY_UNLIKELY(!hn::AllFalse(tag, hn::Gt(scores, hn::Load(tag, &bars[u])))) &&
                at + i < dealt.size()) {
              offer_to_lanes(scores, dealt[at + i], count, &users[u], &bars[u]);
            }
          }
        }
      }
    }
  }
}

// One user would fill one lane of a tile. So each product is first estimated along the row, and the
// few that may clear the bar are summed again in the tile's order.
void select_for_one(Rows items, const Catalogue& catalogue, std::size_t count, Selection& user) {
  const float* x = user.factors;
  const float slack = length_of({x, items.width}) * rounding_of(items.width);
  float bar = -infinity;
  Sieve sieve(items, catalogue, {&user, 1});
  for (auto dealt = sieve.next(&bar); !dealt.empty(); dealt = sieve.next(&bar)) {
    for (const std::uint32_t item : dealt) {
      const float* y = items[item];
      Vector sum = hn::Zero(tag);
      for (std::size_t k = 0; k < items.width; k += lanes) {
        sum = hn::MulAdd(hn::Load(tag, y + k), hn::LoadU(tag, x + k), sum);
      }
      const float most = hn::GetLane(hn::SumOfLanes(tag, sum)) + (slack * catalogue.lengths[item]) +
                         std::numeric_limits<float>::min();
      if (HWY_LIKELY(most * sieve.scale(item) <= bar)) continue;
      sum = hn::Zero(tag);
      for (std::size_t k = 0; k < items.width; ++k) {
        sum = hn::MulAdd(hn::Set(tag, y[k]), hn::Set(tag, x[k]), sum);
      }
      const float score = hn::GetLane(sum) * sieve.scale(item);
      if (score > bar) offer(user, {.score = score, .item = item}, count, bar);
    }
  }
}

}  // namespace

void gram(Rows factors, float* out) {
  for (std::size_t row = 0; row < factors.width; row += height) {
    std::array<const float*, height> left;
    for (std::size_t i = 0; i < height; ++i) left[i] = factors.data + row + i;
    multiply_rows(left, factors.stride, factors, row / lanes * lanes, out + (row * factors.width));
  }
}

void transform(float* rows, std::size_t count, Rows matrix) {
  const std::size_t width = matrix.width;
  const auto product = hwy::AllocateAligned<float>(height * width);
  for (std::size_t row = 0; row < count; row += height) {
    std::array<const float*, height> left;
    for (std::size_t i = 0; i < height; ++i)
      left[i] = rows + (std::min(row + i, count - 1) * width);
    multiply_rows(left, 1, matrix, 0, product.get());
    std::copy_n(product.get(), std::min(height, count - row) * width, rows + (row * width));
  }
}

void select_best(Rows items, std::size_t count, std::span<Selection> users,
                 const Catalogue& catalogue) {
  constexpr std::size_t few = 3;
  for (std::size_t first = 0; count > 0 && first < users.size(); first += selection_block) {
    const auto block = users.subspan(first, std::min(selection_block, users.size() - first));
    if (block.size() > few || catalogue.lengths.empty()) {
      select_for_block(items, catalogue, count, block);
    } else {
      for (Selection& user : block) select_for_one(items, catalogue, count, user);
    }
    for (Selection& user : block) std::ranges::sort_heap(user.best, better);
  }
}

}  // namespace hibana::ml::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hibana::ml::kernels {

HWY_EXPORT(gram);
HWY_EXPORT(transform);
HWY_EXPORT(select_best);

void gram(Rows factors, float* out) { HWY_DYNAMIC_DISPATCH(gram)(factors, out); }

void transform(float* rows, std::size_t count, Rows matrix) {
  HWY_DYNAMIC_DISPATCH(transform)(rows, count, matrix);
}

void select_best(Rows items, std::size_t count, std::span<Selection> users,
                 const Catalogue& catalogue) {
  HWY_DYNAMIC_DISPATCH(select_best)(items, count, users, catalogue);
}

float length_of(std::span<const float> row) {
  const float* entries = row.data();
  double squares = 0;
#pragma omp simd reduction(+ : squares)
  for (std::size_t k = 0; k < row.size(); ++k) squares += double{entries[k]} * entries[k];
  return static_cast<float>(std::sqrt(squares));
}

}  // namespace hibana::ml::kernels
#endif
