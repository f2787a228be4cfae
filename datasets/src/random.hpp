// Random numbers that depend only on a seed and a position, so that any task can make any part of
// an input. The standard library's distributions differ between implementations, and are not used.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace hibana::datasets {

/// SplitMix64's finaliser.
constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// What a stream is for. Streams with different purposes are unrelated.
enum class Purpose : std::uint8_t { ids, district, link, place, activity, user, item, word, line };

class Random {
 public:
  Random(std::uint64_t seed, Purpose purpose, std::uint64_t position = 0)
      : state_(mix(mix(mix(seed) + static_cast<std::uint64_t>(purpose)) + position)) {}

  std::uint64_t bits() { return mix(state_ += 0x9e3779b97f4a7c15); }

  std::uint32_t below(std::uint32_t bound) {
    return static_cast<std::uint32_t>(((bits() >> 32) * bound) >> 32);
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  /// Nearly a standard normal, and cheap: the sum of four uniform numbers.
  double bell() {
    const std::uint64_t x = bits();
    const std::uint64_t sum = (x & 0xffff) + (x >> 16 & 0xffff) + (x >> 32 & 0xffff) + (x >> 48);
    return (static_cast<double>(sum) * 0x1p-16 - 2) * std::numbers::sqrt3;
  }

  /// By the Box-Muller transform.
  double lognormal(double mu, double sigma) {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return std::exp(mu + sigma * radius * std::cos(2 * std::numbers::pi * uniform()));
  }

 private:
  std::uint64_t state_;
};

/// A random order of [0, size) that needs no table: a Feistel network over enough bits, applied
/// again until its result is in range.
class Permutation {
 public:
  Permutation(std::uint64_t size, Random random)
      : size_(size), half_((std::bit_width(size - 1) + 1) / 2), key_(random.bits()) {}

  std::uint32_t operator()(std::uint64_t x) const {
    do {
      for (int round = 0; round < rounds; ++round) x = swap_halves(scramble(x, round));
    } while (x >= size_);
    return static_cast<std::uint32_t>(x);
  }

  std::uint32_t inverse(std::uint64_t x) const {
    do {
      for (int round = rounds - 1; round >= 0; --round) x = scramble(swap_halves(x), round);
    } while (x >= size_);
    return static_cast<std::uint32_t>(x);
  }

 private:
  static constexpr int rounds = 4;

  std::uint64_t low(std::uint64_t x) const { return x & ((std::uint64_t{1} << half_) - 1); }
  std::uint64_t swap_halves(std::uint64_t x) const { return low(x) << half_ | x >> half_; }
  std::uint64_t scramble(std::uint64_t x, int round) const {
    return x ^ low(mix(key_ + low(x) * rounds + static_cast<std::uint64_t>(round))) << half_;
  }

  std::uint64_t size_;
  int half_;
  std::uint64_t key_;
};

}  // namespace hibana::datasets
