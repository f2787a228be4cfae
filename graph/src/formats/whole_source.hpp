#pragma once

// Lets a file that the driver has read whole pass for a table on executors.

#include <functional>
#include <string>

#include "formats/network_file.hpp"
#include "hibana/context.hpp"
#include "hibana/graph/network/options.hpp"

namespace hibana::graph {

/// Gives `table` the columns of a file that is no table.
void pass_for_table(const NetworkFile& file, bool has_costs, bool has_names, TablePlan& table);

/// Plans a table or a DIMACS file, saved or not. Any other format is read now, and broadcast.
[[nodiscard]] LinkSource plan_network(Context& context, const std::string& path,
                                      const NetworkOptions& options);

/// What `read_table` does, for a source in `LinkFormat::whole`.
void read_whole_part(const LinkSource& source, std::size_t part, std::size_t parts, IdEncoder& ids,
                     const std::function<void(const TableBatch&)>& visit);

/// Links that no table holds, as a batch of one. `name` gives that of a row, if names are read.
void visit_links(const LinkSource& source, std::span<const std::uint32_t> from,
                 std::span<const std::uint32_t> to, std::span<const Decimal> costs,
                 const std::function<std::string(std::size_t)>& name,
                 const std::function<void(const TableBatch&)>& visit);

}  // namespace hibana::graph
