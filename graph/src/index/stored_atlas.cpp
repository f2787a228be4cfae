// Stored indexes depend on every line of this, and on the fields of the records that it writes.

#include "index/stored_atlas.hpp"

#include "atlas/adjacency.hpp"

namespace hibana::graph::cch {
namespace {

/// As `read_binary`, without growing the list step by step.
template <class Record>
void read_records(BinaryReader& in, Array<Record>& records) {
  records.resize(in.length());
  for (Record& record : records) record = read_binary<Record>(in);
}

bool is_sound(const VertexNames& vertices) {
  const IdList& names = vertices.names;
  const IdList& aliases = vertices.aliases;
  for (std::size_t at = 1; at < names.size(); ++at) {
    if (names[at - 1] >= names[at]) return false;
  }
  return (aliases.size() == names.size() || (aliases.empty() && !vertices.named_by_label)) &&
         vertices.by_alias.size() == aliases.size() && all_below(vertices.by_alias, aliases.size());
}

/// Whether each link has its one or two arcs in turn, and their costs keep to `cost_bound`.
bool links_fit_arcs(const Atlas& atlas) {
  ArcId next = 0;
  Cost room = cost_bound;
  for (LinkId link = 0; link < atlas.links.size(); ++link) {
    const ArcId first = next;
    Cost dearest = 0;
    for (; next < atlas.arcs.size() && atlas.arcs[next].link == link; ++next) {
      const Cost cost = atlas.arcs[next].cost;
      if (cost >= room || cost <= -room) return false;
      dearest = std::max(dearest, std::abs(cost));
    }
    room -= dearest;
    const bool whole =
        next == first + 1 || (next == first + 2 && atlas.arcs[first].opposite == first + 1);
    if (!whole || atlas.links[link].arc != first || atlas.links[link].cable > link) return false;
  }
  return next == atlas.arcs.size();
}

bool has_sound_opposite(const Atlas& atlas, const AtlasArc& arc) {
  if (arc.opposite >= atlas.arcs.size()) return arc.opposite == no_arc;
  const AtlasArc& back = atlas.arcs[arc.opposite];
  return back.from == arc.to && back.to == arc.from && back.opposite == &arc - atlas.arcs.data();
}

/// Whether everything that refers to something else finds it.
bool is_sound(const Atlas& atlas) {
  const VertexNames& names = atlas.vertices;
  const std::size_t vertices = names.size();
  const std::size_t links = atlas.links.size();
  const std::size_t arcs = atlas.arcs.size();
  const auto sound_arc = [&](const AtlasArc& arc) {
    return arc.from < vertices && arc.to < vertices && has_sound_opposite(atlas, arc);
  };
  const auto sound_group = [&](const RiskGroup& group) { return all_below(group.links, links); };
  return is_sound(names) && is_cost_scale(atlas.scale) && is_empty_or(atlas.positions, vertices) &&
         atlas.zones.size() == vertices && atlas.closed_vertices.size() == vertices &&
         is_empty_or(atlas.link_names, links) && atlas.closed_arcs.size() == arcs &&
         links_fit_arcs(atlas) && std::ranges::all_of(atlas.arcs, sound_arc) &&
         std::ranges::all_of(atlas.groups, sound_group);
}

}  // namespace

void write_atlas(BinaryWriter& out, const Atlas& atlas) {
  const VertexNames& vertices = atlas.vertices;
  for (const IdList* ids : {&vertices.names, &vertices.aliases, &atlas.link_names}) {
    write_ids(out, *ids);
  }
  write_binary(out, vertices.named_by_label);
  write_binary(out, atlas.scale);
  write_lists(out, vertices.by_alias, atlas.positions, atlas.zones, atlas.closed_vertices);
  write_lists(out, atlas.links, atlas.arcs, atlas.closed_arcs, atlas.groups);
}

Atlas read_atlas(BinaryReader& in, std::string source) {
  Atlas atlas;
  atlas.source = std::move(source);
  VertexNames& vertices = atlas.vertices;
  for (IdList* ids : {&vertices.names, &vertices.aliases, &atlas.link_names}) *ids = read_ids(in);
  vertices.named_by_label = read_binary<bool>(in);
  atlas.scale = read_binary<std::int32_t>(in);
  read_lists(in, vertices.by_alias, atlas.positions, atlas.zones, atlas.closed_vertices);
  read_records(in, atlas.links);
  read_records(in, atlas.arcs);
  read_lists(in, atlas.closed_arcs, atlas.groups);
  if (!is_sound(atlas)) in.fail();
  atlas.has_negative_costs =
      std::ranges::any_of(atlas.arcs, [](const AtlasArc& arc) { return arc.cost < 0; });
  index_arcs(atlas);
  return atlas;
}

}  // namespace hibana::graph::cch
