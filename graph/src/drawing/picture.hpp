#pragma once

// A finished drawing, and its JSON, which web/report/network.js reads.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "drawing/sketch.hpp"

namespace hibana::graph::drawing {

/// One superstep of a search, or a run of them.
struct Frame {
  struct Offer {
    DotId dot;
    double cost;
  };
  /// The dots in which a cost fell, ascending, each with the least of those costs.
  std::vector<Offer> offers;
  /// For each partition, how often the cost of one of its vertices fell.
  std::vector<std::uint64_t> work;
  std::uint64_t messages = 0;
  std::uint64_t crossing = 0;  ///< Those that left their partition, once they were combined.
};

struct Replay {
  std::vector<Frame> frames;
  std::vector<DotId> origins;
  std::int64_t stride = 1;  ///< The supersteps in each frame but perhaps the last.
  std::int64_t supersteps = 0;
  bool finished = false;
  /// Whether the answer that is drawn came from these same partitions.
  bool same_partitions = false;
  bool backward = false;
  std::vector<std::uint32_t> sizes;   ///< Of the partitions, in vertices.
  std::vector<std::uint32_t> owners;  ///< For each dot, the partition with most of its vertices.
};

/// A `LoadLayer` by line.
struct LineLayer {
  std::string name;
  std::vector<ArcLoad> loads;
  std::vector<std::uint8_t> down;
  bool is_change = false;
};

struct Picture {
  std::uint64_t vertices = 0;
  std::uint64_t links = 0;
  bool directed = false;
  Grouping grouping;
  std::string measure;
  std::vector<std::string> remarks;

  std::vector<Dot> dots;  ///< Some may be empty.
  std::vector<DotId> closed_dots;
  std::vector<Line> lines;
  /// These two are each empty, or by line.
  std::vector<std::string> line_names;
  std::vector<std::uint8_t> closed_lines;
  std::vector<LineLayer> layers;

  std::span<const DrawnRoute> routes;
  std::vector<Stop> stops;  ///< For each name of the routes' `RouteStops`.
  std::optional<Replay> replay;

  [[nodiscard]] PageSection section() const;
};

}  // namespace hibana::graph::drawing
