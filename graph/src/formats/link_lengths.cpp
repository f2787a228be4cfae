#include "formats/link_lengths.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "hibana/errors.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana::graph {
namespace {

/// On a sphere of the Earth's mean radius, by the haversine formula.
double metres_between(const Position& one, const Position& other) {
  constexpr double radius = 6'371'008.8;
  constexpr double degree = std::numbers::pi / 180;
  const auto haversine = [](double degrees) { return std::pow(std::sin(degrees * degree / 2), 2); };
  const double across = std::cos(one.y * degree) * std::cos(other.y * degree);
  const double share = haversine(other.y - one.y) + (across * haversine(other.x - one.x));
  return 2 * radius * std::asin(std::sqrt(std::min(1.0, share)));
}

}  // namespace

void measure_links(AtlasDraft& draft) {
  const auto position = [&](std::uint32_t vertex) {
    const Position at = draft.positions.empty() ? Position{} : draft.positions[vertex];
    if (std::abs(at.x) <= 180 && std::abs(at.y) <= 90) return at;
    const std::string label = draft.labels.empty() ? "" : draft.labels[vertex].str();
    throw InputError(
        draft.source + ": vertex " + excerpt(draft.ids[vertex].str()) +
        (label.empty() ? "" : " (" + excerpt(label) + ")") +
        " has no longitude and latitude, which --weight km needs; choose another cost");
  };
  for (std::size_t link = 0; link < draft.from.size(); ++link) {
    const Position from = position(draft.from[link]);
    const double metres = metres_between(from, position(draft.to[link]));
    draft.costs.push_back({.mantissa = std::llround(metres), .scale = 3});
  }
}

}  // namespace hibana::graph
