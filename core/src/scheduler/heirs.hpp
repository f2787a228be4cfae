#pragma once

#include <optional>
#include <vector>

#include "scheduler/board.hpp"

namespace hibana::detail {

/// The copies to make before this executor can leave, or nothing if no other could take them.
/// Partitions of the same number go to the same heir, since tasks read them together.
std::optional<std::vector<Holding>> copies_needed(Board& board, const Seat& leaver);

}  // namespace hibana::detail
