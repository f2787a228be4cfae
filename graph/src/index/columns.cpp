#include "index/columns.hpp"

#include "hibana/graph/routes/dense.hpp"
#include "index/climb.hpp"

namespace hibana::graph::cch {
namespace {

enum class Role : std::uint8_t { none, ancestor, target };

template <class W>
void copy_stops(const Hierarchy& hierarchy, const Weights<W>& all, const std::vector<Role>& roles,
                Columns& columns) {
  const Array<W>& down = all.shortcuts(Way::down);
  auto& weights = columns.weights.emplace<Array<W>>();
  for (NodeId id = 0; id < roles.size(); ++id) {
    if (roles[id] == Role::none) continue;
    const Node& node = hierarchy.nodes[id];
    for (std::uint32_t arc = node.first; arc < node.end; ++arc) {
      if (down[arc] == no_weight<W>) continue;
      columns.depths.push_back(hierarchy.depths[arc]);
      weights.push_back(down[arc]);
    }
    columns.stops.push_back({id, node.size, node.depth, static_cast<std::uint32_t>(weights.size()),
                             roles[id] == Role::target});
  }
}

template <class W>
class Sweeper {
 public:
  static constexpr std::size_t lanes = sweep_lanes<W>;

  Sweeper(const Hierarchy& hierarchy, const Weights<W>& weights, const Columns& columns)
      : hierarchy_(hierarchy),
        weights_(weights),
        columns_(columns),
        climbed_(climbing_row<W>(hierarchy)),
        climbs_(hierarchy.summary.height * lanes, no_weight<W>),
        rows_(climbs_.size()) {}

  /// For each of at most `lanes` vertices, the weight to each target.
  const W* run(std::span<const VertexId> from) {
    std::array<W, lanes> sources;
    sources.fill(no_node);
    for (std::size_t lane = 0; lane < from.size(); ++lane) {
      const NodeId source = hierarchy_.departures[from[lane]];
      const std::uint32_t length = hierarchy_.nodes[source].depth + 1;
      sources[lane] = source;
      climb(hierarchy_, weights_, Way::up, source, length, climbed_.data());
      for (std::uint32_t at = 0; at < length; ++at) climbs_[(at * lanes) + lane] = climbed_[at];
    }
    results_.resize(from.size() * columns_.targets);
    run_sweep(Sweep<W>{.stops = columns_.stops,
                       .depths = columns_.depths.data(),
                       .weights = std::get<Array<W>>(columns_.weights).data(),
                       .sources = sources.data(),
                       .climbs = climbs_.data(),
                       .rows = rows_.data(),
                       .results = results_.data(),
                       .used = from.size(),
                       .targets = columns_.targets});
    return results_.data();
  }

 private:
  const Hierarchy& hierarchy_;
  const Weights<W>& weights_;
  const Columns& columns_;
  Array<W> climbed_;
  Array<W> climbs_;
  Array<W> rows_;
  Array<W> results_;
};

/// Calls `visit(start, cost)` for each of `from`, where `cost(column)` is that to `to[column]`.
void sweep_lines(const IndexData& index, const Columns& columns, std::span<const VertexId> from,
                 std::span<const VertexId> to, const auto& visit) {
  const auto sweep = [&](const auto& weights) {
    Sweeper sweeper(*index.hierarchy, weights, columns);
    for (std::size_t first = 0; first < from.size(); first += sweeper.lanes) {
      const auto batch = from.subspan(first, std::min(sweeper.lanes, from.size() - first));
      const auto* line = sweeper.run(batch);
      for (const VertexId start : batch) {
        visit(start, [&index, start, line, to, slots = columns.slots.data()](std::size_t column) {
          return start == to[column] ? index.cost_of_staying(start)
                                     : index.metric.cost(line[slots[column]], start, to[column]);
        });
        line += columns.targets;
      }
    }
  };
  std::visit(sweep, index.metric.weights);
}

}  // namespace

Columns select_columns(const IndexData& index, std::span<const VertexId> to) {
  const Hierarchy& hierarchy = *index.hierarchy;
  std::vector<Role> roles(hierarchy.nodes.size());
  for (const VertexId vertex : to) {
    const NodeId target = hierarchy.arrivals[vertex];
    for (NodeId id = target; id != no_node && roles[id] == Role::none;) {
      roles[id] = Role::ancestor;
      id = hierarchy.nodes[id].parent;
    }
    roles[target] = Role::target;
  }
  Columns columns;
  std::visit([&](const auto& weights) { copy_stops(hierarchy, weights, roles, columns); },
             index.metric.weights);
  Array<std::uint32_t> slots(roles.size());
  for (const Stop& stop : columns.stops) {
    if (stop.is_target != 0) slots[stop.node] = columns.targets++;
  }
  for (const VertexId vertex : to) columns.slots.push_back(slots[hierarchy.arrivals[vertex]]);
  return columns;
}

std::vector<PairCost> sweep_block(const IndexData& index, const Columns& columns,
                                  std::span<const VertexId> from, std::span<const VertexId> to,
                                  Cost limit) {
  std::vector<PairCost> rows;
  if (limit == unreachable) rows.reserve(from.size() * to.size());
  sweep_lines(index, columns, from, to, [&](VertexId start, const auto cost_to) {
    const std::size_t before = rows.size();
    rows.resize(before + to.size());
    PairCost* row = rows.data() + before;
    for (std::size_t column = 0; column < to.size(); ++column) {
      const Cost cost = cost_to(column);
      *row = {start, to[column], cost};
      row += cost <= limit;
    }
    rows.resize(row - rows.data());
  });
  return rows;
}

void sweep_cells(const IndexData& index, const Columns& columns, std::span<const VertexId> from,
                 std::span<const VertexId> to, Cost limit, std::span<double> cells) {
  const std::int32_t scale = index.atlas.scale;
  sweep_lines(index, columns, from, to, [&](VertexId /*start*/, const auto cost_to) {
    const std::span line = cells.first(to.size());
    for (std::size_t column = 0; column < line.size(); ++column) {
      const Cost cost = cost_to(column);
      line[column] = real_cost(cost <= limit ? cost : unreachable, scale);
    }
    cells = cells.subspan(to.size());
  });
}

}  // namespace hibana::graph::cch
