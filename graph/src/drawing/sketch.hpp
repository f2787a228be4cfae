#pragma once

// A drawing's dots and lines as they are added up, from an atlas or from each partition.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "drawing/grouping.hpp"
#include "hibana/graph/drawing.hpp"

namespace hibana::graph::drawing {

struct Dot {
  std::uint32_t count = 0;
  /// One vertex gives it its name and value: that of the highest value, or else of the most links.
  VertexId vertex = no_vertex;
  double standing = -std::numeric_limits<double>::infinity();
  std::string name = {};
  double value = std::numeric_limits<double>::quiet_NaN();
  std::string label = {};
  /// The sum of the known positions, and how many they are.
  Position place = {0, 0};
  std::uint32_t placed = 0;

  Dot& operator+=(const Dot& other);
};

/// A vertex whose value, if there are any, is at `row`.
[[nodiscard]] Dot dot_for(VertexId vertex, IdView name, std::uint32_t degree, Position position,
                          const VertexValues& values, std::size_t row);

struct Line {
  DotId from;
  DotId to;
  /// An arc of an atlas or a link of a network. Of many, the one with the greatest `weight`.
  std::uint32_t id;
  std::uint32_t count = 1;
  double cost = 0;
  double weight = 0;
};

/// Makes one line of all that join two dots, unless the drawing is whole. If there are far too many
/// lines it forgets the lightest, so its memory is bounded.
class Bundles {
 public:
  explicit Bundles(const Grouping& grouping) : grouping_(grouping) {}

  void add(Line line);
  /// The heaviest first, or in the order of their ids if the drawing is whole.
  [[nodiscard]] std::vector<Line> all() const;
  /// A few for each dot.
  [[nodiscard]] std::vector<Line> heaviest() const;

  [[nodiscard]] static std::uint64_t key_of(DotId one, DotId other);

 private:
  const Grouping& grouping_;
  std::unordered_map<std::uint64_t, Line> lines_;
};

/// Where a route passes.
struct Stop {
  DotId dot = 0;
  Position position = {};
};

/// The first few routes, and of a very long one only some vertices, evenly spaced.
struct RouteStops {
  IdList names;
  std::vector<std::size_t> ends;

  explicit RouteStops(std::span<const DrawnRoute> routes);
  /// The positions in `names` that a summary should keep: all if they are few, and else the ends.
  [[nodiscard]] std::vector<std::size_t> notable() const;
};

}  // namespace hibana::graph::drawing
