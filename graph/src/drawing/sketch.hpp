#pragma once

// A drawing's dots and lines as they are added up, from an atlas or from each partition.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "drawing/grouping.hpp"
#include "hibana/graph/drawing.hpp"

namespace hibana::graph::drawing {

struct Dot {
  std::uint32_t count = 0;
  /// Its vertex with the most links gives it a name and a label.
  VertexId vertex = no_vertex;
  std::uint32_t degree = 0;
  std::string name = {};
  std::string label = {};
  /// The sums of the known positions and of the finite values, and how many each has.
  Position place = {0, 0};
  std::uint32_t placed = 0;
  double value = 0;
  std::uint32_t valued = 0;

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
