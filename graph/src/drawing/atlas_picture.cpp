#include "drawing/atlas_picture.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "formats/coordinates.hpp"
#include "hibana/errors.hpp"
#include "hibana/graph/routes/dense.hpp"

namespace hibana::graph {
namespace drawing {
namespace {

using std::views::iota;

Array<Position> positions_of(const Atlas& atlas, std::vector<std::string>& remarks) {
  const VertexId count = atlas.vertex_count();
  if (!atlas.positions.empty()) return atlas.positions;
  const bool numbered =
      count > 0 && atlas.name(0).number() == 1 && atlas.name(count - 1).number() == count;
  try {
    if (const auto file = numbered ? CoordinateFile::beside(atlas.source) : std::nullopt) {
      return file->read(count);
    }
  } catch (const InputError& error) {
    remarks.emplace_back(error.what());
  }
  return Array<Position>(count, Position{});
}

std::uint32_t degree_of(const Atlas& atlas, VertexId vertex) {
  return static_cast<std::uint32_t>(atlas.out[vertex].size());
}

/// How busy an arc is: its utilisation, or else its load.
double weight_of(const ArcLoad& arc) {
  return std::isnan(arc.utilization) ? -1 / (1 + std::abs(arc.load)) : arc.utilization;
}

/// The same, in the first layer.
double weight_of(const Overlay& overlay, ArcId arc) {
  return overlay.layers.empty() ? 0 : weight_of(overlay.layers.front().loads[arc]);
}

/// The vertices that should not vanish into a group, the most important first.
std::vector<VertexId> notable_vertices(const Atlas& atlas, const Overlay& overlay,
                                       std::vector<VertexId> notable) {
  constexpr std::size_t of_each_kind = 12;
  const auto add_ends = [&](auto&& arcs) {
    for (const ArcId arc : arcs | std::views::take(of_each_kind)) {
      notable.insert(notable.end(), {atlas.arcs[arc].from, atlas.arcs[arc].to});
    }
  };
  const auto arcs = iota(ArcId{0}, static_cast<ArcId>(atlas.arcs.size()));
  if (!overlay.layers.empty()) {
    std::vector<ArcId> heaviest(std::min(of_each_kind, atlas.arcs.size()));
    const auto weight = [&](ArcId arc) { return weight_of(overlay, arc); };
    std::ranges::partial_sort_copy(arcs, heaviest, std::greater{}, weight, weight);
    add_ends(heaviest);
  }
  add_ends(arcs | std::views::filter([&](ArcId arc) { return atlas.closed_arcs[arc] != 0; }));
  for (const LoadLayer& layer : overlay.layers) add_ends(layer.down);
  return notable;
}

Array<GroupId> seeds_of_vertices(const Atlas& atlas) {
  Seeds seeds;
  for (VertexId v = 0; v < atlas.vertex_count(); ++v) seeds.offer(v, degree_of(atlas, v));
  std::vector<VertexId> queue = seeds.chosen();
  Array<GroupId> groups(atlas.vertex_count(), no_group);
  for (GroupId group = 0; group < queue.size(); ++group) groups[queue[group]] = group;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const VertexId from = queue[next];
    for (const Step& step : std::array{atlas.out[from], atlas.in[from]} | std::views::join) {
      if (groups[step.vertex] != no_group) continue;
      groups[step.vertex] = groups[from];
      queue.push_back(step.vertex);
    }
  }
  return groups;
}

/// Gives each line the figures of its busiest arc in each layer. It is down if all of them are.
void add_states(const Atlas& atlas, const Overlay& overlay, const Array<DotId>& dots,
                Picture& picture) {
  const bool whole = picture.grouping.detail == Detail::whole;
  const auto key_of = [&](ArcId arc) -> std::uint64_t {
    return whole ? arc : Bundles::key_of(dots[atlas.arcs[arc].from], dots[atlas.arcs[arc].to]);
  };
  std::unordered_map<std::uint64_t, std::size_t> lines;
  for (const Line& line : picture.lines) lines.emplace(key_of(line.id), lines.size());
  const auto for_each_arc = [&](auto visit) {
    for (ArcId arc = 0; arc < atlas.arcs.size(); ++arc) {
      if (const auto line = lines.find(key_of(arc)); line != lines.end()) visit(arc, line->second);
    }
  };
  const auto all_down = [&](const Array<std::uint8_t>& arcs) {
    std::vector<std::uint8_t> down(lines.size(), 1);
    for_each_arc([&](ArcId arc, std::size_t line) { down[line] &= arcs[arc]; });
    return down;
  };

  picture.closed_lines = all_down(atlas.closed_arcs);
  for (const LoadLayer& layer : overlay.layers) {
    Array<std::uint8_t> down = atlas.closed_arcs;
    for (const ArcId arc : layer.down) down[arc] = 1;
    std::vector<ArcLoad> loads(lines.size(), {0, std::nan("")});
    for_each_arc([&](ArcId arc, std::size_t line) {
      if (weight_of(layer.loads[arc]) > weight_of(loads[line])) loads[line] = layer.loads[arc];
    });
    picture.layers.push_back({layer.name, std::move(loads), all_down(down), layer.is_change});
  }
}

void add_lines(const Atlas& atlas, const Overlay& overlay, const Array<DotId>& dots,
               Picture& picture) {
  const bool whole = picture.grouping.detail == Detail::whole;
  const bool by_arc = !overlay.layers.empty() && !overlay.by_link;
  Bundles bundles(picture.grouping);
  for (ArcId id = 0; id < atlas.arcs.size(); ++id) {
    const AtlasArc& arc = atlas.arcs[id];
    const bool is_first = atlas.links[arc.link].arc == id;
    picture.directed |= whole && (by_arc || (arc.from != arc.to && !atlas.is_two_way(arc)));
    if (!is_first && !by_arc) continue;
    bundles.add({.from = dots[arc.from],
                 .to = dots[arc.to],
                 .id = id,
                 .count = is_first || whole ? 1U : 0U,
                 .cost = real_cost(arc.cost, atlas.scale),
                 .weight = weight_of(overlay, id)});
  }
  picture.lines = bundles.heaviest();
  for (const Line& line : picture.lines) {
    if (!whole && overlay.layers.empty()) break;
    picture.line_names.push_back(atlas.link_name(atlas.arcs[line.id].link));
  }
  add_states(atlas, overlay, dots, picture);
}

}  // namespace

AtlasPicture picture_of(const Atlas& atlas, const Overlay& overlay,
                        std::span<const VertexId> origins) {
  Picture picture{.vertices = atlas.vertex_count(),
                  .links = atlas.links.size(),
                  .measure = overlay.measure,
                  .routes = overlay.routes};
  const Array<Position> positions = positions_of(atlas, picture.remarks);
  const RouteStops stops(overlay.routes);
  const auto stop_at = [&](std::size_t i) { return atlas.require(stops.names[i]); };
  std::vector<VertexId> notable(std::from_range, stops.notable() | std::views::transform(stop_at));
  notable.append_range(origins);
  picture.grouping = Grouping::choose(picture.vertices, picture.links, Bounds::of(positions),
                                      notable_vertices(atlas, overlay, std::move(notable)));

  const Grouping& grouping = picture.grouping;
  Array<DotId> dots = grouping.detail == Detail::clusters
                          ? seeds_of_vertices(atlas)
                          : Array<GroupId>(atlas.vertex_count(), no_group);
  picture.dots.resize(grouping.dots());
  for (VertexId v = 0; v < atlas.vertex_count(); ++v) {
    const bool in_square = grouping.detail == Detail::squares;
    dots[v] = grouping.dot_of(v, in_square ? grouping.square_of(positions[v]) : dots[v]);
    picture.dots[dots[v]] +=
        dot_for(v, atlas.name(v), degree_of(atlas, v), positions[v], overlay.values, v);
  }
  for (DotId id = 0; id < picture.dots.size(); ++id) {
    const Dot& dot = picture.dots[id];
    if (dot.count == 1 && atlas.closed_vertices[dot.vertex] != 0) picture.closed_dots.push_back(id);
  }
  for (const VertexId v : iota(0UZ, stops.names.size()) | std::views::transform(stop_at)) {
    picture.stops.push_back({dots[v], positions[v]});
  }
  add_lines(atlas, overlay, dots, picture);
  return {std::move(picture), std::move(dots)};
}

}  // namespace drawing

PageSection draw(const Atlas& atlas, const Overlay& overlay) {
  return drawing::picture_of(atlas, overlay).picture.section();
}

}  // namespace hibana::graph
