#pragma once

// "Did you mean", for a name that a network lacks.

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "hibana/ids/id_list.hpp"

namespace hibana::graph {

/// How far an id is from the one that was asked for, and the id.
using Suggestion = std::pair<std::size_t, Id>;

/// The few of `names` that a slip in typing could have turned into `asked`.
[[nodiscard]] std::vector<Suggestion> suggest(const IdList& names, const Id& asked);

/// `there is no KIND "asked"`, and the nearest suggestions.
[[nodiscard]] std::string describe_unknown(const std::string& kind, const Id& asked,
                                           std::vector<Suggestion> suggestions);

}  // namespace hibana::graph
