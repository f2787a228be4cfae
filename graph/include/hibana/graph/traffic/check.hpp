#pragma once

#include <optional>
#include <string>

#include "hibana/graph/traffic/failures.hpp"
#include "hibana/graph/traffic/loads.hpp"

namespace hibana::graph {

/// Says which link is furthest over `max_utilization` and how much is unrouted. Gives nothing if no
/// link is over and all is routed. A link with no capacity is never over.
[[nodiscard]] std::optional<std::string> find_breach(const Atlas& atlas, const Loads& loads,
                                                     double max_utilization);

/// The same over every failure of a sweep, and with nothing failed.
[[nodiscard]] std::optional<std::string> find_breach(const Atlas& atlas, const Sweep& sweep,
                                                     double max_utilization);

}  // namespace hibana::graph
