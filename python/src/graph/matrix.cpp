// Costs between many vertices, which the executors share out.

#include <nanobind/stl/pair.h>

#include "graph/whole.hpp"

namespace hibana::python {
namespace {

using graph::PairCost;
using graph::VertexId;
using Limit = std::optional<double>;

/// `ask` with the index if there is one, and otherwise with the atlas.
auto ask_either(const Whole& whole, const auto& ask) {
  return whole.index ? ask(*whole.index) : ask(whole.plain);
}

NumpyArray<double> matrix(Application& application, const Whole& whole, const Positions& from,
                          const Positions& to, Limit limit) {
  auto costs = application.run([&](Context& context) {
    return ask_either(whole, [&](const auto& network) {
      return graph::dense_matrix(context, network, vector_of(from), vector_of(to), within(limit));
    });
  });
  return to_numpy(std::move(costs), {from.size(), to.size()});
}

auto nearby(Application& application, const Whole& whole, const Positions& from,
            const Positions& to, double limit) {
  Array<VertexId> starts;
  Array<VertexId> ends;
  Array<double> costs;
  application.run([&](Context& context) {
    const auto blocks = ask_either(whole, [&](const auto& network) {
      return graph::cost_matrix(context, network, vector_of(from), vector_of(to), within(limit));
    });
    blocks.for_each_partition([&](const auto& parts) {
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
    const auto blocks = ask_either(whole, [&](const auto& network) {
      return graph::pair_costs(context, network, std::move(pairs), within(limit));
    });
    Array<double> costs;
    costs.reserve(from.size());
    blocks.for_each_partition([&](const auto& parts) {
      for (const PairCost& row : parts | std::views::join) {
        costs.push_back(real_cost(whole.atlas(), row.cost));
      }
    });
    return costs;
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
