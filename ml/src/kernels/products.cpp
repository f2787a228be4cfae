// Dense matrix products, built from one register tile of outer products.

#include "kernels/products.hpp"

#include <algorithm>
#include <array>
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

// Users lie across the lanes, so the items are read in place and the test against each user's
// bar is one comparison of vectors.
void select_for_block(Rows items, std::size_t count, std::span<Selection> users) {
  constexpr std::size_t vectors = 2;
  constexpr float infinity = std::numeric_limits<float>::infinity();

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

  for (std::size_t item = 0; item < items.count; item += height) {
    std::array<const float*, height> left;
    for (std::size_t i = 0; i < height; ++i) left[i] = items[std::min(item + i, items.count - 1)];
    for (std::size_t first = 0; first < users.size(); first += vectors * lanes) {
      const auto tile = product_tile<vectors>(
          left, 1, {.data = &panel[first], .count = items.width, .stride = selection_block});
      for (std::size_t i = 0; i < height; ++i) {
        for (std::size_t j = 0; j < vectors; ++j) {
          const std::size_t u = first + (j * lanes);
          if (HWY_UNLIKELY(!hn::AllFalse(tag, hn::Gt(tile[i][j], hn::Load(tag, &bars[u])))) &&
              item + i < items.count) {
            offer_to_lanes(tile[i][j], item + i, count, &users[u], &bars[u]);
          }
        }
      }
    }
  }
  for (Selection& user : users) std::ranges::sort_heap(user.best, better);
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

void select_best(Rows items, std::size_t count, std::span<Selection> users) {
  for (std::size_t first = 0; count > 0 && first < users.size(); first += selection_block) {
    select_for_block(items, count,
                     users.subspan(first, std::min(selection_block, users.size() - first)));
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

void select_best(Rows items, std::size_t count, std::span<Selection> users) {
  HWY_DYNAMIC_DISPATCH(select_best)(items, count, users);
}

}  // namespace hibana::ml::kernels
#endif
