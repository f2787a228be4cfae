#pragma once

// New costs and capacities, and links that come back up. `Atlas::close` takes them down.

#include <span>
#include <string>
#include <vector>

#include "hibana/graph/atlas/draft.hpp"
#include "hibana/io/table_options.hpp"

namespace hibana::graph {

struct LinkCost {
  LinkId link;
  Decimal cost;  ///< In the file's unit. An undirected link has it both ways.
};

/// Other links keep their costs. The atlas's scale may change, as in `assemble`, but
/// costs so large that another would lose more than a millionth are an `InputError`.
void set_costs(Atlas& atlas, std::span<const LinkCost> costs, Notices& notices);

/// Reads a table of `from,to,cost`, of `link,cost`, or of all four. If a row fits several links, it
/// sets them all; as many such rows as links set one each, in order. Any other number of rows, or a
/// row that fits no link, is an `InputError`.
[[nodiscard]] std::vector<LinkCost> load_link_costs(const std::string& path, const Atlas& atlas,
                                                    Notices& notices,
                                                    const TableOptions& options = {});

/// Gives this capacity to the links that have none. It is an `InputError` unless it is above 0.
void set_default_capacity(Atlas& atlas, double capacity);

/// Lifts every closure.
void reopen(Atlas& atlas);

}  // namespace hibana::graph
