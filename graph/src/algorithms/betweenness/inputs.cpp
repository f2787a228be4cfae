// From a partitioned graph to the atlas that betweenness searches.

#include <cmath>
#include <string>

#include "hibana/errors.hpp"
#include "hibana/graph/betweenness.hpp"
#include "hibana/io/to_decimal.hpp"

namespace hibana::graph {
namespace {

Decimal finite_cost(std::floating_point auto cost) {
  if (std::isfinite(cost)) return to_decimal(cost);
  throw InputError("betweenness needs finite costs, and the graph has " + std::to_string(cost));
}

}  // namespace

Decimal detail::decimal_cost(double cost) { return finite_cost(cost); }
Decimal detail::decimal_cost(float cost) { return finite_cost(cost); }

Atlas detail::atlas_of(Context& context, const GraphSummary& summary,
                       const std::vector<CostedLink>& links) {
  AtlasDraft draft{.source = "the graph", .direction = summary.direction};
  for (VertexId v = 0; v < summary.vertices; ++v) draft.ids.push_back(IdView::of_number(v));
  // A link id that the graph does not use becomes a loop, which no route takes.
  std::size_t count = summary.vertices == 0 ? 0 : summary.links;
  for (const CostedLink& link : links) count = std::max(count, std::size_t{link.link} + 1);
  draft.from.assign(count, 0);
  draft.to.assign(count, 0);
  draft.costs.resize(count, Decimal{});
  for (const auto& [from, to, link, cost] : links) {
    draft.from[link] = from;
    draft.to[link] = to;
    draft.costs[link] = cost;
  }
  Notices notices;
  Atlas atlas = assemble(std::move(draft), notices);
  for (std::string& notice : notices) context.publish(event::Notice{std::move(notice)});
  return atlas;
}

}  // namespace hibana::graph
