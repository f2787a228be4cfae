#pragma once

// Links that are in memory already. They follow the rules of a table in a file.

#include <cstdint>
#include <string>
#include <variant>

#include "hibana/graph/atlas/load.hpp"

namespace hibana::graph {

/// A plain value, which `Network::of` takes as a broadcast.
struct LinkTable {
  std::string source = "the links";  ///< What messages call it.

  /// Codes from one `IdEncoder`, and the ids that it stored, each of which is a vertex.
  Array<std::uint32_t> from = {};
  Array<std::uint32_t> to = {};
  Array<std::uint32_t> vertices = {};  ///< Those that exist even if no link names them.
  IdList interned = {};

  /// Each of these is empty or has a value for every link. Costs are finite, and `to_decimal` says
  /// what they stand for; with none, each is 1. A capacity of 0 is none, and groups are `a|b`.
  std::variant<Array<std::int32_t>, Array<std::int64_t>, Array<float>, Array<double>> costs = {};
  Array<double> capacities = {};
  IdList names = {};
  IdList groups = {};

  std::string cost_name = {};

  [[nodiscard]] bool has_costs() const {
    return std::visit([](const auto& column) { return !column.empty(); }, costs);
  }
};

/// What `load_atlas` gives for a file of these links. The weight may only be `hops`.
[[nodiscard]] Atlas atlas_of(const LinkTable& links, const AtlasOptions& options, Notices& notices);

/// An atlas's vertices, and the ends of its links that are open. Zones are lost.
[[nodiscard]] LinkTable open_links(const Atlas& atlas);

}  // namespace hibana::graph
