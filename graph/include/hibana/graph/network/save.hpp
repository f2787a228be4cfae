#pragma once

#include <string>

#include "hibana/context.hpp"
#include "hibana/graph/network/options.hpp"
#include "hibana/graph/shard.hpp"
#include "hibana/io/if_exists.hpp"

namespace hibana::graph {

/// `Network::load(context, path, options).save(folder, if_exists)`, except that it refuses a bad
/// folder before any work and takes negative costs too. Returns the network's counts.
GraphSummary save_network(Context& context, const std::string& path, const std::string& folder,
                          const NetworkOptions& options = {},
                          IfExists if_exists = IfExists::refuse);

}  // namespace hibana::graph
