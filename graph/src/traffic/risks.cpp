#include "traffic/risks.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <string_view>
#include <utility>

#include "hibana/errors.hpp"

namespace hibana::graph {

std::string Sweep::name(const Failure& failure) const {
  const std::string& first = risks[failure.first].name;
  return failure.second == no_risk ? first : first + " + " + risks[failure.second].name;
}

namespace traffic {
namespace {

/// The open arcs of each cable, at the position of its earlier link.
std::vector<std::vector<ArcId>> arcs_by_cable(const Atlas& atlas) {
  std::vector<std::vector<ArcId>> cables(atlas.links.size());
  for (ArcId arc = 0; arc < atlas.arcs.size(); ++arc) {
    if (atlas.closed_arcs[arc] == 0) cables[atlas.links[atlas.arcs[arc].link].cable].push_back(arc);
  }
  return cables;
}

std::vector<ArcId> arcs_at(const Atlas& atlas, VertexId vertex) {
  std::vector<ArcId> arcs;
  for (const Step& step : atlas.out[vertex]) arcs.push_back(step.arc);
  for (const Step& step : atlas.in[vertex]) {
    if (step.vertex != vertex) arcs.push_back(step.arc);
  }
  return arcs;
}

/// Puts its kind before each name that two kinds use.
void qualify(std::vector<Risk>& risks, const std::vector<std::string_view>& kinds) {
  boost::unordered_flat_map<std::string, std::string_view> kind_of;  // Empty if it has several.
  for (std::size_t at = 0; at < risks.size(); ++at) {
    std::string_view& kind = kind_of.try_emplace(risks[at].name, kinds[at]).first->second;
    if (kind != kinds[at]) kind = {};
  }
  for (std::size_t at = 0; at < risks.size(); ++at) {
    if (kind_of[risks[at].name].empty()) risks[at].name.insert(0, kinds[at]);
  }
}

}  // namespace

std::vector<Risk> list_risks(const Atlas& atlas, const SweepOptions& options) {
  if (!options.links && !options.vertices && (!options.groups || atlas.groups.empty())) {
    throw InputError(options.groups ? atlas.source +
                                          " has no shared-risk groups; list them in a column "
                                          "\"groups\", as in river|rail"
                                    : "a sweep needs links, vertices or groups to fail");
  }
  std::vector<Risk> risks;
  std::vector<std::string_view> kinds;
  const auto cables = arcs_by_cable(atlas);

  for (LinkId link = 0; options.links && link < cables.size(); ++link) {
    if (!cables[link].empty()) risks.push_back({atlas.link_name(link), cables[link]});
  }
  kinds.resize(risks.size(), "link:");

  for (VertexId vertex = 0; options.vertices && vertex < atlas.vertex_count(); ++vertex) {
    if (atlas.closed_vertices[vertex] != 0) continue;
    risks.push_back({atlas.name(vertex).str(), arcs_at(atlas, vertex)});
  }
  kinds.resize(risks.size(), "vertex:");

  for (std::size_t group = 0; options.groups && group < atlas.groups.size(); ++group) {
    Risk risk{.name = atlas.groups[group].name};
    for (const LinkId link : atlas.groups[group].links) risk.arcs.append_range(cables[link]);
    if (!risk.arcs.empty()) risks.push_back(std::move(risk));
  }
  kinds.resize(risks.size(), "group:");

  qualify(risks, kinds);
  return risks;
}

std::vector<Failure> list_failures(std::size_t risks, int depth) {
  if (depth != 1 && depth != 2) {
    throw InputError("the depth of a sweep is 1 or 2, not " + std::to_string(depth));
  }
  const std::uint64_t count = depth == 1 ? risks : risks * (risks + 1) / 2;
  if (count > most_failures) {
    throw InputError("the sweep has " + std::to_string(count) + " failures, and the limit is " +
                     std::to_string(most_failures) + "; lower the depth, or fail fewer kinds");
  }
  std::vector<Failure> failures;
  failures.reserve(count);
  for (std::uint32_t risk = 0; risk < risks; ++risk) failures.push_back({risk});
  for (std::uint32_t first = 0; depth == 2 && first < risks; ++first) {
    for (std::uint32_t second = first + 1; second < risks; ++second) {
      failures.push_back({first, second});
    }
  }
  return failures;
}

}  // namespace traffic
}  // namespace hibana::graph
