#pragma once

// A network and an answer about it, as a section for `self_contained_page`. A small network is
// drawn whole. Of a large one, each dot stands for many vertices, so the section stays small.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hibana/graph/traffic/loads.hpp"
#include "hibana/page.hpp"

namespace hibana::graph {

struct DrawnRoute {
  std::string cost;
  std::vector<Id> vertices;
  std::vector<std::string> links;
};

/// A number or else a name, such as its component's, for each vertex in order.
struct VertexValues {
  Array<double> numbers = {};
  IdList names = {};
};

/// One of the states of the links, between which a reader can switch.
struct LoadLayer {
  std::string name;
  /// By `ArcId`.
  std::vector<ArcLoad> loads;
  /// What is down in this state alone.
  std::vector<ArcId> down = {};
  /// Whether the loads are rises and falls.
  bool is_change = false;
};

/// What to show on an atlas.
struct Overlay {
  std::vector<DrawnRoute> routes = {};
  /// What the values or the loads are, such as `rank`.
  std::string measure = {};
  VertexValues values = {};
  std::vector<LoadLayer> layers = {};
  /// Whether a link's first arc speaks for both its directions.
  bool by_link = false;
};

struct DrawnSearch {
  std::vector<VertexId> origins;
  bool backward = false;
  std::optional<Decimal> limit = {};
};

/// Whether a network of this size is drawn whole even without coordinates.
[[nodiscard]] bool is_drawn_whole(std::uint64_t vertices, std::uint64_t links);

/// Runs no job. Coordinates are the atlas's, or those of the file beside a DIMACS or TNTP source.
[[nodiscard]] PageSection draw(const Atlas& atlas, const Overlay& overlay = {});

/// Also partitions the atlas and runs the search on it in supersteps, for a slider to replay.
[[nodiscard]] PageSection draw(Context& context, const Atlas& atlas, const Overlay& overlay,
                               const DrawnSearch& search);

}  // namespace hibana::graph
