// Costs between many vertices, which the executors share out.

#include "hibana/graph/routes/matrix.hpp"

#include <nanobind/stl/pair.h>

#include "graph/gather.hpp"

namespace hibana::python {
namespace {

using graph::PairCost;
using graph::VertexId;
using Block = std::vector<PairCost>;
using Limit = std::optional<double>;

/// `ask` with the index if there is one, and otherwise with the atlas.
Dataset<Block> blocks_of(const Whole& whole, const auto& ask) {
  return whole.index ? ask(*whole.index) : ask(whole.plain);
}

Dataset<Block> matrix_rows(Context& context, const Whole& whole, const Positions& from,
                           const Positions& to, Limit limit) {
  return blocks_of(whole, [&](const auto& network) {
    return graph::cost_matrix(context, network, vector_of(from), vector_of(to), within(limit));
  });
}

/// The lines of a matrix, which its blocks share out. A pair is a line of one cell.
struct Grid {
  std::vector<VertexId> from;
  std::vector<VertexId> to;
  std::size_t width;
  std::size_t blocks;
  std::int32_t scale;
};

/// A limit leaves rows out, but the others keep their order.
void spread(const Block& block, const Grid& grid, std::size_t line, std::span<double> cells) {
  auto row = block.begin();
  for (auto cell = cells.begin(); cell != cells.end(); ++line) {
    for (const VertexId end : grid.to) {
      const bool present = row != block.end() && row->from == grid.from[line] && row->to == end;
      *cell++ = real_cost(present ? (row++)->cost : graph::unreachable, grid.scale);
    }
  }
}

std::array<Delivery<double>, 1> deliver_block(int index, std::vector<Block> only,
                                              const Broadcast<Grid>& grid,
                                              const Broadcast<Destination<double>>& destination) {
  const Block& block = only.at(0);
  const std::size_t first = grid->from.size() * index / grid->blocks;
  const std::size_t lines = (grid->from.size() * (index + 1) / grid->blocks) - first;
  const auto fill = [&, scale = grid->scale](std::span<double> cells) {
    if (block.size() != cells.size()) return spread(block, *grid, first, cells);
    std::ranges::transform(block, cells.begin(),
                           [&](const PairCost& row) { return real_cost(row.cost, scale); });
  };
  return {deliver(destination, first * grid->width, lines * grid->width, fill)};
}

Array<double> all_costs(const Dataset<Block>& blocks, const Whole& whole,
                        std::vector<VertexId> from, std::vector<VertexId> to, std::size_t width) {
  const auto grid = share(Grid{std::move(from), std::move(to), width,
                               static_cast<std::size_t>(blocks.partitions()), whole.atlas().scale});
  return gather<double>(grid->from.size() * width, [&](const auto& destination) {
    return blocks.map_partitions_with_index(fn<deliver_block>, grid, destination);
  });
}

NumpyArray<double> matrix(Application& application, const Whole& whole, const Positions& from,
                          const Positions& to, Limit limit) {
  auto costs = application.run([&](Context& context) {
    return all_costs(matrix_rows(context, whole, from, to, limit), whole, vector_of(from),
                     vector_of(to), to.size());
  });
  return to_numpy(std::move(costs), {from.size(), to.size()});
}

auto nearby(Application& application, const Whole& whole, const Positions& from,
            const Positions& to, double limit) {
  Array<VertexId> starts;
  Array<VertexId> ends;
  Array<double> costs;
  application.run([&](Context& context) {
    matrix_rows(context, whole, from, to, limit).for_each_partition([&](const auto& parts) {
      for (const PairCost& row : parts | std::views::join) {
        starts.push_back(row.from);
        ends.push_back(row.to);
        costs.push_back(real_cost(whole.atlas(), row.cost));
      }
    });
  });
  return std::tuple(to_numpy(std::move(starts)), to_numpy(std::move(ends)),
                    to_numpy(std::move(costs)));
}

NumpyArray<double> pair_costs(Application& application, const Whole& whole, const Positions& from,
                              const Positions& to, Limit limit) {
  return to_numpy(application.run([&](Context& context) {
    std::vector<graph::VertexPair> pairs(from.size());
    for (std::size_t row = 0; row < pairs.size(); ++row) pairs[row] = {from(row), to(row)};
    const auto blocks = blocks_of(whole, [&](const auto& network) {
      return graph::pair_costs(context, network, std::move(pairs), within(limit));
    });
    return all_costs(blocks, whole, vector_of(from), {}, 1);
  }));
}

auto read_pairs(const Whole& whole, const std::string& path, const TableOptions& options) {
  graph::Notices notices;
  const auto pairs =
      without_gil([&] { return graph::load_pairs(path, whole.atlas(), notices, options); });
  return std::tuple(column_of(pairs, &graph::VertexPair::from),
                    column_of(pairs, &graph::VertexPair::to), notices);
}

auto read_vertices(const Whole& whole, const std::string& path, const TableOptions& options) {
  graph::Notices notices;
  auto found =
      without_gil([&] { return graph::load_vertices(path, whole.atlas(), notices, options); });
  return std::pair(to_numpy(std::move(found)), notices);
}

}  // namespace

void bind_matrix(nb::module_& module) {
  module.def("matrix", &matrix, "application"_a, "whole"_a, "starts"_a, "ends"_a, "limit"_a.none())
      .def("nearby", &nearby, "application"_a, "whole"_a, "starts"_a, "ends"_a, "limit"_a)
      .def("pair_costs", &pair_costs, "application"_a, "whole"_a, "starts"_a, "ends"_a,
           "limit"_a.none())
      .def("read_pairs", &read_pairs, "whole"_a, "path"_a, "options"_a)
      .def("read_vertices", &read_vertices, "whole"_a, "path"_a, "options"_a);
}

}  // namespace hibana::python
