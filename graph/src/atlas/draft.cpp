#include "hibana/graph/atlas/draft.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "atlas/adjacency.hpp"
#include "atlas/cables.hpp"
#include "atlas/scaling.hpp"
#include "hibana/errors.hpp"
#include "hibana/ids/id_encoder.hpp"

namespace hibana::graph {
namespace {

bool all_distinct(const IdList& labels, const Array<std::uint32_t>& order) {
  const auto label = [&](std::uint32_t index) { return labels[index]; };
  return !order.empty() && !std::ranges::binary_search(order, IdView(""), {}, label) &&
         std::ranges::adjacent_find(order, {}, label) == order.end();
}

/// Returns the `VertexId` of each of the draft's vertices.
Array<VertexId> order_vertices(const AtlasDraft& draft, Atlas& atlas) {
  VertexNames& vertices = atlas.vertices;
  Array<std::uint32_t> order = draft.labels.natural_order();
  vertices.named_by_label = all_distinct(draft.labels, order);
  if (!vertices.named_by_label) order = draft.ids.natural_order();
  const IdList& names = vertices.named_by_label ? draft.labels : draft.ids;
  const IdList& aliases = vertices.named_by_label ? draft.ids : draft.labels;
  Array<VertexId> ranks(order.size());
  for (const std::uint32_t index : order) {
    ranks[index] = atlas.vertex_count();
    vertices.names.push_back(names[index]);
    if (!aliases.empty()) vertices.aliases.push_back(aliases[index]);
    if (!draft.positions.empty()) atlas.positions.push_back(draft.positions[index]);
    atlas.zones.push_back(draft.zones.empty() ? 0 : draft.zones[index]);
  }
  vertices.by_alias = vertices.aliases.natural_order();
  return ranks;
}

Array<Cost> exact_costs(const AtlasDraft& draft, Atlas& atlas, Notices& notices) {
  if (draft.costs.empty()) return Array<Cost>(draft.from.size(), 1);
  return adopt_costs(scale_costs(draft.costs), atlas, notices);
}

void add_links(const AtlasDraft& draft, const Array<VertexId>& ranks, const Array<Cost>& costs,
               Atlas& atlas) {
  const bool undirected = draft.direction == Direction::undirected;
  const std::size_t most_arcs = costs.size() * (undirected ? 2 : 1);
  if (most_arcs >= no_arc) {
    throw InputError(draft.source + ": the links have over 4294967294 directions in all");
  }
  atlas.links.reserve(costs.size());
  atlas.arcs.reserve(most_arcs);
  for (LinkId link = 0; link < costs.size(); ++link) {
    const VertexId from = ranks[draft.from[link]];
    const VertexId to = ranks[draft.to[link]];
    const auto arc = static_cast<ArcId>(atlas.arcs.size());
    const bool both = undirected && from != to;
    atlas.links.push_back({arc, link, draft.capacities.empty() ? 0 : draft.capacities[link]});
    atlas.arcs.push_back({from, to, link, both ? arc + 1 : no_arc, costs[link]});
    if (both) atlas.arcs.push_back({to, from, link, arc, costs[link]});
  }
}

void add_groups(const AtlasDraft& draft, Atlas& atlas) {
  std::map<Id, std::vector<LinkId>> groups;
  for (const auto& [name, link] : draft.memberships) {
    std::vector<LinkId>& links = groups[name];
    links.push_back(link);
    const ArcId opposite = atlas.arcs[atlas.links[link].arc].opposite;
    if (opposite != no_arc) links.push_back(atlas.arcs[opposite].link);
  }
  for (auto& [name, links] : groups) {
    std::ranges::sort(links);
    links.erase(std::ranges::unique(links).begin(), links.end());
    atlas.groups.push_back({name.str(), std::move(links)});
  }
}

}  // namespace

void AtlasDraft::join_groups(LinkId link, std::string_view groups) {
  for (const auto part : std::views::split(groups, '|')) {
    const std::string_view name(part);
    const std::size_t first = name.find_first_not_of(" \t");
    if (first == std::string_view::npos) continue;
    memberships.emplace_back(name.substr(first, name.find_last_not_of(" \t") + 1 - first), link);
  }
}

Atlas assemble(AtlasDraft draft, Notices& notices) {
  Atlas atlas;
  atlas.source = draft.source;
  const Array<VertexId> ranks = order_vertices(draft, atlas);
  add_links(draft, ranks, exact_costs(draft, atlas, notices), atlas);
  release(draft.costs);
  atlas.link_names = std::move(draft.link_names);
  atlas.closed_arcs.assign(atlas.arcs.size(), 0);
  atlas.closed_vertices.assign(atlas.vertices.size(), 0);
  index_arcs(atlas);
  if (draft.direction == Direction::directed) tie_cables(atlas);
  add_groups(draft, atlas);
  return atlas;
}

Atlas make_atlas(const std::vector<LinkSpec>& links, const AtlasSpec& spec) {
  AtlasDraft draft;
  draft.direction = spec.direction;
  IdEncoder ids;
  const auto place = [&](const Id& id) {
    return ids.intern(id.view()) - IdEncoder::first_interned;
  };
  // The zones come first, so they are known by their count.
  for (const Id& zone : spec.zones) place(zone);
  draft.zones.assign(ids.interned().size(), 1);
  for (const Id& vertex : spec.vertices) place(vertex);
  for (const LinkSpec& link : links) {
    draft.join_groups(static_cast<LinkId>(draft.from.size()), link.groups);
    draft.from.push_back(place(link.from));
    draft.to.push_back(place(link.to));
    draft.costs.push_back(link.cost);
    draft.capacities.push_back(link.capacity);
    draft.link_names.push_back(IdView(link.name));
  }
  draft.ids = ids.take_interned();
  draft.zones.resize(draft.ids.size(), 0);
  Notices notices;
  Atlas atlas = assemble(std::move(draft), notices);
  if (!notices.empty()) throw InputError(notices.front());
  return atlas;
}

}  // namespace hibana::graph
