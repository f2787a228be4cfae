#pragma once

#include <string>
#include <vector>

#include "cluster/process.hpp"
#include "hibana/properties.hpp"

namespace hibana::detail {

/// Names the private folder in which `submit` leaves what a driver gets: `properties`, `storage`,
/// `files` and `python`. No value goes in the environment, which a resource manager may keep.
inline constexpr const char* submitted_variable = "HIBANA_SUBMITTED";

/// The path or URL of one of those, or nothing if this program was not submitted.
std::string submitted_part(const char* name);

/// Under Spark's name if it has one, so that a program's own use of that name overrides it.
Property in_sparks_spelling(Property property);

/// A file of properties as `submit` leaves it.
void save_properties(const std::string& path, const std::vector<Property>& properties);
/// Nothing if there is no such file.
std::vector<Property> load_properties(const std::string& path);

}  // namespace hibana::detail
