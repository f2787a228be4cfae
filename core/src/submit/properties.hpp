#pragma once

#include <string>
#include <vector>

#include "cluster/process.hpp"
#include "hibana/properties.hpp"

namespace hibana::detail {

/// Names the folder of `submitted_file`.
inline constexpr const char* files_variable = "HIBANA_FILES";

/// Under Spark's name if it has one, so that a program's own use of that name overrides it.
Property in_sparks_spelling(Property property);

/// Makes these the `submitted_properties` of a process that has this environment.
void hand_over(const std::vector<Property>& properties, Words& environment);

}  // namespace hibana::detail
