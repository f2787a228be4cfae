// Tables in memory: which column is which, and their rows as links or as new costs.

#include <nanobind/stl/pair.h>

#include <future>

#include "graph/whole.hpp"
#include "hibana/errors.hpp"
#include "hibana/graph/atlas/cost_rows.hpp"
#include "hibana/graph/table_columns.hpp"
#include "hibana/io/table_head.hpp"
#include "narrowing.hpp"

namespace hibana::python {
namespace {

/// The table's name, its headings if it has any, and each column's first few cells.
using Head =
    std::tuple<std::string, std::vector<std::string>, std::vector<std::vector<std::string>>>;
/// The position of each column that was asked for, and the guesses.
using Layout = std::pair<std::vector<std::optional<std::uint32_t>>, graph::Notices>;

TablePlan plan(const Head& head, const std::vector<ColumnRequest>& requests) {
  return plan_columns(std::make_from_tuple<TableHead>(head), requests);
}

Layout layout_of(const TablePlan& planned) {
  Layout layout{{}, planned.notices};
  for (const TableColumn& column : planned.columns) layout.first.push_back(column.field);
  return layout;
}

Layout find_link_columns(const Head& head, const std::vector<std::string>& chosen) {
  std::vector<ColumnRequest> requests = graph::link_columns(chosen.at(2));
  for (std::size_t at = 0; at < chosen.size(); ++at) {
    if (at != 2) requests.at(at).chosen = chosen[at];
  }
  return layout_of(plan(head, requests));
}

Array<std::uint32_t> codes_of(const IdColumn& column, IdEncoder& ids) {
  Array<std::uint32_t> codes(column.size());
  column.encode(0, ids, codes);
  return codes;
}

/// Turns the codes of the encoder `own` into those of `ids`.
void recode(Array<std::uint32_t>& codes, const IdEncoder& own, IdEncoder& ids) {
  if (own.interned().empty()) return;
  Array<std::uint32_t> adopted(own.interned().size());
  IdEncoder::Batch batch(ids);
  for (std::size_t at = 0; at < adopted.size(); ++at) batch.intern(own.interned()[at], adopted[at]);
  batch.finish();
  for (std::uint32_t& code : codes) {
    if (code >= IdEncoder::first_interned) code = adopted[code - IdEncoder::first_interned];
  }
}

/// Links must not change with the caller's arrays, so this is the one copy of them. Long columns
/// are copied side by side.
graph::LinkTable copy_links(const IdColumn& from, const IdColumn& to, const IdColumn* vertices,
                            const NumberColumn* costs) {
  constexpr std::size_t many_links = 100'000;
  const auto launch = from.size() < many_links ? std::launch::deferred : std::launch::async;
  graph::LinkTable links;
  const auto copy = [&]<class Cost>(std::span<const Cost> values) {
    if constexpr (std::same_as<Cost, std::int64_t>) {
      // Most fit in half the room, and new pages are much of the time.
      auto& narrow = links.costs.emplace<Array<std::int32_t>>(values.size());
      if (std::in_range<std::int32_t>(copy_low_bits(values, narrow.data()))) return;
    }
    std::ranges::copy(values, links.costs.emplace<Array<Cost>>(values.size()).begin());
  };
  auto copied = std::async(launch, [&] {
    if (costs != nullptr) std::visit(copy, costs->values());
  });
  IdEncoder end_ids;
  auto ends = std::async(launch, [&] { return codes_of(to, end_ids); });
  IdEncoder ids;
  links.from = codes_of(from, ids);
  if (vertices != nullptr) links.vertices = codes_of(*vertices, ids);
  links.to = ends.get();
  recode(links.to, end_ids, ids);
  links.interned = ids.take_interned();
  copied.get();
  return links;
}

/// The row of each entry of a sparse matrix, from where its rows start. NumPy's `repeat` is slow
/// for short rows.
NumpyArray<std::int32_t> rows_of_entries(const NumberColumn& offsets) {
  // Filling this many at once, past the row's end, saves a branch that is hard to predict.
  constexpr std::size_t stride = 8;
  Array<std::int32_t> rows;
  std::visit(
      [&](auto starts) {
        const auto entries = static_cast<std::size_t>(starts.back());
        rows.resize(entries + stride);
        for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
          const std::size_t end = std::min(entries, static_cast<std::size_t>(starts[row + 1]));
          for (auto at = static_cast<std::size_t>(starts[row]); at < end; at += stride) {
            std::fill_n(rows.data() + at, stride, static_cast<std::int32_t>(row));
          }
        }
        rows.resize(entries);
      },
      offsets.values());
  return to_numpy(std::move(rows));
}

IdList list_of(const std::vector<std::string>& texts) {
  IdList list;
  for (const std::string& text : texts) list.push_back(IdView(text));
  return list;
}

Links make_links(const std::string& source, const IdColumn& from, const IdColumn& to,
                 const IdColumn* vertices, const NumberColumn* costs, const std::string& cost_name,
                 const std::vector<std::string>& names, const std::optional<Reals>& capacities,
                 const std::vector<std::string>& groups) {
  const nb::gil_scoped_release released;
  graph::LinkTable links = copy_links(from, to, vertices, costs);
  links.source = source;
  links.cost_name = cost_name;
  links.names = list_of(names);
  links.groups = list_of(groups);
  if (capacities) links.capacities.assign_range(std::span(capacities->data(), capacities->size()));
  return share(std::move(links));
}

}  // namespace

void refuse_row(const std::string& source, std::size_t row, const std::string& fault) {
  throw InputError(source + ": row " + std::to_string(row) + ": " + fault);
}

std::vector<graph::VertexId> find_vertices(const graph::Atlas& atlas, const IdColumn& names,
                                           const std::string& source) {
  std::vector<graph::VertexId> found;
  found.reserve(names.size());
  names.for_each([&](IdView name) {
    const auto vertex = atlas.vertices.find(name);
    if (!vertex) refuse_row(source, found.size(), atlas.vertices.explain(name));
    found.push_back(*vertex);
  });
  return found;
}

void bind_tables(nb::module_& module) {
  nb::class_<Links>(module, "Links")
      .def(nb::new_(&make_links), "source"_a, "starts"_a, "ends"_a, "vertices"_a.none(),
           "costs"_a.none(), "cost_name"_a, "names"_a, "capacities"_a.none(), "groups"_a);
  module.def("rows_of_entries", &rows_of_entries, "offsets"_a);
  module.def("find_link_columns", &find_link_columns, "head"_a, "chosen"_a);
  module.def(
      "find_pair_columns",
      [](const Head& head, bool volumes) {
        return layout_of(plan(head, volumes ? graph::demand_columns() : graph::pair_columns()));
      },
      "head"_a, "volumes"_a);
  module.def(
      "find_cost_columns",
      [](const Head& head, const Whole& whole) {
        return layout_of(graph::plan_cost_rows(
            whole.atlas(), [&](const auto& requests) { return plan(head, requests); }));
      },
      "head"_a, "whole"_a);
}

}  // namespace hibana::python
