#pragma once

// Lets a file that the driver has read whole pass for a table on executors.

#include <functional>
#include <string>

#include "formats/link_source.hpp"
#include "hibana/context.hpp"
#include "hibana/graph/network/options.hpp"

namespace hibana::graph {

/// Plans a table or a DIMACS file. Any other format is read now, and broadcast.
[[nodiscard]] LinkSource plan_network(Context& context, const std::string& path,
                                      const NetworkOptions& options);

/// What `read_table` does, for a source in `LinkFormat::whole`.
void read_whole_part(const LinkSource& source, std::size_t part, std::size_t parts, IdEncoder& ids,
                     const std::function<void(const TableBatch&)>& visit);

}  // namespace hibana::graph
