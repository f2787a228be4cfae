// Dense matrix products.

#include "kernels/products.hpp"

#include <algorithm>
#include <array>

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/products.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace hibana::ml::kernels::HWY_NAMESPACE {
namespace {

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

}  // namespace hibana::ml::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hibana::ml::kernels {

HWY_EXPORT(gram);
HWY_EXPORT(transform);

void gram(Rows factors, float* out) { HWY_DYNAMIC_DISPATCH(gram)(factors, out); }

void transform(float* rows, std::size_t count, Rows matrix) {
  HWY_DYNAMIC_DISPATCH(transform)(rows, count, matrix);
}

}  // namespace hibana::ml::kernels
#endif
