// The partitioned graph. Its answers are gathered into one array, in the order of the vertices.

#include "hibana/graph/network.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>

#include "graph/whole.hpp"
#include "hibana/graph/drawing/network.hpp"
#include "hibana/graph/gather.hpp"
#include "hibana/graph/network/negative_costs.hpp"
#include "hibana/graph/network/structure.hpp"

namespace hibana::python {
namespace {

using graph::Network;
using graph::NetworkOptions;

struct Partitioned {
  std::shared_ptr<Application> application;
  Network network;
  graph::GraphSummary summary;
  bool numbered;        ///< Whether every id is a number.
  bool negative_costs;  ///< If so, `network` counts hops.

  auto ask(const auto& question) const {
    return application->run([&](Context& /*context*/) { return question(network); });
  }
};

/// The vertices alone, as a column.
using Names = graph::VertexColumn<graph::None>;

template <class E>
Names own_names(const graph::SharedShard<E>& shard) {
  return {{shard, &shard->topology.names}, {}};
}

Dataset<Names> names_in(const Network& network) {
  return std::visit(
      []<class E>(const graph::Graph<graph::None, E>& links) {
        return links.shards().map(fn<own_names<E>>);
      },
      network.graph());
}

bool has_text(const Names& part) { return !part.names->names.text.empty(); }

/// A negative cost shows only when its row is read.
Partitioned build(const std::shared_ptr<Application>& application, NetworkOptions options,
                  FunctionRef<Network(Context&, const NetworkOptions&)> load) {
  return application->run([&](Context& context) {
    const auto hold = [&](const Network& network, bool negative_costs) {
      return Partitioned{application, network,
                         std::visit([](const auto& all) { return all.summary(); }, network.graph()),
                         names_in(network).filter(fn<has_text>).count() == 0, negative_costs};
    };
    try {
      return hold(load(context, options), false);
    } catch (const graph::NegativeCostError&) {
      options.weight = "hops";
      return hold(load(context, options), true);
    }
  });
}

template <class Values>
auto value_at(const graph::VertexColumn<Values>& part, std::size_t row) {
  return part.values[row];
}
IdView vertex_at(const Names& part, std::size_t row) { return part.vertex(row); }
IdView previous_at(const graph::Distances& part, std::size_t row) {
  return part.values.previous_ids[row];
}
double cost_at(const graph::Distances& part, std::size_t row) {
  const graph::RouteCost cost = part.values.cost(row);
  const auto* exact = std::get_if<Decimal>(&cost.value);
  return exact != nullptr ? graph::real_cost(exact->mantissa, exact->scale) : cost.to_double();
}

template <class Column, auto at>
std::int64_t number_at(const Column& part, std::size_t row) {
  return at(part, row).number();
}

template <class T, class Column, auto at>
graph::Delivery<T> deliver_part(const Column& part,
                                const Broadcast<graph::Destination<T>>& destination) {
  return deliver_each(*destination, part.names->first_rank(), part.size(),
                      [&](std::size_t row) { return at(part, row); });
}

template <class Column, auto at>
IdList list_part(const Column& part) {
  IdList ids;
  for (std::size_t row = 0; row < part.size(); ++row) ids.push_back(at(part, row));
  return ids;
}

/// `at(part, row)` for every vertex, as an array or as ids for Python.
template <auto at, class Column>
auto fetch(const Partitioned& self, const Dataset<Column>& parts) {
  using T = decltype(at(std::declval<const Column&>(), 0));
  if constexpr (!std::is_same_v<T, IdView>) {
    return to_numpy(self.application->run([&](Context& context) {
      return graph::gather<T>(context, self.summary.vertices, [&](const auto& destination) {
        return parts.map(fn<deliver_part<T, Column, at>>, destination);
      });
    }));
  } else {
    if (self.numbered) return nb::cast(fetch<number_at<Column, at>>(self, parts));
    return ids_to_python(self.ask([&](const Network& /*network*/) {
      IdList all;
      parts.map(fn<list_part<Column, at>>).for_each_partition([&](const std::vector<IdList>& some) {
        for (std::size_t row = 0; row < some.at(0).size(); ++row) all.push_back(some[0][row]);
      });
      return all;
    }));
  }
}

template <class Values>
auto fetch_values(const Partitioned& self, const Dataset<graph::VertexColumn<Values>>& parts) {
  return fetch<value_at<Values>>(self, parts);
}

auto column(const Partitioned& self, const auto& question) {
  return fetch_values(self, self.ask(question));
}

nb::object vertices(const Partitioned& self) { return fetch<vertex_at>(self, self.ask(names_in)); }

/// A vertex that has no previous one is its own.
auto distances_from(const Partitioned& self, const std::string& source) {
  const auto found = self.ask([&](const Network& network) { return network.distances(source); });
  return std::pair(fetch<cost_at>(self, found), fetch<previous_at>(self, found));
}

auto route(const Partitioned& self, const std::string& start, const std::string& end) {
  const auto found = self.ask([&](const Network& network) { return network.route(start, end); });
  const auto ids = [](const auto& names) {
    IdList list;
    for (const auto& name : names) list.push_back(Id(name).view());
    return ids_to_python(std::move(list));
  };
  return std::tuple(found.cost.to_double(), ids(found.vertices), ids(found.links));
}

NumpyArray<double> pagerank(const Partitioned& self, double damping, std::optional<int> iterations,
                            double tolerance, const std::vector<std::string>& sources) {
  return column(self, [&](const Network& network) {
    return network.pagerank({damping, iterations, tolerance, {sources.begin(), sources.end()}});
  });
}

void bind_questions(nb::class_<Partitioned>& type) {
  type.def("vertices", &vertices)
      .def("distances", &distances_from, "source"_a)
      .def(
          "draw",
          [](const Partitioned& self, const std::optional<std::string>& search_from) {
            return self.ask(
                [&](const Network& all) { return draw(all, {.search_from = search_from}).json; });
          },
          "search_from"_a.none())
      .def("route", &route, "start"_a, "end"_a)
      .def(
          "breadth_first",
          [](const Partitioned& self, const std::string& source) {
            return column(self, [&](const Network& all) { return all.breadth_first(source); });
          },
          "source"_a)
      .def("pagerank", &pagerank, "damping"_a, "iterations"_a.none(), "tolerance"_a, "sources"_a)
      .def("components",
           [](const Partitioned& self) { return column(self, std::mem_fn(&Network::components)); })
      .def("strong_components",
           [](const Partitioned& self) {
             return column(self, [](const Network& all) { return strong_components(all); });
           })
      .def(
          "communities",
          [](const Partitioned& self, int iterations) {
            return column(self, [&](const Network& all) { return communities(all, {iterations}); });
          },
          "iterations"_a)
      .def("triangles",
           [](const Partitioned& self) {
             return column(self, [](const Network& all) { return triangles(all); });
           })
      .def("clustering", [](const Partitioned& self) {
        return column(self, [](const Network& all) { return clustering(all); });
      });
}

}  // namespace

void bind_network(nb::module_& module) {
  nb::class_<Partitioned> type(module, "Partitioned");
  type.def_static(
          "read",
          [](const std::shared_ptr<Application>& application, const std::string& path,
             const NetworkOptions& options) {
            return build(application, options, [&](Context& context, const NetworkOptions& asked) {
              return Network::load(context, path, asked);
            });
          },
          "application"_a, "path"_a, "options"_a)
      .def_static(
          "of",
          [](const std::shared_ptr<Application>& application, const Links& links,
             const NetworkOptions& options) {
            return build(application, options, [&](Context& context, const NetworkOptions& asked) {
              return Network::of(context, links, asked);
            });
          },
          "application"_a, "links"_a, "options"_a)
      .def_ro("negative_costs", &Partitioned::negative_costs)
      .def_prop_ro("vertex_count", [](const Partitioned& self) { return self.summary.vertices; })
      .def_prop_ro("link_count", [](const Partitioned& self) { return self.summary.links; })
      .def_prop_ro("directed",
                   [](const Partitioned& self) {
                     return self.summary.direction == graph::Direction::directed;
                   })
      .def_prop_ro("direction_in_doubt",
                   [](const Partitioned& self) { return self.network.direction_in_doubt(); })
      .def_prop_ro("names_links",
                   [](const Partitioned& self) { return self.network.names_links(); })
      .def_prop_ro("scale",
                   [](const Partitioned& self) {
                     const bool exact = self.network.graph().index() != 3;
                     return exact ? std::optional(self.network.cost_scale()) : std::nullopt;
                   })
      .def("require_direction", [](const Partitioned& self) { self.network.require_direction(); })
      .def("notice_direction",
           [](const Partitioned& self) { self.ask(std::mem_fn(&Network::notice_direction)); })
      .def(
          "save",
          [](const Partitioned& self, const std::string& folder, bool overwrite) {
            self.ask([&](const Network& network) { network.save(folder, if_exists(overwrite)); });
          },
          "folder"_a, "overwrite"_a);
  bind_questions(type);
}

}  // namespace hibana::python
