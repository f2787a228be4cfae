#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace hibana::graph::detail {

/// The degree and up to four neighbours of each vertex of one cell, numbered from 0: little enough
/// to stay in the cache, and enough to tell which vertices should lie together in memory.
class CellSketch {
 public:
  void reset(std::uint32_t size);

  /// `to` may lie outside the cell.
  void add_edge(std::uint32_t from, std::uint32_t to) {
    neighbours_[from][degrees_[from]++ % 4] = std::min(to, size_);
  }

  [[nodiscard]] std::uint32_t degree(std::uint32_t v) const { return degrees_[v]; }

  /// All the vertices, as a chain of small breadth-first patches, each next to an earlier one. A
  /// search then uses all of a cache line at about the same time.
  std::span<const std::uint32_t> compact_order();

 private:
  std::uint32_t size_ = 0;  // Also the neighbour that stands for none.
  std::vector<std::uint32_t> degrees_;
  std::vector<std::array<std::uint32_t, 4>> neighbours_;
  std::vector<std::uint32_t> order_;
};

}  // namespace hibana::graph::detail
