#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace hibana {

/// The words of a line: its runs of bytes between ASCII white space.
std::vector<std::string> split(std::string_view line);

/// The fewest bytes to insert, drop or replace to turn one text into another, for "did you mean".
std::size_t edit_distance(std::string_view from, std::string_view to);

}  // namespace hibana
