// Questions from one vertex or between two. They need no engine, and run on the caller's thread.

#include <nanobind/stl/pair.h>

#include "graph/whole.hpp"
#include "hibana/graph/remarks.hpp"

namespace hibana::python {
namespace {

using graph::Atlas;
using graph::AtlasRoute;
using graph::VertexId;
using Routes = std::vector<AtlasRoute>;

/// Returns `ask(query)`, with working memory that an earlier call left if there is any.
auto ask_index(const Whole& whole, const auto& ask) {
  std::unique_lock lock(whole.spares->mutex);
  auto& spares = whole.spares->queries;
  if (spares.empty()) spares.emplace_back(*whole.index.value());
  graph::IndexQuery query = std::move(spares.back());
  spares.pop_back();
  lock.unlock();
  auto answer = ask(query);
  lock.lock();
  spares.push_back(std::move(query));
  return answer;
}

/// The cost, the vertices and the links of each route that `find(start, end)` gives.
auto describe(const Whole& whole, const std::string& from, const std::string& to,
              FunctionRef<Routes(VertexId, VertexId)> find) {
  const Atlas& atlas = whole.atlas();
  const VertexId start = atlas.require(from);
  const VertexId end = atlas.require(to);
  std::vector<std::tuple<double, nb::object, nb::object>> described;
  for (const AtlasRoute& route : without_gil([&] { return find(start, end); })) {
    IdList vertices;
    for (const VertexId vertex : route.vertices) vertices.push_back(atlas.name(vertex));
    described.emplace_back(real_cost(atlas, route.cost), ids_to_python(std::move(vertices)),
                           ids_to_python(names_of_links(atlas, route.links)));
  }
  return described;
}

auto cheapest(const Whole& whole, const std::string& from, const std::string& to) {
  return describe(whole, from, to, [&](VertexId start, VertexId end) {
    auto route = whole.index
                     ? ask_index(whole, [&](auto& query) { return query.route(start, end); })
                     : graph::cheapest_route(whole.atlas(), start, end);
    return route ? Routes{std::move(*route)} : Routes{};
  });
}

auto alternatives(const Whole& whole, const std::string& from, const std::string& to,
                  std::optional<std::size_t> count, std::size_t most_routes) {
  return describe(whole, from, to, [&](VertexId start, VertexId end) {
    const graph::RouteLimits limits{.routes = most_routes};
    return count ? graph::cheapest_routes(whole.atlas(), start, end, *count, limits)
                 : graph::equal_cost_routes(whole.atlas(), start, end, limits);
  });
}

auto disjoint(const Whole& whole, const std::string& from, const std::string& to,
              graph::Disjoint kind, std::uint64_t budget) {
  const graph::PairOptions options{.disjoint = kind, .budget = budget};
  auto routes = describe(whole, from, to, [&](VertexId start, VertexId end) {
    const auto pair = graph::disjoint_routes(whole.atlas(), start, end, options);
    return pair ? Routes(pair->begin(), pair->end()) : Routes{};
  });
  return std::pair(std::move(routes), graph::missing_groups(whole.atlas(), options));
}

auto distances(const Whole& whole, const std::vector<std::string>& names, bool backward,
               std::optional<double> limit) {
  const Atlas& atlas = whole.atlas();
  std::vector<VertexId> origins;
  for (const std::string& name : names) origins.push_back(atlas.require(name));
  const auto measure = backward ? graph::distances_to : graph::distances_from;
  const auto found = without_gil([&] { return measure(atlas, origins, within(limit)); });
  return std::tuple(column_of(found, [&](const auto& row) { return real_cost(atlas, row.cost); }),
                    column_of(found, &graph::Distance::previous),
                    column_of(found, &graph::Distance::origin));
}

double indexed_cost(const Whole& whole, const std::string& from, const std::string& to) {
  const Atlas& atlas = whole.atlas();
  const VertexId start = atlas.require(from);
  const VertexId end = atlas.require(to);
  return real_cost(atlas, ask_index(whole, [&](auto& query) { return query.cost(start, end); }));
}

}  // namespace

void bind_routes(nb::module_& module) {
  nb::enum_<graph::Disjoint>(module, "Disjoint")
      .value("link", graph::Disjoint::link)
      .value("node", graph::Disjoint::node)
      .value("group", graph::Disjoint::group);
  module.def("cheapest", &cheapest, "whole"_a, "start"_a, "end"_a)
      .def("alternatives", &alternatives, "whole"_a, "start"_a, "end"_a, "count"_a.none(),
           "most_routes"_a)
      .def("disjoint", &disjoint, "whole"_a, "start"_a, "end"_a, "kind"_a, "budget"_a)
      .def("distances", &distances, "whole"_a, "origins"_a, "backward"_a, "limit"_a.none())
      .def("indexed_cost", &indexed_cost, "whole"_a, "start"_a, "end"_a, ReleaseGil());
}

}  // namespace hibana::python
