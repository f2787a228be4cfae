#include "hibana/graph/atlas/changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "atlas/adjacency.hpp"
#include "atlas/scaling.hpp"
#include "hibana/errors.hpp"

namespace hibana::graph {
namespace {

/// One huge cost leaves no digits for the others, and they could never be got back.
void refuse_to_round(const Atlas& atlas, std::span<const Decimal> costs,
                     const ScaledCosts& scaled) {
  if (scaled.exact || scaled.scale >= atlas.scale) return;
  const auto moves = [&](std::size_t link) {
    const double cost = costs[link].to_double();
    return std::abs(Decimal{scaled.costs[link], scaled.scale}.to_double() - cost) >
           1e-6 * std::abs(cost);
  };
  const auto links = std::views::iota(std::size_t{0}, costs.size());
  if (const auto moved = std::ranges::find_if(links, moves); moved != links.end()) {
    throw InputError(atlas.source + ": the new costs are so large that link " +
                     atlas.link_name(static_cast<LinkId>(*moved)) +
                     " would be rounded; lower them, or close a link with --without");
  }
}

}  // namespace

void set_costs(Atlas& atlas, std::span<const LinkCost> costs, Notices& notices) {
  Array<Decimal> all;
  all.reserve(atlas.links.size());
  for (const Link& link : atlas.links) all.push_back(atlas.decimal(atlas.arcs[link.arc].cost));
  for (const auto& [link, cost] : costs) {
    if (link >= all.size()) {
      throw InputError(atlas.source + ": there is no link at position " + std::to_string(link));
    }
    all[link] = cost;
  }
  ScaledCosts fitted = scale_costs(all);
  refuse_to_round(atlas, all, fitted);
  const Array<Cost> scaled = adopt_costs(std::move(fitted), atlas, notices);
  for (AtlasArc& arc : atlas.arcs) arc.cost = scaled[arc.link];
  for (Adjacency* adjacency : {&atlas.out, &atlas.in}) {
    for (Step& step : adjacency->steps) step.cost = atlas.arcs[step.arc].cost;
  }
}

void set_default_capacity(Atlas& atlas, double capacity) {
  if (!(capacity > 0)) {
    throw InputError(fmt::format("--default-capacity is {}; give a capacity above 0", capacity));
  }
  for (Link& link : atlas.links) {
    if (link.capacity == 0) link.capacity = capacity;
  }
}

void reopen(Atlas& atlas) {
  std::ranges::fill(atlas.closed_arcs, 0);
  std::ranges::fill(atlas.closed_vertices, 0);
  index_arcs(atlas);
}

}  // namespace hibana::graph
