#include "traffic/study.hpp"

#include <limits>

#include "hibana/errors.hpp"

namespace hibana::graph::traffic {
namespace {

std::vector<Destination> group_by_destination(const Atlas& atlas, std::span<const Demand> demands) {
  std::vector<Destination> destinations;
  std::vector<VertexId> places(atlas.vertex_count(), no_vertex);
  for (std::size_t index = 0; index < demands.size(); ++index) {
    const auto& [from, to, volume] = demands[index];
    if (from == no_vertex || to == no_vertex) continue;
    if (from >= places.size() || to >= places.size()) {
      throw InputError("demand " + std::to_string(index + 1) + " names a vertex that " +
                       atlas.source + " lacks");
    }
    if (from == to) continue;
    if (places[to] == no_vertex) {
      places[to] = static_cast<VertexId>(destinations.size());
      destinations.push_back({to, {}});
    }
    destinations[places[to]].demands.push_back(index);
  }
  return destinations;
}

}  // namespace

Study Study::of(const Atlas& atlas, std::span<const Demand> demands) {
  std::uint32_t hop = 0;
  for (const AtlasArc& arc : atlas.arcs) {
    if (arc.cost == 0) hop = 1;
    if (arc.cost >= 0) continue;
    throw InputError(atlas.source + ": link " + atlas.link_name(arc.link) + " costs " +
                     atlas.decimal(arc.cost).str() + ", and traffic needs costs from 0 up");
  }
  return {.atlas = atlas,
          .demands = {demands.begin(), demands.end()},
          .destinations = group_by_destination(atlas, demands),
          .unit = FlowUnit::of(demands),
          .hop = hop};
}

double Study::utilization(ArcId arc, Flow load) const {
  const double capacity = atlas.links[atlas.arcs[arc].link].capacity;
  return capacity > 0 ? unit.volume(load) / capacity : std::numeric_limits<double>::quiet_NaN();
}

ArcLoad Study::result(ArcId arc, Flow load) const {
  return {.load = rounded(unit.volume(load)), .utilization = rounded(utilization(arc, load))};
}

}  // namespace hibana::graph::traffic
