#include "als/factor_table.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "hibana/serial/hash.hpp"
#include "parallel/team.hpp"

namespace hibana::ml::detail {

FactorTable FactorTable::for_block(const Block& block, std::size_t width, std::size_t stride) {
  return {.own_rows = block.rows(),
          .width = width,
          .stride = stride,
          .data = Array<float>(block.slots() * stride, 0.0F)};
}

void FactorTable::randomise(const Block& block, int rank, float size, std::uint64_t seed) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  for (std::size_t row = 0; row < own_rows; ++row) {
    std::uint64_t state = mix(block.names[row].hash() + mix(seed));
    for (float& factor : std::span((*this)[row], rank)) {
      const auto fraction = static_cast<float>(mix(state += golden_ratio) >> 40U) * 0x1p-24F;
      factor = size * ((2 * fraction) - 1);
    }
  }
}

Rounds<> share_factors(Peer& peer, const Block& block, FactorTable& table) {
  std::vector<Array<float>> outgoing;
  for (const Array<std::uint32_t>& rows : block.exports) {
    float* letter = outgoing.emplace_back(rows.size() * table.stride).data();
    for_each_share(peer.threads(), rows.size(), 4096, [&](Share share) {
      for (std::size_t i = share.begin; i < share.end; ++i) {
        std::copy_n(table[rows[i]], table.stride, letter + (i * table.stride));
      }
    });
  }
  float* next = table[table.own_rows];
  for (const Array<float>& letter : co_await peer.exchange(std::move(outgoing))) {
    next = std::ranges::copy(letter, next).out;
  }
}

}  // namespace hibana::ml::detail
