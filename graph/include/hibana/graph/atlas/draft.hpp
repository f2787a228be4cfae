#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hibana/graph/atlas.hpp"

namespace hibana::graph {

/// The guesses and losses that the user should hear of.
using Notices = std::vector<std::string>;

/// A network by columns, as a reader collects it.
struct AtlasDraft {
  std::string source = "the network";
  Direction direction = Direction::directed;

  /// Distinct, in any order. The next three are each empty or as long.
  IdList ids;
  IdList labels;
  Array<Position> positions;
  Array<std::uint8_t> zones;

  /// Positions in `ids`. The next three are each empty or as long; with no costs, each is 1.
  Array<std::uint32_t> from;
  Array<std::uint32_t> to;
  Array<Decimal> costs;
  Array<double> capacities;
  IdList link_names;
  std::vector<std::pair<std::string, LinkId>> memberships;

  /// Puts a link into the groups of `a|b`.
  void join_groups(LinkId link, std::string_view groups);
};

/// Orders the vertices, ties opposite rows into cables (by name, or else in file order) and scales
/// the costs by the least power of ten that makes them all whole. If their absolute values then add
/// up to `cost_bound`, they are rounded to as many places as fit, with a notice.
[[nodiscard]] Atlas assemble(AtlasDraft draft, Notices& notices);

struct LinkSpec {
  Id from;
  Id to;
  Decimal cost = {1};  ///< `{3}` is 3, and `{25, 1}` is 2.5.
  std::string name = {};
  double capacity = 0;
  std::string groups = {};  ///< `a|b`
};

struct AtlasSpec {
  Direction direction = Direction::directed;
  std::vector<Id> vertices = {};  ///< Those that exist even if no link names them.
  std::vector<Id> zones = {};
};

/// `make_atlas({{"a", "b", {2}}, {"b", "c", {5}, "west"}}, {.direction = Direction::undirected})`.
/// Throws `InputError` if the costs cannot be held exactly.
[[nodiscard]] Atlas make_atlas(const std::vector<LinkSpec>& links, const AtlasSpec& spec = {});

}  // namespace hibana::graph
