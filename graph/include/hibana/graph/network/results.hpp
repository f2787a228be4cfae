#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/ids/id_directory.hpp"
#include "hibana/io/decimal.hpp"

namespace hibana::graph {

/// The cost of a route in the file's own unit.
struct RouteCost {
  struct Unreachable {};

  /// A double only where no integers could hold the network's costs.
  std::variant<Unreachable, Decimal, double> value;

  [[nodiscard]] bool reachable() const { return !std::holds_alternative<Unreachable>(value); }
  /// Infinity if unreachable.
  [[nodiscard]] double to_double() const;
  /// `0.3`, `495306` or `inf`.
  [[nodiscard]] std::string str() const;
};

struct NetworkRoute {
  RouteCost cost;
  std::vector<Id> vertices;        ///< From start to end. Empty if there is no route.
  std::vector<std::string> links;  ///< Each one's name, or else its position in the file from 1.
};

/// A value for each of one partition's vertices. Vertices ascend in natural order, within a
/// partition and from one to the next.
template <class Values>
struct VertexColumn {
  std::shared_ptr<const IdDirectory> names;
  Values values;

  [[nodiscard]] std::size_t size() const { return names->own_count(); }
  [[nodiscard]] IdView vertex(std::size_t row) const {
    return names->name(names->first_rank() + static_cast<std::uint32_t>(row));
  }
};

/// How the vertices of a column are reached from a source.
struct Arrivals {
  /// Integers times 10^`scale` or, without a scale, the bits of doubles.
  Array<std::uint64_t> costs;
  std::optional<std::int32_t> scale;
  IdList previous_ids;
  std::optional<std::size_t> source_row;

  static constexpr std::uint64_t unreached = std::numeric_limits<std::uint64_t>::max();

  [[nodiscard]] static RouteCost decode(std::uint64_t cost, std::optional<std::int32_t> scale) {
    if (cost == unreached) return {};
    if (!scale) return {std::bit_cast<double>(cost)};
    return {Decimal{.mantissa = static_cast<std::int64_t>(cost), .scale = *scale}};
  }

  [[nodiscard]] RouteCost cost(std::size_t row) const { return decode(costs[row], scale); }

  /// The vertex before this one on its route. The source and unreachable vertices have none.
  [[nodiscard]] std::optional<IdView> previous(std::size_t row) const {
    if (costs[row] == unreached || row == source_row) return std::nullopt;
    return previous_ids[row];
  }
};

using Distances = VertexColumn<Arrivals>;
/// The fewest links from a source, or infinity.
using HopCounts = VertexColumn<Array<double>>;
using PageRanks = VertexColumn<Array<double>>;
/// Each component is named by its first vertex.
using ComponentNames = VertexColumn<IdList>;

}  // namespace hibana::graph
