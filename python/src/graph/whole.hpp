#pragma once

// What the bindings of graphs share. Vertices and arcs cross as positions, and costs as doubles.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "application.hpp"
#include "columns.hpp"
#include "gil.hpp"
#include "hibana/broadcast.hpp"
#include "hibana/graph/index.hpp"
#include "hibana/graph/link_table.hpp"
#include "hibana/graph/network/options.hpp"
#include "hibana/graph/routes/dense.hpp"
#include "hibana/io/to_decimal.hpp"

namespace hibana::python {

namespace nb = nanobind;
using namespace nb::literals;

using Positions = nb::ndarray<const std::uint32_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Reals = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Links = Broadcast<graph::LinkTable>;

/// A whole network in this process: an atlas, or an index that holds one. It never changes.
struct Whole {
  /// Queries that no thread is using.
  struct Spares {
    std::mutex mutex;
    std::vector<graph::IndexQuery> queries;
  };

  Broadcast<graph::Atlas> plain = {};
  std::optional<Broadcast<graph::RouteIndex>> index = {};
  graph::Notices notices = {};  ///< From making it, for the caller to show.
  std::shared_ptr<Spares> spares = std::make_shared<Spares>();

  [[nodiscard]] const graph::Atlas& atlas() const { return index ? (*index)->atlas() : *plain; }
};

/// A broadcast belongs to no context, so it serves whichever is active when it is used.
template <class T>
[[nodiscard]] Broadcast<T> share(T value) {
  return Broadcast<T>(detail::make_broadcast(detail::Parcel::of(std::move(value))));
}

[[nodiscard]] inline double real_cost(const graph::Atlas& atlas, graph::Cost cost) {
  return graph::real_cost(cost, atlas.scale);
}

[[nodiscard]] inline std::optional<graph::Direction> direction_of(std::optional<bool> directed) {
  if (!directed) return std::nullopt;
  return *directed ? graph::Direction::directed : graph::Direction::undirected;
}

[[nodiscard]] inline IfExists if_exists(bool overwrite) {
  return overwrite ? IfExists::replace : IfExists::refuse;
}

/// The limit is finite, or none.
[[nodiscard]] inline graph::DistanceOptions within(std::optional<double> limit) {
  return {.limit = limit ? std::optional(to_decimal(*limit)) : std::nullopt};
}

[[nodiscard]] inline std::vector<graph::VertexId> vector_of(const Positions& positions) {
  return {positions.data(), positions.data() + positions.size()};
}

/// A NumPy array of `field(row)` for each of `rows`. It needs the GIL.
template <class Rows, class Field>
[[nodiscard]] auto column_of(const Rows& rows, Field field) {
  Array<std::remove_cvref_t<std::invoke_result_t<Field&, decltype(*rows.begin())>>> values(
      rows.size());
  std::ranges::transform(rows, values.begin(), field);
  return to_numpy(std::move(values));
}

/// An unknown name is an `InputError` with `source`, its row and the candidates.
[[nodiscard]] std::vector<graph::VertexId> find_vertices(const graph::Atlas& atlas,
                                                         const IdColumn& names,
                                                         const std::string& source);
[[noreturn]] void refuse_row(const std::string& source, std::size_t row, const std::string& fault);
[[nodiscard]] IdList names_of_links(const graph::Atlas& atlas,
                                    std::span<const graph::LinkId> links);

void bind_files(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_network(nb::module_& module);
void bind_whole(nb::module_& module);
void bind_routes(nb::module_& module);
void bind_matrix(nb::module_& module);
void bind_traffic(nb::module_& module);
void bind_drawing(nb::module_& module);

}  // namespace hibana::python
