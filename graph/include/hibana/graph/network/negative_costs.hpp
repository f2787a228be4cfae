#pragma once

#include <string_view>

#include "hibana/errors.hpp"

namespace hibana::graph {

/// What `Network::load` says after a negative cost.
inline constexpr std::string_view negative_cost_fault =
    " is negative, and routes need costs from 0 up";

/// Whether `Network::load` stopped at a negative cost, which an `Atlas` can hold.
[[nodiscard]] inline bool refuses_negative_cost(const InputError& error) {
  return std::string_view(error.what()).contains(negative_cost_fault);
}

}  // namespace hibana::graph
