#pragma once

#include <cstddef>

#include "formats/network_file.hpp"

namespace hibana::graph {

/// Turns the encoder's codes into positions in the draft's ids.
void place_vertices(IdEncoder& ids, AtlasDraft& draft);

/// Every column of one of `parts` parts of a table or a DIMACS file, with the ids that it names.
[[nodiscard]] AtlasDraft draft_of_part(const LinkSource& source, std::size_t part,
                                       std::size_t parts);

}  // namespace hibana::graph
