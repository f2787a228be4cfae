// The plainest questions about routes, answered on the partitioned graph, which is the fastest to
// read and search and may be larger than one process. Each call returns false, with no row written,
// if an index, a change or a negative cost calls for an `Atlas`.
#pragma once

#include <string>

#include "commands/route_arguments.hpp"

namespace hibana::cli {

[[nodiscard]] bool write_partitioned_distances(Invocation& invocation, RouteArguments& network,
                                               const std::string& source);

[[nodiscard]] bool write_partitioned_route(Invocation& invocation, RouteArguments& network,
                                           const std::string& start, const std::string& end);

}  // namespace hibana::cli
