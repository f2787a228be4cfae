#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hibana/loop/peer.hpp"
#include "ratings/entries.hpp"

namespace hibana::ml::detail {

/// Where one side's rows are divided: partition `p` owns from `starts[p]` up to `starts[p + 1]`.
struct Cuts {
  std::vector<std::uint32_t> starts;

  [[nodiscard]] std::uint32_t total() const { return starts.back(); }
  [[nodiscard]] std::uint32_t size(std::size_t part) const {
    return starts[part + 1] - starts[part];
  }
  [[nodiscard]] std::size_t owner_of(std::uint32_t row) const {
    std::size_t owner = 0;
    for (std::size_t left = starts.size() - 1; left > 1; left -= left / 2) {
      owner += starts[owner + (left / 2)] <= row ? left / 2 : 0;
    }
    return owner;
  }
};

/// Cuts the `total` rows that one column of the runs names, between whole groups of rows, so that
/// every partition has about the same work.
Rounds<Cuts> balanced_cuts(Peer& peer, const Runs& runs, Array<std::uint32_t> Run::* column,
                           std::uint32_t total);

}  // namespace hibana::ml::detail
