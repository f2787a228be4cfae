#pragma once

#include <cstdint>
#include <iterator>

#include "hibana/serial/hash.hpp"

namespace hibana::simulation {

/// The source of every choice in a schedule.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(mix(seed)) {}

  std::uint64_t word() { return mix(state_ += 0x9e3779b97f4a7c15U); }
  int below(std::size_t end) { return static_cast<int>(word() % end); }
  int between(int least, int most) { return least + below(most - least + 1); }
  bool one_in(int odds) { return below(odds) == 0; }
  auto& pick(auto& choices) { return *std::next(choices.begin(), below(choices.size())); }

 private:
  std::uint64_t state_;
};

}  // namespace hibana::simulation
