#include "build/cell_sketch.hpp"

#include <utility>

namespace hibana::graph::detail {

void CellSketch::reset(std::uint32_t size) {
  size_ = size;
  degrees_.assign(size, 0);
  neighbours_.assign(size, {size, size, size, size});
  order_.resize(size + 1);
}

// The order is its own queue. When a patch is full, what is left of the queue is set aside, and
// each of those vertices later seeds a patch.
std::span<const std::uint32_t> CellSketch::compact_order() {
  constexpr std::size_t patch_size = 32;
  std::vector<std::uint8_t> unseen(size_ + 1, 1);
  unseen[size_] = 0;
  std::vector<std::uint32_t> seeds;
  std::uint32_t* const order = order_.data();
  std::size_t head = 0;
  for (std::uint32_t fresh = 0; head < size_;) {
    if (seeds.empty()) {
      while (unseen[fresh] == 0) ++fresh;
      unseen[fresh] = 0;
      seeds.push_back(fresh);
    }
    std::size_t tail = head;
    order[tail++] = seeds.back();
    seeds.pop_back();
    for (const std::size_t full = head + patch_size; head < std::min(tail, full); ++head) {
      for (const auto neighbours = neighbours_[order[head]]; const std::uint32_t v : neighbours) {
        order[tail] = v;
        tail += std::exchange(unseen[v], 0);
      }
    }
    seeds.insert(seeds.end(), order + head, order + tail);
  }
  return {order, size_};
}

}  // namespace hibana::graph::detail
