#pragma once

#include <string>

#include "formats/demand_list.hpp"
#include "formats/network_file.hpp"

namespace hibana::graph {

/// For a file that is no table, refuses the options that would be passed over.
void require_no_table_options(const TextSource& text, const TableOptions& options);

/// As `plan_input`, but names the mistake if the path is a route index.
[[nodiscard]] TextSource plan_graph_text(const std::string& path, const std::string& encoding = {});

/// Reads the file if it is in a format that is read whole, and says whether it was. If not, it is
/// for `plan_links`.
[[nodiscard]] bool read_whole(NetworkFile& file);

/// Reads demands in any format.
void read_demands(DemandList& list);

}  // namespace hibana::graph
