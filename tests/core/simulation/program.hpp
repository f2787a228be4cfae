#pragma once

// A random application, as plain data, and what it should give. Nothing here uses the engine.

#include <cstdint>
#include <vector>

#include "dice.hpp"

namespace hibana::simulation {

using Rows = std::vector<std::uint64_t>;
using Partitions = std::vector<Rows>;

/// One dataset. Each mixes its salt into every row, so a row in the wrong place shows.
struct Recipe {
  enum class Kind : std::uint8_t {
    source,
    slices,   ///< A map, a zip or a coalesce: an even share of each parent.
    concat,   ///< A union of two.
    product,  ///< Reads as a cartesian product of two does.
    shuffle,
    loop,
    fickle_shuffle,  ///< Deals its rows differently every time.
    throws,          ///< From partition `amount` on.
    refuses,         ///< Likewise, with an `InputError`.
    crashes,         ///< In partition `amount` alone.
  };

  Kind kind = Kind::source;
  int partitions = 1;
  std::vector<int> parents;
  std::uint64_t salt = 0;
  int amount = 0;  ///< For a loop, its rounds.

  [[nodiscard]] bool poisoned() const { return kind >= Kind::throws; }
};

/// Parents come first. A fickle shuffle has no child, and a poisoned dataset at most a shuffle.
using Program = std::vector<Recipe>;

Program random_program(Dice& dice, bool with_flaws);
/// Each dataset's rows, leaving poison aside.
std::vector<Partitions> evaluate(const Program& program);

}  // namespace hibana::simulation
