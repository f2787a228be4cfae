#include "als/factor_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "hibana/serial/hash.hpp"

namespace hibana::ml::detail {

FactorTable FactorTable::for_block(const Block& block, std::size_t width, std::size_t stride) {
  return {.own_rows = block.rows(),
          .width = width,
          .stride = stride,
          .data = Array<float>(block.slots() * stride, 0.0F)};
}

bool FactorTable::is_finite() const {
  return std::ranges::all_of(own_floats(), [](float value) { return std::isfinite(value); });
}

void FactorTable::randomise(const Block& block, const Fit& fit, float size) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  for (std::size_t row = 0; row < own_rows; ++row) {
    std::uint64_t state = mix(block.names[row].hash() + mix(fit.seed));
    for (float& factor : std::span((*this)[row], fit.rank)) {
      const auto fraction = static_cast<float>(mix(state += golden_ratio) >> 40U) * 0x1p-24F;
      // Columns with no negative entry are nearly parallel, unless most entries are small.
      const float square = fraction * fraction;
      factor = size * (fit.nonnegative ? square * square * square : (2 * fraction) - 1);
    }
  }
}

// The rows travel a piece at a time, or their copies in transit would outweigh the table.
Rounds<> share_factors(Peer& peer, const Block& block, FactorTable& table) {
  const std::size_t piece = floats_a_letter / table.stride;
  std::vector<std::size_t> counts;
  for (const Array<std::uint32_t>& rows : block.exports) counts.push_back(rows.size());

  std::size_t most = 0;
  std::vector<float*> next{table[table.own_rows]};  // For each sender.
  for (const auto& theirs : co_await peer.all_gather(std::move(counts))) {
    most = std::max(most, std::ranges::max(*theirs));
    next.push_back(next.back() + ((*theirs)[peer.index()] * table.stride));
  }
  for (std::size_t first = 0; first < most; first += piece) {
    std::vector<Array<float>> letters;
    for (const Array<std::uint32_t>& rows : block.exports) {
      const auto rest = std::span(rows).subspan(std::min(first, rows.size()));
      const auto chosen = rest.first(std::min(piece, rest.size()));
      float* letter = letters.emplace_back(chosen.size() * table.stride).data();
      for (const std::uint32_t row : chosen) letter = std::copy_n(table[row], table.stride, letter);
    }
    letters = co_await peer.exchange(std::move(letters));
    for (std::size_t sender = 0; sender < letters.size(); ++sender) {
      next[sender] = std::ranges::copy(letters[sender], next[sender]).out;
    }
  }
}

}  // namespace hibana::ml::detail
