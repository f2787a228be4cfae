#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "hibana/array.hpp"
#include "kernels/products.hpp"
#include "model/stored_model.hpp"

namespace hibana::ml::detail {
namespace {

std::vector<float> lengths_over(kernels::Rows rows, std::size_t columns) {
  std::vector<float> lengths(rows.count);
  for (std::size_t row = 0; row < rows.count; ++row) {
    lengths[row] = kernels::length_of({rows[row], columns});
  }
  return lengths;
}

}  // namespace

std::span<const float> StoredRows::lengths() const {
  return known_lengths.get([this] { return lengths_over(all(), width); });
}

std::vector<std::uint32_t> StoredRows::longest_first(std::vector<std::uint32_t> rows) const {
  const auto length = lengths();
  Array<std::uint64_t> keys(rows.size());
  std::ranges::transform(rows, keys.begin(), [&](std::uint32_t row) {
    return (std::uint64_t{~std::bit_cast<std::uint32_t>(length[row])} << 32) | row;
  });
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending{});
  std::ranges::transform(keys, rows.begin(), [](auto key) { return std::uint32_t(key); });
  return rows;
}

std::span<const std::uint32_t> StoredRows::longest_first() const {
  return known_order.get([this] {
    std::vector<std::uint32_t> rows(all().count);
    std::iota(rows.begin(), rows.end(), 0U);
    return longest_first(std::move(rows));
  });
}

std::span<const float> StoredRows::scales() const {
  return known_scales.get([this] {
    std::vector<float> scales = lengths_over(all(), rank);
    for (float& scale : scales) scale = scale > rounding_noise ? 1 / scale : 0;
    return scales;
  });
}

const std::vector<double>& StoredRows::gram() const {
  return known_gram.get([this] {
    std::vector<double> square(rank * rank);
    add_gram(all(), rank, square);
    return square;
  });
}

void add_gram(kernels::Rows rows, std::size_t size, std::span<double> square) {
  constexpr std::size_t group = 256;  // Longer sums would lose too much in single precision.
  Array<float> part(rows.width * rows.width);
  for (std::size_t first = 0; first < rows.count; first += group) {
    kernels::gram(rows.slice(first, std::min(group, rows.count - first)), part.data());
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = i; j < size; ++j) square[(i * size) + j] += part[(i * rows.width) + j];
    }
  }
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) square[(i * size) + j] = square[(j * size) + i];
  }
}

}  // namespace hibana::ml::detail
