#pragma once

#include <cstdint>

#include "requests.hpp"

namespace hibana::benchmark {

/// The count and the order-free digest of some pairs, as harness/pair_reference.py has them.
struct Tally {
  std::uint64_t count = 0;
  std::uint64_t digest = 0;

  static Tally of(std::uint64_t key, std::uint64_t value) { return {1, key * (2 * value + 1)}; }
  Tally operator+(const Tally& other) const { return {count + other.count, digest + other.digest}; }

  /// The digest is cut to fit a double.
  [[nodiscard]] Reply reply(const Stopwatch& timer) const {
    return {{"seconds", timer.seconds()}, {"count", count}, {"digest", digest >> 16U}};
  }
};

}  // namespace hibana::benchmark
