#pragma once

// Lets a `LinkTable` pass for a file.

#include <functional>

#include "formats/network_file.hpp"
#include "hibana/graph/link_table.hpp"

namespace hibana::graph {

[[nodiscard]] LinkSource plan_memory(const Broadcast<LinkTable>& links, const std::string& weight);

/// What `read_table` does, for a source in `LinkFormat::memory`. `ids` must be new.
void read_memory_part(const LinkSource& source, std::size_t part, std::size_t parts, IdEncoder& ids,
                      const std::function<void(const TableBatch&)>& visit);

[[nodiscard]] AtlasDraft draft_of(const LinkTable& links);

}  // namespace hibana::graph
