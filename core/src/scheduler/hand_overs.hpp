#pragma once

// Hand-overs, whether an executor is leaving or a loop is about to run on newcomers.

#include <vector>

#include "hibana/function_ref.hpp"
#include "scheduler/board.hpp"

namespace hibana::detail {

void send_hand_over(Board& board, Seat& sender, std::vector<Holding> copies);
/// Whether a hand-over that is under way is to make such a copy.
bool any_copy(const Board& board, FunctionRef<bool(const Holding&)> matches);

/// Has the loop results that a loop reads copied to where it will run, or else every later loop
/// would fetch them again. Returns false while it should wait for that, and otherwise points the
/// stage at the copies. What cannot be copied just now is fetched.
bool bring_inputs(Board& board, Stage& loop);

}  // namespace hibana::detail
