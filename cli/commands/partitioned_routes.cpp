#include "commands/partitioned_routes.hpp"

#include <optional>
#include <vector>

#include "hibana/graph/drawing/network.hpp"
#include "hibana/graph/network.hpp"
#include "hibana/graph/network/negative_costs.hpp"

namespace hibana::cli {
namespace {

void write_cost(RowWriter& rows, const graph::RouteCost& cost) {
  if (const auto* exact = std::get_if<Decimal>(&cost.value)) {
    rows.decimal(*exact);
  } else {
    rows.real(cost.to_double());
  }
}

std::vector<Piece> format_distances(const graph::Distances& distances, const RowFormat& format) {
  RowWriter rows(format);
  for (std::size_t row = 0; row < distances.size(); ++row) {
    rows.id(distances.vertex(row));
    write_cost(rows, distances.values.cost(row));
    if (const auto previous = distances.values.previous(row)) {
      rows.id(*previous);
    } else {
      rows.empty();
    }
  }
  return rows.take();
}

/// A negative cost shows only when its row is read, and looking first would slow every other file.
std::optional<graph::Network> load_partitioned(Invocation& invocation, RouteArguments& arguments) {
  if (arguments.is_changed() || arguments.is_index()) return std::nullopt;
  const auto listening = invocation.context().subscribe([&](const Event& event) {
    const auto* notice = std::get_if<event::Notice>(&event.body);
    if (notice != nullptr) arguments.shown.push_back(notice->text);
  });
  try {
    return arguments.network().load(invocation, arguments.network().options(invocation));
  } catch (const graph::NegativeCostError&) {
    return std::nullopt;
  }
}

}  // namespace

bool write_partitioned_distances(Invocation& invocation, RouteArguments& network,
                                 const std::string& source) {
  auto loaded = load_partitioned(invocation, network);
  if (!loaded) return false;
  const auto distances = loaded->distances(source);
  if (!invocation.has_report()) loaded.reset();
  invocation.write(distances.flat_map(fn<format_distances>,
                                      invocation.table({"vertex", numbers("cost"), "previous"})));
  invocation.illustrate([&](Report& report) {
    report.add(
        graph::draw(*loaded, {.measure = "cost", .values = distances, .search_from = source}));
  });
  return true;
}

bool write_partitioned_route(Invocation& invocation, RouteArguments& network,
                             const std::string& start, const std::string& end) {
  const auto loaded = load_partitioned(invocation, network);
  if (!loaded) return false;
  const auto route = loaded->route(start, end);
  RowWriter rows(invocation.table({numbers("cost"), counts("hops"), "path", "links"}));
  write_cost(rows, route.cost);
  write_route(rows, route.vertices, route.links);
  invocation.write(rows);
  invocation.illustrate([&](Report& report) {
    report.add(graph::draw(*loaded, {.route = route, .search_from = start}));
  });
  return true;
}

}  // namespace hibana::cli
