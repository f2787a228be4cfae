// Making, changing and looking at a whole network.

#include "graph/whole.hpp"

#include <nanobind/stl/pair.h>

#include "hibana/graph/atlas/cost_rows.hpp"
#include "hibana/graph/atlas/weak_points.hpp"

namespace hibana::python {
namespace {

using graph::Atlas;
using graph::AtlasArc;
using graph::Notices;
using graph::RouteIndex;

Whole hold(Atlas atlas, Notices notices) {
  return {.plain = share(std::move(atlas)), .notices = std::move(notices)};
}

Whole hold(RouteIndex index, Notices notices = {}) {
  return {.index = share(std::move(index)), .notices = std::move(notices)};
}

/// A copy after `change(atlas, notices)`. An index keeps its hierarchy.
Whole changed(const Whole& whole, const auto& change) {
  Atlas atlas = whole.atlas();
  Notices notices;
  change(atlas, notices);
  if (whole.index) return hold((*whole.index)->customize(std::move(atlas)), std::move(notices));
  return hold(std::move(atlas), std::move(notices));
}

Whole without(const Whole& whole, const std::vector<std::string>& names,
              const std::vector<graph::LinkId>& links) {
  return changed(whole, [&](Atlas& atlas, Notices& /*notices*/) {
    atlas.close(names);
    // Links may share a name, and with none each is called by its position.
    std::vector<std::string> positions;
    for (const graph::LinkId link : links) positions.push_back("link:" + std::to_string(link + 1));
    IdList link_names = std::exchange(atlas.link_names, {});
    atlas.close(positions);
    atlas.link_names = std::move(link_names);
  });
}

Whole with_costs(const Whole& whole, const auto& find_costs) {
  return changed(whole, [&](Atlas& atlas, Notices& notices) {
    graph::set_costs(atlas, find_costs(notices), notices);
  });
}

Array<Decimal> decimals_of(const NumberColumn& column) {
  Array<Decimal> decimals(column.size());
  column.read(0, std::span(decimals));
  return decimals;
}

Whole with_every_cost(const Whole& whole, const NumberColumn& column) {
  return with_costs(whole, [&](Notices& /*notices*/) {
    std::vector<graph::LinkCost> costs;
    costs.reserve(column.size());
    for (const Decimal& cost : decimals_of(column)) {
      costs.push_back({static_cast<graph::LinkId>(costs.size()), cost});
    }
    return costs;
  });
}

Whole with_cost_rows(const Whole& whole, const std::string& source, const IdColumn* from,
                     const IdColumn* to, const std::vector<std::string>& names,
                     const NumberColumn& column) {
  return with_costs(whole, [&](Notices& notices) {
    const auto ends = [&](const IdColumn* given) {
      return given != nullptr ? find_vertices(whole.atlas(), *given, source)
                              : std::vector(column.size(), graph::no_vertex);
    };
    const auto starts = ends(from);
    const auto finishes = ends(to);
    const auto costs = decimals_of(column);
    graph::CostRows rows(whole.atlas(), from != nullptr);
    for (std::size_t row = 0; row < costs.size(); ++row) {
      const graph::VertexPair pair{starts[row], finishes[row]};
      const std::string_view name = names.empty() ? std::string_view() : names[row];
      if (const auto fault = rows.check(pair, name)) refuse_row(source, row, *fault);
      rows.add(pair, name, costs[row]);
    }
    return rows.finish(source, notices);
  });
}

Whole make_index(const Whole& whole, const Whole* like, std::uint32_t most_width, int threads) {
  Atlas atlas = whole.atlas();
  for (graph::Link& link : atlas.links) link.capacity = 0;
  if (like != nullptr) return hold(like->index.value()->customize(std::move(atlas)));
  return hold(RouteIndex::build(std::move(atlas), {.most_width = most_width, .threads = threads}));
}

auto arcs_of(const Whole& whole) {
  const Atlas& atlas = whole.atlas();
  return std::tuple(
      column_of(atlas.arcs, &AtlasArc::link), column_of(atlas.arcs, &AtlasArc::from),
      column_of(atlas.arcs, &AtlasArc::to),
      column_of(atlas.arcs, [&](const AtlasArc& arc) { return real_cost(atlas, arc.cost); }),
      column_of(atlas.arcs, [&](const AtlasArc& arc) { return atlas.links[arc.link].capacity; }),
      to_numpy(atlas.closed_arcs));
}

void bind_making(nb::class_<Whole>& type) {
  type.def_static(
          "read",
          [](const std::string& path, const graph::NetworkOptions& reading, bool capacities) {
            Notices notices;
            const graph::AtlasOptions options{.direction = reading.direction,
                                              .weight = reading.weight,
                                              .capacities = capacities,
                                              .table = reading.table};
            Atlas atlas = graph::load_atlas(path, options, notices);
            return hold(std::move(atlas), std::move(notices));
          },
          "path"_a, "options"_a, "capacities"_a, ReleaseGil())
      .def_static(
          "of",
          [](const Links& links, bool directed) {
            Notices notices;
            Atlas atlas = graph::atlas_of(*links, {.direction = direction_of(directed)}, notices);
            return hold(std::move(atlas), std::move(notices));
          },
          "links"_a, "directed"_a, ReleaseGil())
      .def_static(
          "open_index", [](const std::string& folder) { return hold(RouteIndex::open(folder)); },
          "folder"_a, ReleaseGil())
      .def("make_index", &make_index, "like"_a.none(), "most_width"_a, "threads"_a, ReleaseGil())
      .def(
          "save_index",
          [](const Whole& whole, const std::string& folder, bool overwrite) {
            whole.index.value()->save(folder, if_exists(overwrite));
          },
          "folder"_a, "overwrite"_a, ReleaseGil())
      .def(
          "open_links", [](const Whole& whole) { return share(graph::open_links(whole.atlas())); },
          ReleaseGil());
}

void bind_changes(nb::class_<Whole>& type) {
  type.def("without", &without, "names"_a, "links"_a, ReleaseGil())
      .def(
          "reopened",
          [](const Whole& whole) {
            return changed(whole, [](Atlas& atlas, Notices& /*notices*/) { graph::reopen(atlas); });
          },
          ReleaseGil())
      .def(
          "with_default_capacity",
          [](const Whole& whole, double capacity) {
            return changed(whole, [&](Atlas& atlas, Notices& /*notices*/) {
              graph::set_default_capacity(atlas, capacity);
            });
          },
          "capacity"_a, ReleaseGil())
      .def(
          "with_cost_file",
          [](const Whole& whole, const std::string& path, const TableOptions& options) {
            return with_costs(whole, [&](Notices& notices) {
              return graph::load_link_costs(path, whole.atlas(), notices, options);
            });
          },
          "path"_a, "options"_a, ReleaseGil())
      .def("with_every_cost", &with_every_cost, "costs"_a, ReleaseGil())
      .def("with_cost_rows", &with_cost_rows, "source"_a, "starts"_a.none(), "ends"_a.none(),
           "names"_a, "costs"_a, ReleaseGil());
}

}  // namespace

IdList names_of_links(const Atlas& atlas, std::span<const graph::LinkId> links) {
  IdList names;
  for (const graph::LinkId link : links) {
    if (atlas.link_names.empty()) {
      names.push_back(IdView::of_number(std::int64_t{link} + 1));
    } else {
      names.push_back(IdView(atlas.link_name(link)));
    }
  }
  return names;
}

void bind_whole(nb::module_& module) {
  nb::class_<Whole> type(module, "Whole");
  bind_making(type);
  bind_changes(type);
  type.def_ro("notices", &Whole::notices)
      .def_prop_ro("link_count", [](const Whole& whole) { return whole.atlas().links.size(); })
      .def_prop_ro("names_links",
                   [](const Whole& whole) { return !whole.atlas().link_names.empty(); })
      .def_prop_ro("scale", [](const Whole& whole) { return whole.atlas().scale; })
      .def("vertices",
           [](const Whole& whole) { return ids_to_python(whole.atlas().vertices.names); })
      .def("link_names",
           [](const Whole& whole) {
             const auto count = static_cast<graph::LinkId>(whole.atlas().links.size());
             const auto all = std::views::iota(0U, count) | std::ranges::to<std::vector>();
             return ids_to_python(names_of_links(whole.atlas(), all));
           })
      .def("arcs", &arcs_of)
      .def("first_arcs",
           [](const Whole& whole) { return column_of(whole.atlas().links, &graph::Link::arc); })
      .def(
          "find",
          [](const Whole& whole, const IdColumn& names, const std::string& source) {
            return to_numpy(
                without_gil([&] { return find_vertices(whole.atlas(), names, source); }));
          },
          "names"_a, "source"_a)
      .def("weak_points",
           [](const Whole& whole) {
             auto weak = without_gil([&] { return graph::find_weak_points(whole.atlas()); });
             return std::pair(to_numpy(std::move(weak.bridges)),
                              to_numpy(std::move(weak.cut_vertices)));
           })
      .def("index_summary", [](const Whole& whole) {
        const graph::IndexSummary summary = whole.index.value()->summary();
        return std::tuple(summary.shortcuts, summary.width, summary.height);
      });
}

}  // namespace hibana::python
