// Loads, failures, comparisons and betweenness. A study comes back as a dict of its columns.

#include <nanobind/stl/pair.h>

#include "graph/whole.hpp"
#include "hibana/graph/betweenness/atlas.hpp"
#include "hibana/graph/remarks.hpp"
#include "hibana/graph/traffic/compare.hpp"

namespace hibana::python {
namespace {

using graph::Atlas;
using graph::Demand;
using graph::NamedDemand;
using graph::Notices;
using Demands = std::tuple<Positions, Positions, Reals>;
using Bound = std::optional<double>;
using Study = nb::typed<nb::dict, nb::str, nb::any>;

std::vector<Demand> rows_of(const Demands& columns) {
  const auto& [from, to, volumes] = columns;
  std::vector<Demand> demands(from.size());
  for (std::size_t row = 0; row < demands.size(); ++row) {
    demands[row] = {from(row), to(row), volumes(row)};
  }
  return demands;
}

Study study_of(const Atlas& atlas, const graph::Loads& loads) {
  nb::dict study;
  study["load"] = column_of(loads.arcs, &graph::ArcLoad::load);
  study["utilization"] = column_of(loads.arcs, &graph::ArcLoad::utilization);
  study["cost"] = column_of(loads.costs, [&](graph::Cost cost) { return real_cost(atlas, cost); });
  study["unrouted"] = loads.unrouted;
  return study;
}

void add_review(Study& study, const Atlas& atlas, const auto& result, Bound max_utilization,
                Notices notices = {}) {
  study["breach"] = graph::review(atlas, result, max_utilization, notices);
  study["notices"] = notices;
}

Study traffic(Application& application, const Whole& whole, const Demands& demands, Bound bound) {
  const auto loads = application.run([&](Context& context) {
    return graph::route_demands(context, whole.atlas(), rows_of(demands));
  });
  Study study = study_of(whole.atlas(), loads);
  add_review(study, whole.atlas(), loads, bound);
  return study;
}

auto through(Application& application, const Whole& whole, const Demands& demands,
             const std::string& link) {
  const auto shares = application.run([&](Context& context) {
    const auto links = whole.atlas().require_links(link);
    return graph::demands_through(context, whole.atlas(), rows_of(demands), links);
  });
  return std::pair(column_of(shares, &graph::DemandShare::demand),
                   column_of(shares, &graph::DemandShare::load));
}

Study failures(Application& application, const Whole& whole, const Demands& demands, bool links,
               bool vertices, bool groups, int depth, Bound bound) {
  const graph::SweepOptions options{links, vertices, groups, depth};
  const auto sweep = application.run([&](Context& context) {
    return graph::sweep_failures(context, whole.atlas(), rows_of(demands), options);
  });
  Study study = study_of(whole.atlas(), sweep.normal);
  study["worst_load"] = column_of(sweep.worst, &graph::WorstLoad::load);
  study["worst_utilization"] = column_of(sweep.worst, &graph::WorstLoad::utilization);
  study["worst_failure"] = column_of(sweep.worst, &graph::WorstLoad::failure);
  study["max_utilization"] = column_of(sweep.failures, &graph::Failure::max_utilization);
  study["stranded"] = column_of(sweep.failures, &graph::Failure::unrouted);
  IdList names;
  for (const graph::Failure& failure : sweep.failures) names.push_back(IdView(sweep.name(failure)));
  study["failure"] = ids_to_python(std::move(names));
  Notices notices;
  for (const auto& remark : {graph::missing_groups(whole.atlas(), options), stranding(sweep)}) {
    if (remark) notices.push_back(*remark);
  }
  add_review(study, whole.atlas(), sweep, bound, std::move(notices));
  return study;
}

Study compare(Application& application, const Whole& before, const Whole& after,
              const std::vector<NamedDemand>& demands, Bound bound, Notices notices) {
  const auto change = application.run([&](Context& context) {
    return graph::compare(context, before.atlas(), after.atlas(), demands);
  });
  IdList from;
  IdList to;
  for (const std::size_t demand : change.moved) {
    from.push_back(demands[demand].from.view());
    to.push_back(demands[demand].to.view());
  }
  Study study = nb::dict();
  study["old"] = study_of(before.atlas(), change.before);
  study["new"] = study_of(after.atlas(), change.after);
  study["old_arc"] = column_of(change.arcs, &graph::ArcPair::before);
  study["new_arc"] = column_of(change.arcs, &graph::ArcPair::after);
  study["moved"] = to_numpy(change.moved);
  study["source"] = ids_to_python(std::move(from));
  study["target"] = ids_to_python(std::move(to));
  study["volume"] = column_of(change.moved, [&](std::size_t at) { return demands[at].volume; });
  add_review(study, after.atlas(), change.after, bound, std::move(notices));
  return study;
}

Study compare_file(Application& application, const Whole& before, const Whole& after,
                   const std::string& path, const TableOptions& options, Bound bound) {
  Notices notices;
  const auto demands = without_gil([&] {
    return graph::load_named_demands(path, before.atlas(), after.atlas(), notices, options);
  });
  return compare(application, before, after, demands, bound, std::move(notices));
}

Study compare_rows(Application& application, const Whole& before, const Whole& after,
                   const std::string& source, const IdColumn& from, const IdColumn& to,
                   const Reals& volumes, Bound bound) {
  const auto name_in_either = [&](IdView id, std::size_t row) -> Id {
    for (const Whole* whole : {&before, &after}) {
      if (const auto vertex = whole->atlas().vertices.find(id)) return whole->atlas().name(*vertex);
    }
    refuse_row(source, row, before.atlas().vertices.explain(id));
  };
  const auto demands = without_gil([&] {
    const IdList starts = from.list();
    const IdList ends = to.list();
    std::vector<NamedDemand> named;
    for (std::size_t row = 0; row < starts.size(); ++row) {
      named.push_back(
          {name_in_either(starts[row], row), name_in_either(ends[row], row), volumes(row)});
    }
    return named;
  });
  return compare(application, before, after, demands, bound, {});
}

auto read_demands(const Whole& whole, const std::string& path, const TableOptions& options) {
  Notices notices;
  const auto rows =
      without_gil([&] { return graph::load_demands(path, whole.atlas(), notices, options); });
  return std::tuple(column_of(rows, &Demand::from), column_of(rows, &Demand::to),
                    column_of(rows, &Demand::volume), notices);
}

NumpyArray<double> betweenness(Application& application, const Whole& whole, bool of_links,
                               std::optional<std::uint64_t> samples, std::uint64_t seed,
                               bool normalize) {
  return to_numpy(application.run([&](Context& context) {
    const auto measure = of_links ? graph::link_betweenness : graph::betweenness;
    return measure(context, whole.atlas(), {samples, seed, normalize});
  }));
}

}  // namespace

void bind_traffic(nb::module_& module) {
  const auto bound = "max_utilization"_a.none();
  module.def("traffic", &traffic, "application"_a, "whole"_a, "demands"_a, bound)
      .def("check_max_utilization", &graph::check_max_utilization, "limit"_a)
      .def("through", &through, "application"_a, "whole"_a, "demands"_a, "link"_a)
      .def("failures", &failures, "application"_a, "whole"_a, "demands"_a, "links"_a, "vertices"_a,
           "groups"_a, "depth"_a, bound)
      .def("compare_file", &compare_file, "application"_a, "old"_a, "new"_a, "path"_a, "options"_a,
           bound)
      .def("compare_rows", &compare_rows, "application"_a, "old"_a, "new"_a, "source"_a, "starts"_a,
           "ends"_a, "volumes"_a, bound)
      .def("read_demands", &read_demands, "whole"_a, "path"_a, "options"_a)
      .def("betweenness", &betweenness, "application"_a, "whole"_a, "of_links"_a,
           "samples"_a.none(), "seed"_a, "normalize"_a);
}

}  // namespace hibana::python
