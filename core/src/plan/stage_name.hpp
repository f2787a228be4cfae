#pragma once

#include <string>

#include "plan/plan.hpp"

namespace hibana::detail {

/// A stage by its operators, such as `range > map > count`. A long one loses its middle.
std::string name_of(const Stage& stage);
/// Such as `partition 3 of range > map > count`.
std::string place_of(const Stage& stage, int partition);

}  // namespace hibana::detail
