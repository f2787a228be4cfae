// HyperLogLog. A hash's first bits choose a register, which keeps the highest rank seen: one more
// than the count of zeros that lead the remaining bits. The estimator is Ertl's, which needs no
// table of corrections for small counts.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "hibana/dataset.hpp"

namespace hibana::detail {
namespace {

/// What the empty registers weigh, given their share: x + the sum of x^(2^k) * 2^(k-1) from k = 1.
double weight_of_empty(double share) {
  double total = share;
  for (int k = 0; share > 0; ++k) {
    share *= share;
    total += std::ldexp(share, k);
  }
  return total;
}

}  // namespace

DistinctSketch DistinctSketch::with_error(double relative_error) {
  if (!(relative_error >= 0.001 && relative_error < 1)) {
    throw InputError(fmt::format(
        "the relative error of a distinct count is from 0.001 to below 1, not {}", relative_error));
  }
  const auto registers = static_cast<std::size_t>(std::ceil(std::pow(1.04 / relative_error, 2)));
  return {std::vector<std::uint8_t>(std::bit_ceil(std::max<std::size_t>(registers, 64)))};
}

void DistinctSketch::add(std::uint64_t hash) {
  hash = mix(hash + 1);  // The hash of 0 is 0, and a shuffle places keys by mix(hash).
  const int index_bits = std::countr_zero(ranks.size());
  std::uint8_t& rank = ranks[hash >> (64 - index_bits)];
  rank = std::max<int>(rank, std::countl_zero(hash << index_bits) + 1);
}

std::int64_t DistinctSketch::estimate() const {
  const auto registers = static_cast<double>(ranks.size());
  const auto empty = static_cast<double>(std::ranges::count(ranks, 0));
  if (empty == registers) return 0;
  double weight = registers * weight_of_empty(empty / registers);
  for (const int rank : ranks) weight += rank > 0 ? std::ldexp(1, -rank) : 0;
  return std::llround(registers * registers / (2 * std::numbers::ln2 * weight));
}

DistinctSketch MergeSketches::operator()(DistinctSketch sketch, const DistinctSketch& other) {
  std::ranges::transform(sketch.ranks, other.ranks, sketch.ranks.begin(), std::ranges::max);
  return sketch;
}

std::int64_t estimate_distinct(const NodePointer& hashes, double relative_error) {
  return Dataset<std::uint64_t>(hashes)
      .tree_aggregate(DistinctSketch::with_error(relative_error), AddToSketch{}, MergeSketches{})
      .estimate();
}

}  // namespace hibana::detail
